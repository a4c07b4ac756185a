"""Times one call on several targets. They take turns, so that what else the machine does hits all alike."""

import statistics
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters.program import program_of
from fuzzops.checks import symptoms
from fuzzops.core.case import Case
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.timeouts import COMPILE_SECONDS
from fuzzops.execute.worker_handle import Worker
from fuzzops.reference.steps import steps
from fuzzops.worker.timer import Lap

_LAPS, _FEWEST_LAPS = 15, 5
# A timing with more spread than this goes on, up to so many times as long.
_STEADY, _EXTRA_TIME = 0.05, 3
# A config's `repeat` is cut short past so many times the usual time.
_REPEAT_TIMEOUT_SCALE = 10


class Untimed(Exception):
    """A target raised, died or hung while it was timed."""


class TimingBudget(NamedTuple):
    seconds: float
    """For a target, if no number of calls is given."""
    calls: int | None = None
    is_binding: bool = False


class Timing(NamedTuple):
    """In seconds for each call."""

    median: float
    quartiles: tuple[float, float]
    least: float
    calls: int
    calibration: float
    device: float | None = None
    host: float | None = None

    @property
    def spread(self) -> float:
        return (self.quartiles[1] - self.quartiles[0]) / self.median


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


class Runner:
    """A target's worker, with a call loaded."""

    def __init__(self, live_target: LiveTarget) -> None:
        # A fork lacks the threads that a framework may hand its work to.
        fork = live_target.may_fork and not live_target.threaded
        self.live_target, self._worker, self._is_up = (
            live_target,
            Worker(live_target, lambda: False, fork),
            False,
        )

    def _ask(self, question: Any, seconds: float) -> Any:
        try:
            answer = self._worker.ask(question, seconds)
        except (EOFError, TimeoutError) as loss:
            self.close()
            raise Untimed("it hangs" if isinstance(loss, TimeoutError) else "its process ends") from None
        if isinstance(answer, str):
            self.close()
            raise Untimed(symptoms.headline(answer))
        return answer

    def load(self, case: Case) -> float:
        """Returns the seconds of a call, roughly."""
        if not self._is_up:
            self._worker.start("timer")
            self._is_up = True
        adapter, device = self.live_target.adapter, self.live_target.target.device
        program = program_of(case, steps(case), adapter, device) if adapter.mode or case.is_graph else None
        return max(float(self._ask((case, program), COMPILE_SECONDS)), 1e-8)

    def lap(self, count: int, expected: float) -> Lap:
        lap: Lap = self._ask(count, COMPILE_SECONDS + 10 * count * expected)
        return lap

    def close(self) -> None:
        """The next call gets a new process."""
        self._worker.stop()
        self._is_up = False


@dataclass
class _Measurement:
    runner: Runner
    seconds: float
    timing_budget: TimingBudget
    laps: list[Lap] = field(default_factory=list)
    calls: int = 0
    spent: float = 0.0

    def timing(self) -> Timing:
        low, median, high = np.percentile([lap.wall for lap in self.laps], (25, 50, 75)).tolist()
        least, calibration = (
            min(lap.wall for lap in self.laps),
            statistics.median(e.calibration for e in self.laps),
        )
        device, host = _median(lap.device for lap in self.laps), _median(lap.host for lap in self.laps)
        return Timing(median, (low, high), least, self.calls, calibration, device, host)

    def _count(self) -> int:
        """Of the next lap. 0 at the end."""
        timing_budget, done = self.timing_budget, len(self.laps)
        if timing_budget.calls:
            fitting = max(int(_REPEAT_TIMEOUT_SCALE * timing_budget.seconds / self.seconds), _FEWEST_LAPS)
            total = timing_budget.calls if timing_budget.is_binding else min(timing_budget.calls, fitting)
            return -(-(total - self.calls) // max(_LAPS - done, 1))
        if done >= _FEWEST_LAPS and self.spent >= timing_budget.seconds * (
            _EXTRA_TIME if self.timing().spread > _STEADY else 1
        ):
            return 0
        return max(round(timing_budget.seconds / _LAPS / self.seconds), 1)

    def advance(self) -> bool:
        if count := self._count():
            began = time.monotonic()
            self.laps.append(self.runner.lap(count, self.seconds))
            self.calls, self.spent = self.calls + count, self.spent + time.monotonic() - began
        return bool(count)


def timed(entrants: Sequence[tuple[Runner, Case]], timing_budget: TimingBudget) -> list[Timing | Untimed]:
    measurements: dict[int, _Measurement] = {}
    found: dict[int, Timing | Untimed] = {}
    while left := [place for place in range(len(entrants)) if place not in found]:
        for place in left:
            runner, case = entrants[place]
            try:
                if place not in measurements:
                    measurements[place] = _Measurement(runner, runner.load(case), timing_budget)
                elif not measurements[place].advance():
                    found[place] = measurements[place].timing()
            except Untimed as error:
                found[place] = error
    return [found[place] for place in range(len(entrants))]


def is_slower(new: Timing, old: Timing, tolerance: float, is_saved: bool) -> bool:
    """By more than the tolerance in the median and at best, and with the middle halves of the laps apart.

    Against a saved timing, as much is forgiven as the machine as a whole has slowed down.
    """
    drift = max(new.calibration / old.calibration, 1) if is_saved else 1
    ratio = min(new.median / old.median, new.least / old.least) / drift
    return ratio > 1 + tolerance and new.quartiles[0] > old.quartiles[1]
