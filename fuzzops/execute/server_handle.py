"""The driver's handle on a server: one framework, or one file of kernels, in one interpreter."""

import importlib.util
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from fuzzops.adapters import registry
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.user_files import UserFile
from fuzzops.worker import boot
from fuzzops.worker.channel import Channel
from fuzzops.worker.hardware import visibility_variable
from fuzzops.worker.loaded_frameworks import ServerInfo

SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""Jobs are what uses the cores, and a pool of threads does not survive a fork."""

IN_WORKER = "FUZZOPS_IN_WORKER"

_LONGEST_SOCKET_FOLDER = 60


def last_words(log: Path) -> str:
    """The last line of a process's output, which names the cause if it ended by an exception."""
    with suppress(OSError):
        return log.read_text(errors="replace").strip().rpartition("\n")[2][:500]
    return ""


def describe_status(status: int) -> str:
    with suppress(ValueError):
        return signal.Signals(-status).name
    return f"exit status {status}"


def _origins(locations: Sequence[str]) -> dict[str, str]:
    """The file of each location's outermost package, for an interpreter that does not have it."""
    specs = (importlib.util.find_spec(re.split(r"[.:]", location)[0]) for location in locations)
    return {spec.name: spec.origin for spec in specs if spec and spec.origin}


class ServerHandle:
    def __init__(
        self,
        subject: str | UserFile,
        python: str,
        imports: Sequence[UserFile] = (),
        mode: str = "eager",
        warms_up: bool = False,
    ) -> None:
        """`subject` is the name of a framework, or a file of kernels. `warms_up` is for a mode on the CPU."""
        self.subject, self.python = subject, python
        self.info: ServerInfo | None = None
        self._failure = ""
        self.launched = time.monotonic()
        # The path of a socket may have only about a hundred bytes.
        short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_FOLDER
        self.folder = Path(tempfile.mkdtemp(prefix="fuzzops-", dir=None if short else "/tmp"))
        locations = {name: entry_point.value for name, entry_point in registry.declared().items()}
        adapters = [registry.adapter(subject)] if isinstance(subject, str) else registry.adapters()
        variables = {name: value for adapter in adapters for name, value in adapter.variables.items()}
        for mode_data in (adapter.modes[mode] for adapter in adapters if mode in adapter.modes):
            variables |= {
                name: value.format(folder=self.folder) for name, value in mode_data.variables.items()
            }
        hidden = {visibility_variable(): ""} if warms_up and isinstance(subject, str) else {}
        ours, theirs = socket.socketpair()
        settings = {
            "framework": subject if isinstance(subject, str) else None,
            "kernels": None if isinstance(subject, str) else asdict(subject),
            "imports": [asdict(source) for source in imports],
            "mode": mode,
            "warms_up": warms_up,
            "adapters": locations,
            "packages": _origins(["fuzzops", *locations.values()]),
            "folder": str(self.folder),
            "fd": theirs.fileno(),
        }
        self._channel = Channel(ours)
        self._process: subprocess.Popen[bytes] | None = None
        with theirs, (self.folder / "server.log").open("wb") as log:
            try:
                self._process = subprocess.Popen(
                    [python, boot.__file__, json.dumps(settings)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**variables, **os.environ, **hidden, **SINGLE_THREADED, IN_WORKER: "1"},
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                log.write(f"{python} cannot be run: {error.strerror}".encode())

    def wait(self, timeout: float) -> bool:
        """Whether its imports are done after at most `timeout`. Raises if they never will be."""
        try:
            if not (self.info or self._failure) and self._channel.poll(timeout):
                answer = self._channel.receive()
                self.info, self._failure = (None, answer) if isinstance(answer, str) else (answer, "")
        except EOFError:
            status = self._process.wait() if self._process else 1
            cause = last_words(self.folder / "server.log")
            self._failure = cause if status == 1 and cause else f"{describe_status(status)} {cause}".strip()
        if self._failure:
            raise FuzzopsError(self._failure)
        return bool(self.info)

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._channel.close()
        shutil.rmtree(self.folder, ignore_errors=True)
