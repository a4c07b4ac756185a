"""A job's handle on a worker's process: starts it, waits for its answers, and ends it."""

import math
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.outcome import Fault, Stage
from fuzzops.core.probes import HUGE
from fuzzops.core.stack import RawStack
from fuzzops.core.target import Target
from fuzzops.execute.child import describe_status, last_words
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.timeouts import COMPILE_SECONDS, Timeouts, is_compiling
from fuzzops.execute.usage import OwnTime
from fuzzops.worker import crash_dump
from fuzzops.worker.channel import Channel

_START_SECONDS = 120.0
"""A new interpreter imports its framework, and may be one of many that do so at once."""
_FORK_START_SECONDS = (10.0, 30.0, _START_SECONDS)
"""For each attempt. A fork imports nothing, so a silent one is more likely deadlocked than slow."""
_RETRY_PAUSES = (1, 4, 15)
"""Seconds. A GPU may be full for a moment, or still be held by the worker that was just ended."""
_TICK = 0.1
"""Seconds in which an interruption is noticed."""
_TICKS_BETWEEN_STACKS = 5
"""Asking a silent worker for its stack takes a tick itself."""
_DYING_SECONDS = 1.0
"""For the server to see that a killed worker has ended, and to write the status that is to be deleted."""
_KEPT_LOG_BYTES = 20_000
"""The end of a dead worker's output: room for a fatal message and the native stack trace after it."""
_WRITTEN_BY_WORKER = ("progress", "crash")


class Interrupted(Exception):
    """The run is over, in the middle of a wait."""

    is_hang = False
    """Whether a call had been silent for longer than it should take."""


class NotStarted(FuzzopsError):
    def __init__(self, target: Target, cause: str) -> None:
        super().__init__(f"a worker for {target} did not start: {cause}")
        self.cause = cause


class Worker:
    def __init__(self, live_target: LiveTarget, interrupted: Callable[[], bool], fork: bool) -> None:
        """With `fork` the process is a fork of the server, and otherwise a new interpreter."""
        self.live_target = live_target
        self.fork = fork
        self._may_deadlock = fork and live_target.threaded
        """A rare fork catches a framework's thread in the middle of a step, and its first call never ends."""
        self._interrupted = interrupted
        self._channel: Channel | None = None
        self._child_pid = 0
        """The server's child, after which its files are named."""
        self._pid = 0
        """The worker itself, which under a launcher is another process."""
        self._timeouts = Timeouts(live_target)
        self.compiling_seconds = 0.0
        """For how long the call that has not answered yet has been in a compiler."""

    @property
    def is_cheap(self) -> bool:
        return self.fork and self.live_target.has_cheap_workers

    @property
    def is_running(self) -> bool:
        """Whether it has been started, and not stopped since."""
        return self._channel is not None

    def _file(self, kind: str) -> Path:
        return (
            self.live_target.folder / f"{self._pid if kind in _WRITTEN_BY_WORKER else self._child_pid}.{kind}"
        )

    def _receive(self, timeout: float) -> Any:
        """Raises EOFError if the worker is dead, and TimeoutError if it is silent."""
        assert self._channel
        # Ticks are counted, not timed, so that suspending the whole run does not look like a hang.
        for _ in range(math.ceil(timeout / _TICK)):
            if self._channel.poll(_TICK):
                return self._channel.receive()
            if self._interrupted():
                raise Interrupted
        raise TimeoutError

    def _is_compiling(self) -> bool:
        before = self._file("log").stat().st_size
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGUSR1)
        time.sleep(_TICK)
        return is_compiling(self._file("log").read_bytes()[before:].decode(errors="replace"))

    def _answer(self, case: Case, timeout_scale: float, is_search: bool = False, calls: int = 1) -> Any:
        """The next message about a call. Time in a compiler, or in wait for a core, does not count.

        In the search a call may be only slow, where later it is known to have been silent before.
        """
        with suppress(TimeoutError):
            return self._receive(_TICK)
        usual, clock = self._timeouts.of_case(case, timeout_scale, calls), OwnTime(self._pid)
        silence, ticks, self.compiling_seconds = _TICK, 0, 0.0
        while self.compiling_seconds < COMPILE_SECONDS and (
            silence < usual
            or silence < self._timeouts.extended(case, usual, is_search and clock.is_computing)
        ):
            try:
                message = self._receive(_TICK)
            except TimeoutError:
                silence, ticks = silence + clock.of_last(_TICK), ticks + 1
                if self._timeouts.may_compile and not ticks % _TICKS_BETWEEN_STACKS and self._is_compiling():
                    self.compiling_seconds += _TICK * (_TICKS_BETWEEN_STACKS + 1)
                    silence = 0.0
            except Interrupted as interruption:
                interruption.is_hang = silence >= usual
                raise
            else:
                self.compiling_seconds = 0.0
                self._timeouts.answered(silence)
                return message
        self.compiling_seconds = 0.0
        self._timeouts.hung(case)
        raise TimeoutError

    def _launch(self, request: tuple[Any, ...], seconds: float) -> str | None:
        """Why the new worker cannot do as asked, if it cannot."""
        self.stop()
        self._channel = Channel(socket.socket(socket.AF_UNIX))
        self._channel.socket.connect(str(self.live_target.folder / "socket"))
        self._child_pid = self._pid = self._receive(_START_SECONDS)
        self._channel.socket.settimeout(_START_SECONDS)
        self._channel.send((self.fork, self.live_target.launcher, self.live_target.variables))
        if not self.fork:
            self._receive(seconds)
        self._pid = self._receive(seconds)
        self._channel.send(request)
        cause: str | None = self._receive(seconds)
        return cause

    def _attempt(self, request: tuple[Any, ...]) -> str | None:
        """As `_launch`, but a worker that dies or stays silent has a cause too."""
        for seconds in _FORK_START_SECONDS if self._may_deadlock else (_START_SECONDS,):
            try:
                return self._launch(request, seconds)
            except (EOFError, OSError) as error:
                cause = last_words(self._file("log")) or f"it does not answer ({error!r})"
            except Interrupted:
                self.stop()
                raise
        return cause

    def _pause(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds / _TICK)):
            if self._interrupted():
                raise Interrupted
            time.sleep(_TICK)

    def _start(self, *request: Any) -> None:
        pauses = list(_RETRY_PAUSES if self.live_target.has_worked else ())
        while cause := self._attempt(request):
            self.stop()
            if not pauses:
                raise NotStarted(self.live_target.target, cause)
            self._pause(pauses.pop(0))

    def start(self, kind: Literal["device", "timer", "reference"] = "device") -> None:
        """Raises `NotStarted` if the worker cannot use its device."""
        live_target = self.live_target
        self._start(
            kind,
            live_target.framework,
            live_target.kernel,
            live_target.target.device,
            live_target.target.mode,
            live_target.share,
            str(live_target.folder),
        )

    def start_service(self, location: str) -> None:
        """The worker calls the function at `location`, such as "package.module:serve", with its channel."""
        self._start("service", location)

    def send(self, message: object) -> None:
        """If the worker is dead already, the next wait for a message learns how it ended."""
        assert self._channel
        with suppress(OSError):
            self._channel.send(message)

    def receive(self, seconds: float) -> Any:
        """The next message of a timer or a service, or a `Fault` if it raised, died or stayed silent."""
        try:
            return self._receive(seconds)
        except EOFError:
            return self._death("forward")
        except TimeoutError:
            return Fault("hang", "forward")

    def request(self, message: object, seconds: float) -> Any:
        """Sends `message`, and returns what `receive` does."""
        self.send(message)
        return self.receive(seconds)

    def log(self) -> str:
        """What the worker has printed."""
        return self._file("log").read_text(errors="replace")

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
        if self._child_pid and not self._file("status").exists():
            for pid in {self._pid, self._child_pid}:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            with suppress(EOFError):
                while self._channel.poll(_DYING_SECONDS):
                    self._channel.receive()
        self._channel.close()
        for kind in ("log", "status", *_WRITTEN_BY_WORKER):
            self._file(kind).unlink(missing_ok=True)
        self._channel, self._child_pid, self._pid = None, 0, 0

    def _status(self) -> int:
        try:
            return int(self._file("status").read_text())
        except (OSError, ValueError):
            raise FuzzopsError(f"the server of {self.live_target.target} was lost") from None

    def _death(self, stage: Stage) -> Fault:
        status, python, native = crash_dump.read(self._file("crash"), self._status())
        log = self._file("log").read_bytes()[-_KEPT_LOG_BYTES:].decode(errors="replace")
        raw_stack = RawStack(self.live_target.framework, python, native) if python or native else None
        return Fault("death", stage, describe_status(status), log, raw_stack=raw_stack)

    def _script_ending(
        self, case: Case, text: str, path: Path, timeout_scale: float, calls: int
    ) -> tuple[str, Any]:
        self._start("script", text, str(path), case.probe == HUGE)
        try:
            kind, detail = self._answer(case, timeout_scale, calls=calls)
        except EOFError:
            kind, detail = "death", self._status()
        except TimeoutError:
            kind, detail = "hang", None
        finally:
            self.stop()
        return kind, detail

    def run_script(
        self, case: Case, text: str, path: Path, timeout_scale: float, calls: int = 1
    ) -> tuple[str, Any]:
        """Run a script in a fresh process, as if it lay at `path`. It makes so many `calls`.

        Returns ("exit", status), ("exception", text), "death" or "hang".
        """
        ending = self._script_ending(case, text, path, timeout_scale, calls)
        if ending[0] == "hang" and self._may_deadlock:
            return self._script_ending(case, text, path, timeout_scale, calls)
        return ending
