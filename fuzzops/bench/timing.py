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
from fuzzops.core.outcome import Fault
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.timeouts import COMPILE_SECONDS
from fuzzops.execute.worker_handle import Worker
from fuzzops.reference.steps import steps
from fuzzops.worker.timer import Round

_ROUNDS = 15
"""A budget is split into so many, which gives quartiles that one disturbed round does not move."""
_FEWEST_ROUNDS = 5
"""Fewer have no quartiles apart from their extremes."""
_STEADY_SPREAD, _EXTRA_TIME = 0.05, 3
"""A timing with more spread would hide a slowdown of a few percent. It goes on, up to so many budgets."""
_MOST_BUDGETS_FOR_REPEAT = 10
"""A config's `repeat` may have been chosen for a GPU, so it is cut short past so many budgets."""
_TIMEOUT_FACTOR = 10
"""A round has hung if it takes so many times as long as its warm-up predicts, plus a compilation."""
_LEAST_CALL_SECONDS = 1e-8
"""No call is faster. A coarse clock may say 0, and budgets are divided by this."""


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
        self.live_target = live_target
        self._worker = Worker(live_target, lambda: False, fork)

    def _request(self, message: object, seconds: float) -> Any:
        answer = self._worker.request(message, seconds)
        if not isinstance(answer, Fault):
            return answer
        self.close()
        if answer.kind == "exception":
            raise Untimed(symptoms.headline(answer.text))
        raise Untimed("it hangs" if answer.kind == "hang" else "its process ends")

    def load(self, case: Case) -> float:
        """Returns the seconds of a call, roughly."""
        if not self._worker.is_running:
            self._worker.start("timer")
        adapter, device = self.live_target.adapter, self.live_target.target.device
        program = program_of(case, steps(case), adapter, device) if adapter.mode or case.is_graph else None
        return max(float(self._request((case, program), COMPILE_SECONDS)), _LEAST_CALL_SECONDS)

    def time_round(self, count: int, expected: float) -> Round:
        measured: Round = self._request(count, COMPILE_SECONDS + _TIMEOUT_FACTOR * count * expected)
        return measured

    def close(self) -> None:
        """The next call gets a new process."""
        self._worker.stop()


@dataclass
class _Measurement:
    runner: Runner
    seconds: float
    timing_budget: TimingBudget
    rounds: list[Round] = field(default_factory=list)
    calls: int = 0
    spent: float = 0.0

    def timing(self) -> Timing:
        walls, devices, hosts, calibrations = zip(*self.rounds, strict=True)
        low, median, high = np.percentile(walls, (25, 50, 75)).tolist()
        least, calibration = min(walls), statistics.median(calibrations)
        device, host = _median(devices), _median(hosts)
        return Timing(median, (low, high), least, self.calls, calibration, device, host)

    def _count(self) -> int:
        """The calls of the next round. 0 at the end."""
        timing_budget, done = self.timing_budget, len(self.rounds)
        if timing_budget.calls:
            fitting = max(
                int(_MOST_BUDGETS_FOR_REPEAT * timing_budget.seconds / self.seconds), _FEWEST_ROUNDS
            )
            total = timing_budget.calls if timing_budget.is_binding else min(timing_budget.calls, fitting)
            return -(-(total - self.calls) // max(_ROUNDS - done, 1))
        if done >= _FEWEST_ROUNDS and self.spent >= timing_budget.seconds * (
            _EXTRA_TIME if self.timing().spread > _STEADY_SPREAD else 1
        ):
            return 0
        return max(round(timing_budget.seconds / _ROUNDS / self.seconds), 1)

    def advance(self) -> bool:
        if count := self._count():
            began = time.monotonic()
            self.rounds.append(self.runner.time_round(count, self.seconds))
            self.calls, self.spent = self.calls + count, self.spent + time.monotonic() - began
        return bool(count)


def timed(calls: Sequence[tuple[Runner, Case]], timing_budget: TimingBudget) -> list[Timing | Untimed]:
    measurements: dict[int, _Measurement] = {}
    found: dict[int, Timing | Untimed] = {}
    while left := [place for place in range(len(calls)) if place not in found]:
        for place in left:
            runner, case = calls[place]
            try:
                if place not in measurements:
                    measurements[place] = _Measurement(runner, runner.load(case), timing_budget)
                elif not measurements[place].advance():
                    found[place] = measurements[place].timing()
            except Untimed as error:
                found[place] = error
    return [found[place] for place in range(len(calls))]


def is_slower(new: Timing, old: Timing, tolerance: float, is_saved: bool) -> bool:
    """By more than the tolerance in the median and at best, and with the middle halves of the rounds apart.

    Against a saved timing, as much is forgiven as the machine as a whole has slowed down.
    """
    drift = max(new.calibration / old.calibration, 1) if is_saved else 1
    ratio = min(new.median / old.median, new.least / old.least) / drift
    return ratio > 1 + tolerance and new.quartiles[0] > old.quartiles[1]
