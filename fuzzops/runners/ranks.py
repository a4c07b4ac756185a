"""Local processes that make the same call together, and that end with the process that started them."""

import contextlib
import ctypes
import importlib
import marshal
import math
import os
import pickle
import re
import signal
import sys
import tempfile
import traceback
import types
from collections.abc import Callable, Sequence
from multiprocessing import connection
from typing import Any, NoReturn

import numpy as np

_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 1.0
_LOST_PEER = r"closed by peer|reset by peer|Broken pipe|io_event_poller|socket_\w+_helper|rpc_client"
_BOOT = """import importlib, marshal, os, pickle, sys, types
from multiprocessing.connection import Connection
pipe = Connection(int(sys.argv[1]))
sys.path[:], imported, unpack, parcel = pipe.recv()
list(map(importlib.import_module, imported))
types.FunctionType(marshal.loads(unpack), globals())(parcel)(pipe)"""


def share(shape: Sequence[int], rank: int, size: int) -> Any:
    """The elements of a partial sum that `rank` holds. The others have zeros there, so the sum is exact."""
    return (np.arange(math.prod(shape)) % size == rank).reshape(shape)


def pack(function: Any, parcel: dict[str, Any] | None = None) -> dict[str, Any]:
    """A function, then the functions, modules and strings that it names. Pickle would need it importable."""
    parcel = {} if parcel is None else parcel
    parcel[function.__name__] = ("code", marshal.dumps(function.__code__))
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]
        for name in code.co_names:
            value = None if name in parcel else function.__globals__.get(name)
            if isinstance(value, types.FunctionType):
                pack(value, parcel)
            elif isinstance(value, (types.ModuleType, str)):
                parcel[name] = ("text", value) if isinstance(value, str) else ("module", value.__name__)
    return parcel


def unpack(parcel: dict[str, Any]) -> Any:
    scope: dict[str, Any] = {"__name__": "rank", "__builtins__": importlib.import_module("builtins")}
    for name, (kind, value) in parcel.items():
        if kind == "code":
            value = types.FunctionType(marshal.loads(value), scope)
        scope[name] = importlib.import_module(value) if kind == "module" else value
    return scope[next(iter(parcel))]


def _serve(pipe: Any) -> None:
    state = types.SimpleNamespace()
    while True:
        parcel, args = pickle.loads(pipe.recv_bytes())
        try:
            answer: Any = None, unpack(parcel)(state, *args)
        except Exception as error:
            answer = (type(error).__name__, str(error)), None
        pipe.send_bytes(pickle.dumps(answer))


class Ranks:
    def __init__(self, size: int, prepare: Callable[[list[int]], None], fork: bool, imported: Sequence[str]):
        """Each process first calls `prepare` with the ids of those before it.

        Without `fork` it then becomes a new interpreter, which imports the modules `imported`.
        """
        self.pids: list[int] = []
        self._pipes: list[Any] = []
        self._logs = [tempfile.TemporaryFile() for _ in range(size)]  # noqa: SIM115
        for log in self._logs:
            ours, theirs = connection.Pipe()
            if not (pid := os.fork()):
                try:
                    ours.close()
                    os.dup2(log.fileno(), 1)
                    os.dup2(log.fileno(), 2)
                    prepare(self.pids)
                    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
                    theirs.send(None)
                    if not fork:
                        os.set_inheritable(theirs.fileno(), True)
                        os.execv(sys.executable, [sys.executable, "-c", _BOOT, str(theirs.fileno())])
                    _serve(theirs)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            theirs.close()
            self.pids.append(pid)
            self._pipes.append(ours)
            try:
                ours.recv()
            except EOFError:
                self._die([len(self.pids) - 1])
            if not fork:
                ours.send((sys.path, imported, marshal.dumps(unpack.__code__), pack(_serve)))

    def close(self) -> list[int]:
        """Returns how each rank ended."""
        for pid in self.pids:
            os.kill(pid, signal.SIGKILL)
        pids, self.pids = self.pids, []
        return [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in pids]

    def _die(self, dead: list[int]) -> NoReturn:
        """End this process as the first rank ended, and not as those that only missed it."""
        for rank in dead:
            os.waitid(os.P_PID, self.pids[rank], os.WEXITED | os.WNOWAIT)
        statuses = self.close()
        words = [os.pread(log.fileno(), 1 << 20, 0).decode(errors="replace") for log in self._logs]
        rank = min(dead, key=lambda rank_id: (bool(re.search(_LOST_PEER, words[rank_id])), rank_id))
        print(f"{words[rank]}\nrank {rank} ended with status {statuses[rank]}", file=sys.stderr, flush=True)
        if statuses[rank] < 0:
            with contextlib.suppress(OSError):
                signal.signal(-statuses[rank], signal.SIG_DFL)
            signal.raise_signal(-statuses[rank])
        os._exit(statuses[rank] or 1)

    def call(self, function: Any, *args: Any) -> list[Any]:
        """What `function(state, *args)` returns on each rank. Its `state` lasts from call to call."""
        request = pickle.dumps((pack(function), args))
        for pipe, log in zip(self._pipes, self._logs, strict=True):
            log.seek(0)
            log.truncate()
            with contextlib.suppress(OSError):
                pipe.send_bytes(request)
        answers: dict[int, Any] = {}
        errors: list[tuple[str, str]] = []
        while waiting := [pipe for rank, pipe in enumerate(self._pipes) if rank not in answers]:
            # A rank that has raised will not come to the collective in which the others may wait.
            if not (ready := connection.wait(waiting, _GRACE_SECONDS if errors else None)):
                break
            for rank in map(self._pipes.index, ready):
                try:
                    answers[rank] = pickle.loads(self._pipes[rank].recv_bytes())
                except (EOFError, OSError):
                    self._die([rank for rank, pipe in enumerate(self._pipes) if _has_ended(pipe)])
            errors = [answers[rank][0] for rank in sorted(answers) if answers[rank][0]]
        if errors:
            if errors != errors[:1] * len(self._pipes):
                self.close()
            raise type(errors[0][0], (Exception,), {})(errors[0][1])
        return [answers[rank][1] for rank in sorted(answers)]


def _has_ended(pipe: Any) -> bool:
    try:
        while pipe.poll():
            pipe.recv_bytes()
    except (EOFError, OSError):
        return True
    return False


def require_ranks(device: str, gpus: int) -> None:
    """Raises if there can be no ranks on `device`."""
    if sys.platform != "linux":
        raise RuntimeError("ranks need Linux, which ends them together with their worker")
    if device != "cpu" and (not device.startswith("cuda") or gpus < 2):
        raise RuntimeError(f"ranks need the CPU, or a CUDA device each, of which there are {gpus}")
