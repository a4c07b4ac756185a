"""A job's handle on a worker. It replaces the worker when that dies, hangs or is poisoned."""

import math
import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fuzzops.adapters import registry
from fuzzops.adapters.adapter import Adapter
from fuzzops.case import Case
from fuzzops.errors import FuzzopsError
from fuzzops.outcome import Fault, Outcome, Stage
from fuzzops.target import Target
from fuzzops.workers.channel import Channel
from fuzzops.workers.host import describe_status, last_words

HANG_SECONDS = 2.0
"""How long one stage of a small case may take."""
_SECONDS_PER_ELEMENT = 2e-5
_START_SECONDS = 120.0
# A GPU loads its kernels and libraries when they are first called.
_FIRST_GPU_CALL_SECONDS = 30.0
_TICK = 0.1


class Interrupted(Exception):
    """The run is over, in the middle of a wait."""


@dataclass(frozen=True)
class Station:
    """A target whose server is up."""

    target: Target
    version: str
    folder: Path
    threaded: bool = True
    """Whether the framework has started threads, which a fork lacks."""

    @property
    def adapter(self) -> Adapter:
        return registry.adapter(self.target.framework)


class Worker:
    def __init__(self, station: Station, interrupted: Callable[[], bool], fork: bool) -> None:
        """With `fork` the process is a fork of the server, and otherwise a new interpreter."""
        self.station = station
        self.fork = fork
        self._interrupted = interrupted
        self._channel: Channel | None = None
        self._pid = 0
        self._called: set[str] = set()
        self._waiting: Sequence[Case] = ()
        self._careful = False

    def _file(self, kind: str) -> Path:
        return self.station.folder / f"{self._pid}.{kind}"

    def _receive(self, timeout: float) -> Any:
        """Raises EOFError if the worker is dead, and TimeoutError if it is silent."""
        assert self._channel
        # Ticks are counted, not timed, so that suspending the whole run does not look like a hang.
        for _ in range(math.ceil(timeout / _TICK)):
            if self._channel.poll(_TICK):
                return self._channel.receive()
            if self._interrupted():
                self.stop()
                raise Interrupted
        raise TimeoutError

    def _start(self, request: tuple[str, str]) -> None:
        self.stop()
        self._channel = Channel(socket.socket(socket.AF_UNIX))
        try:
            self._channel.socket.connect(str(self.station.folder / "socket"))
            self._pid = self._receive(_START_SECONDS)
            self._channel.socket.settimeout(_START_SECONDS)
            self._channel.socket.sendall(b"F" if self.fork else b"N")
            self._channel.send(request)
            self._receive(_START_SECONDS)
        except (EOFError, OSError) as error:
            cause = last_words(self._file("log")) or f"its server does not answer ({error!r})"
            self.stop()
            raise FuzzopsError(f"a worker for {self.station.target} did not start: {cause}") from None

    def stop(self) -> None:
        """End the worker. The next case gets a fresh one."""
        if self._channel is None:
            return
        if self._pid and not self._file("status").exists():
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
            with suppress(EOFError):
                while self._channel.poll(1):
                    self._channel.receive()
        self._channel.close()
        for kind in ("log", "status"):
            self._file(kind).unlink(missing_ok=True)
        self._channel, self._pid, self._called = None, 0, set()

    def _status(self) -> int:
        try:
            return int(self._file("status").read_text())
        except (OSError, ValueError):
            raise FuzzopsError(f"the server of {self.station.target} was lost") from None

    def _log(self) -> str:
        return self._file("log").read_bytes()[-20000:].decode(errors="replace")

    def submit(self, cases: Sequence[Case], careful: bool = False) -> None:
        """Start on `cases` and return at once. `collect` has the outcomes."""
        self._waiting, self._careful = cases, careful
        if not cases:
            return
        if self._channel is None:
            self._start(("device", self.station.target.device))
        assert self._channel
        # If the worker is dead already, `collect` learns how it ended.
        with suppress(OSError):
            self._channel.send((cases, careful))

    def _timeout(self, elements: int, patience: float) -> float:
        return patience * (HANG_SECONDS + elements * _SECONDS_PER_ELEMENT)

    def _warm_up(self, call: str) -> float:
        if self.station.target.device == "cpu" or call in self._called:
            return 0
        self._called.add(call)
        return _FIRST_GPU_CALL_SECONDS

    def _outcome(self, case: Case, patience: float) -> Outcome:
        outcome = Outcome()
        stage: Stage = "inputs" if self._careful else "forward"
        timeout = self._timeout(case.elements, patience) + self._warm_up(case.op)
        while True:
            try:
                kind, news = self._receive(timeout)
            except EOFError:
                return replace(
                    outcome, fault=Fault("death", stage, describe_status(self._status()), self._log())
                )
            except TimeoutError:
                return replace(outcome, fault=Fault("hang", stage))
            if kind == "route":
                news = {"route": news}
            elif kind == "begins":
                stage, news = news
            vars(outcome).update(news)
            if kind == "ends":
                return outcome

    def collect(self, patience: float = 1.0, losses: int = 1) -> list[Outcome]:
        """An outcome for each submitted case, but none for those after the `losses`-th lost worker."""
        cases, outcomes = self._waiting, list[Outcome]()
        for case in cases:
            outcomes.append(outcome := self._outcome(case, patience))
            if outcome.fault and outcome.fault.kind != "exception":
                self.stop()
                losses -= 1
                if not losses or outcome.fault.kind == "hang":
                    break
                self.submit(cases[len(outcomes) :], self._careful)
        return outcomes

    def run_script(self, path: Path, patience: float) -> tuple[str, Any]:
        """Run a Python file in a fresh process: ("exit", status), ("exception", text), "death" or "hang"."""
        self._start(("script", str(path)))
        try:
            kind, detail = self._receive(self._timeout(0, patience) + self._warm_up(str(path)))
        except EOFError:
            kind, detail = "death", self._status()
        except TimeoutError:
            kind, detail = "hang", None
        finally:
            self.stop()
        return kind, detail
