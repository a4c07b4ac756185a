"""A job's handle on a worker. It replaces the worker when that dies, hangs or is poisoned."""

import math
import os
import signal
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops.adapters.program import Program
from fuzzops.case import Case
from fuzzops.errors import FuzzopsError
from fuzzops.outcome import Fault, Outcome, Stage
from fuzzops.probes import HUGE, INVALID
from fuzzops.target import Target
from fuzzops.workers.channel import Channel
from fuzzops.workers.host import describe_status, last_words
from fuzzops.workers.patience import COMPILE_SECONDS, HANG_SECONDS, Patience, is_compiling
from fuzzops.workers.station import Station

_START_SECONDS = 120.0
_FORK_START_SECONDS = (10.0, 30.0, _START_SECONDS)
_TICK = 0.1


class Stall(NamedTuple):
    """A call to a user's kernel that had not answered when the run ended."""

    op: str
    target: Target
    silent_seconds: float
    compiling_seconds: float


class Interrupted(Exception):
    """The run is over, in the middle of a wait."""

    stall: Stall | None = None


class NotStarted(FuzzopsError):
    def __init__(self, target: Target, cause: str) -> None:
        super().__init__(f"a worker for {target} did not start: {cause}")
        self.cause = cause


def _is_risky(case: Case) -> bool:
    return case.probe == HUGE or case.probe.startswith(INVALID)


class Worker:
    def __init__(self, station: Station, interrupted: Callable[[], bool], fork: bool) -> None:
        """With `fork` the process is a fork of the server, and otherwise a new interpreter."""
        self.station = station
        self.fork = fork
        self._may_be_torn = fork and station.threaded
        """A rare fork catches a framework's thread in the middle of a step, and its first call never ends."""
        self._interrupted = interrupted
        self._channel: Channel | None = None
        self._pid = 0
        self._patience = Patience(station)
        self._waiting: Sequence[Case] = ()
        self._programs: Sequence[Program] = ()
        self._careful = False
        self._built: set[str] = set()
        self._quick = 0
        self._deadly: set[str] = set()
        """The ops that have cost a worker. They are run stepwise from then on."""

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

    def _is_compiling(self) -> bool:
        before = self._file("log").stat().st_size
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGUSR1)
        time.sleep(_TICK)
        return is_compiling(self._file("log").read_bytes()[before:].decode(errors="replace"))

    def _answer(self, timeout: float, op: str) -> Any:
        """The next message about a call. Time that it spends compiling does not count."""
        if not self._patience.may_compile:
            return self._receive(timeout)
        silence, compiling = 0.0, 0.0
        began = time.monotonic()
        while silence < timeout and compiling < COMPILE_SECONDS:
            try:
                message = self._receive(wait := min(timeout - silence, HANG_SECONDS / 4))
            except TimeoutError:
                if self._is_compiling():
                    silence, compiling = 0.0, compiling + wait
                else:
                    silence += wait
            except Interrupted as interruption:
                interruption.stall = Stall(op, self.station.target, silence, compiling)
                raise
            else:
                self._patience.answered(
                    silence if compiling else min(time.monotonic() - began, silence + wait)
                )
                return message
        self._patience.hung()
        raise TimeoutError

    def _launch(self, request: tuple[Any, ...], seconds: float) -> str | None:
        """Why the new worker cannot do as asked, if it cannot."""
        self.stop()
        self._channel = Channel(socket.socket(socket.AF_UNIX))
        self._channel.socket.connect(str(self.station.folder / "socket"))
        self._pid = self._receive(_START_SECONDS)
        self._channel.socket.settimeout(_START_SECONDS)
        self._channel.send(None if self.fork else (self.station.launcher, self.station.variables))
        if not self.fork:
            self._receive(seconds)
        self._channel.send(request)
        cause: str | None = self._receive(seconds)
        return cause

    def _start(self, *request: Any) -> None:
        for seconds in _FORK_START_SECONDS if self._may_be_torn else (_START_SECONDS,):
            try:
                cause = self._launch(request, seconds)
                break
            except (EOFError, OSError) as error:
                cause = last_words(self._file("log")) or f"it does not answer ({error!r})"
        if cause:
            self.stop()
            raise NotStarted(self.station.target, cause)

    def start(self, kind: str = "device") -> None:
        """Raises `NotStarted` if the worker cannot use its device."""
        station = self.station
        self._start(
            kind,
            station.framework,
            station.kernel,
            station.target.device,
            station.target.mode,
            station.share,
        )

    def ask(self, question: Any, seconds: float) -> Any:
        """Of a worker that was started as a stopwatch. Raises EOFError or TimeoutError if it is lost."""
        assert self._channel
        with suppress(OSError):
            self._channel.send(question)
        return self._receive(seconds)

    def finish(self) -> None:
        """Let the worker end by itself, so that what it runs under can write its report."""
        if self._channel:
            with suppress(EOFError, OSError):
                self._channel.socket.shutdown(socket.SHUT_WR)
                self._receive(_START_SECONDS)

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
        self._channel, self._pid = None, 0
        self._patience.restart()
        self._built.clear()

    def _status(self) -> int:
        try:
            return int(self._file("status").read_text())
        except (OSError, ValueError):
            raise FuzzopsError(f"the server of {self.station.target} was lost") from None

    def _log(self) -> str:
        return self._file("log").read_bytes()[-20000:].decode(errors="replace")

    def submit(self, cases: Sequence[Case], careful: bool = False, programs: Sequence[Program] = ()) -> None:
        """Start on `cases` and return at once. `collect` has the outcomes."""
        self._waiting, self._programs, self._careful = cases, programs, careful
        self._quick = 0
        if not cases:
            return
        if not (careful or programs or cases[0].op in self._deadly or self._patience.may_compile):
            self._quick = next(
                (n for n, each in enumerate(cases) if each.probe and _is_risky(each)), len(cases)
            )
        keys, mode = {program.key for program in programs}, self.station.adapter.mode
        if self._channel is None or (mode and keys - self._built and len(self._built) >= mode.lifetime):
            self.start()
        self._built |= keys if mode else set()
        assert self._channel
        # If the worker is dead already, `collect` learns how it ended.
        with suppress(OSError):
            self._channel.send((cases, programs, careful, self._quick))

    def _quick_outcomes(self, patience: float) -> tuple[list[Outcome], float]:
        """Those of the cases that run quickly. If the worker is lost, the others start again stepwise.

        The patience for those is less after a silence, which has been waited out once.
        """
        cases, outcomes = self._waiting, list[Outcome]()
        # The fills of a structure share their calls, and are of one size.
        structures = {id(each.calls): each for each in cases[: self._quick]}
        op, elements = cases[0].op, max(each.elements for each in structures.values())
        try:
            while len(outcomes) < self._quick:
                outcomes += self._answer(self._patience.seconds(op, elements, patience), op)
        except (EOFError, TimeoutError) as loss:
            patience /= 2 if isinstance(loss, TimeoutError) else 1
            self._deadly.add(op)
            self.stop()
            self.submit(cases[len(outcomes) :])
        return outcomes, patience

    def _outcome(self, case: Case, patience: float) -> Outcome:
        outcome = Outcome()
        stage: Stage = "inputs" if self._careful else "forward"
        timeout = self._patience.of_case(case, patience)
        while True:
            try:
                kind, news = self._answer(timeout, case.op)
            except EOFError:
                return replace(
                    outcome, fault=Fault("death", stage, describe_status(self._status()), self._log())
                )
            except TimeoutError:
                return replace(outcome, fault=Fault("hang", stage))
            if kind == "begins":
                stage, news = news
            vars(outcome).update(news)
            if kind == "ends":
                return outcome

    def collect(self, patience: float = 1.0, losses: int = 1) -> list[Outcome]:
        """An outcome for each submitted case, but none for those after the `losses`-th lost worker."""
        cases, programs = self._waiting, self._programs
        outcomes, patience = self._quick_outcomes(patience) if self._quick else ([], patience)
        for case in cases[len(outcomes) :]:
            outcomes.append(outcome := self._outcome(case, patience))
            if outcome.fault and outcome.fault.kind != "exception":
                if self.station.launcher:
                    self.finish()
                self.stop()
                losses -= 1
                self._deadly.update(() if _is_risky(case) else [case.op])
                if not losses or outcome.fault.kind == "hang":
                    break
                self.submit(cases[len(outcomes) :], self._careful, programs[len(outcomes) :])
                if self._quick:
                    return outcomes + self.collect(patience, losses)
        return outcomes

    def _script_ending(self, case: Case, text: str, path: Path, patience: float) -> tuple[str, Any]:
        self._start("script", text, str(path), case.probe == HUGE)
        try:
            kind, detail = self._answer(self._patience.of_case(case, patience), case.op)
        except EOFError:
            kind, detail = "death", self._status()
        except TimeoutError:
            kind, detail = "hang", None
        finally:
            self.stop()
        return kind, detail

    def run_script(self, case: Case, text: str, path: Path, patience: float) -> tuple[str, Any]:
        """Run a script in a fresh process, as if it lay at `path`.

        Returns ("exit", status), ("exception", text), "death" or "hang".
        """
        ending = self._script_ending(case, text, path, patience)
        if ending[0] == "hang" and self._may_be_torn:
            return self._script_ending(case, text, path, patience)
        return ending
