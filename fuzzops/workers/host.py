"""The driver's handle on a server: one framework in one interpreter."""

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
from contextlib import suppress
from pathlib import Path

from fuzzops.adapters import registry
from fuzzops.errors import FuzzopsError
from fuzzops.workers.channel import Channel

SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""Jobs are what uses the cores, and a pool of threads does not survive a fork."""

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


def _origin(package: str) -> str:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise FuzzopsError(f"the package {package} has no file that a worker could load")
    return spec.origin


class Host:
    def __init__(self, framework: str, python: str) -> None:
        self.version = ""
        self.gpus = 0
        self.threaded = True
        self.started = False
        self.launched = time.monotonic()
        # The path of a socket may have only about a hundred bytes.
        short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_FOLDER
        self.folder = Path(tempfile.mkdtemp(prefix="fuzzops-", dir=None if short else "/tmp"))
        location = registry.declared()[framework].value
        ours, theirs = socket.socketpair()
        settings = {
            "adapter": location,
            "packages": {name: _origin(name) for name in ("fuzzops", re.split(r"[.:]", location)[0])},
            "folder": str(self.folder),
            "fd": theirs.fileno(),
        }
        self._channel = Channel(ours)
        self._process: subprocess.Popen[bytes] | None = None
        with theirs, (self.folder / "server.log").open("wb") as log:
            try:
                self._process = subprocess.Popen(
                    [python, str(Path(__file__).with_name("boot.py")), json.dumps(settings)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**registry.adapter(framework).variables, **os.environ, **SINGLE_THREADED},
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                log.write(f"{python} cannot be run: {error.strerror}".encode())

    def wait(self, timeout: float) -> bool:
        """Whether the framework is imported after at most `timeout`. Raises if it never will be."""
        try:
            if not self.started and self._channel.poll(timeout):
                self.version, self.gpus, self.threaded = self._channel.receive()
                self.started = True
        except EOFError:
            status = self._process.wait() if self._process else 1
            cause = last_words(self.folder / "server.log")
            raise FuzzopsError(
                cause if status == 1 else f"{describe_status(status)} {cause}".strip()
            ) from None
        return self.started

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._channel.close()
        shutil.rmtree(self.folder, ignore_errors=True)
