"""A process that imports one framework, or a user's kernels, and makes a worker for each connection.

A worker is a fork, or a new interpreter where `LiveTarget.may_fork` says so. CUDA does not survive a fork,
so the server avoids starting it. In the server's folder, `PID.log` has what a worker printed and
`PID.status` how it ended. The server and its workers end when the driver's channel closes.
"""

import contextlib
import os
import select
import shutil
import signal
import socket
import threading
import traceback
from pathlib import Path
from typing import Any

from fuzzops.core.errors import FuzzopsError
from fuzzops.worker import rlimits
from fuzzops.worker.channel import Channel
from fuzzops.worker.loaded_frameworks import LoadedFrameworks, StartFailure
from fuzzops.worker.main import serve

_BACKLOG = 128
"""Every job may ask for a worker at the same moment."""
_OWN_THREADS = 2
"""The main one, and the one that watches the driver."""


def _end_with_driver(driver: Channel, folder: Path) -> None:
    with contextlib.suppress(EOFError, OSError):
        driver.receive()
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _has_other_threads() -> bool:
    """Besides its own. Without /proc it may have."""
    tasks = Path("/proc/self/task")
    return not tasks.is_dir() or len(list(tasks.iterdir())) > _OWN_THREADS


def _become_worker(
    connection: socket.socket, folder: Path, frameworks: LoadedFrameworks, command: list[str]
) -> None:
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        rlimits.die_with_parent()
        log = os.open(folder / f"{os.getpid()}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        channel = Channel(connection)
        channel.send(os.getpid())
        is_fork, launcher, variables = channel.receive()
        os.environ.update(variables)
        if not is_fork:
            # The client now waits, so nothing that it sends can be lost in this process's buffer.
            channel.send(None)
            connection.set_inheritable(True)
            words = [*launcher, *command, str(connection.fileno())]
            os.execv(words[0], words)
        serve(frameworks, channel)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def main(settings: dict[str, Any], command: list[str]) -> None:
    folder = Path(settings["folder"])
    driver = Channel(socket.socket(fileno=settings["fd"]))
    driver.socket.set_inheritable(False)
    threading.Thread(target=_end_with_driver, args=(driver, folder), daemon=True).start()
    try:
        frameworks = LoadedFrameworks(settings, settings["warms_up"])
    except (FuzzopsError, ModuleNotFoundError) as error:
        driver.send(StartFailure.of(error))
        return
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(folder / "socket"))
    listener.listen(_BACKLOG)
    woken, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    driver.send(frameworks.info(_has_other_threads()))
    workers: dict[int, socket.socket] = {}
    while True:
        ready = select.select([listener, woken], [], [])[0]
        if woken in ready:
            woken.recv(4096)
        for pid in list(workers):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                # The client sees the end of its connection only now, and then finds the status.
                (folder / f"{pid}.status").write_text(str(os.waitstatus_to_exitcode(status)))
                workers.pop(pid).close()
        if listener in ready:
            connection = listener.accept()[0]
            if pid := os.fork():
                workers[pid] = connection
                continue
            for inherited in (listener, *workers.values()):
                inherited.close()
            _become_worker(connection, folder, frameworks, command)
