"""A process that fuzzops starts and talks to: a job or a server."""

import os
import signal
import socket
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from fuzzops.worker.channel import Channel

SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""Jobs are what uses the cores, and a pool of threads does not survive a fork."""

EXCEPTION_STATUS = 1
"""How Python exits after an exception that nothing caught."""

_LONGEST_LAST_WORDS = 500
"""Characters. They become part of a one-line message."""


def last_words(log: Path) -> str:
    """The last line of a process's output, which names the cause if it ended by an exception."""
    with suppress(OSError):
        return log.read_text(errors="replace").strip().rpartition("\n")[2][:_LONGEST_LAST_WORDS]
    return ""


def describe_status(status: int) -> str:
    with suppress(ValueError):
        return signal.Signals(-status).name
    return f"exit status {status}"


class Child:
    """It has a session of its own, so Ctrl-C reaches only the driver, and its descendants end with it.

    A command that cannot be run looks like one that raised at once: the channel ends, and the log says why.
    """

    def __init__(
        self, command: Callable[[int], Sequence[str]], variables: Mapping[str, str], log: Path
    ) -> None:
        """`command` is given the descriptor of the child's end of the channel."""
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours)
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None
        with theirs, log.open("wb") as output:
            words = command(theirs.fileno())
            try:
                self._process = subprocess.Popen(
                    words,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env={**variables, **SINGLE_THREADED},
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                output.write(f"{words[0]} cannot be run: {error.strerror}".encode())

    def fileno(self) -> int:
        return self.channel.socket.fileno()

    def send(self, message: object) -> None:
        """If the child is dead, the next read of the channel says so."""
        with suppress(OSError):
            self.channel.send(message)

    def wait(self) -> int:
        """Its exit status, or minus the signal that ended it."""
        return self._process.wait() if self._process else EXCEPTION_STATUS

    def last_words(self) -> str:
        return last_words(self._log)

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self.channel.close()
