"""Checks a job's share of a workload's calls as they are written.

Every call is first checked small, so that each soon has a verdict. Then they grow, the cheapest first.
"""

import heapq
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzops.checks.plain import NO_KERNEL
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED, Mismatch, Verdict
from fuzzops.core import dtypes
from fuzzops.core.case import MAX_ELEMENTS
from fuzzops.core.literals import shortest
from fuzzops.core.op import Invalid, TooLarge
from fuzzops.core.outcome import Fault
from fuzzops.engine.events import Checked
from fuzzops.engine.settings import Settings
from fuzzops.execute import differences
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.generate import workload_cases
from fuzzops.worker import rlimits
from fuzzops.workloads import values
from fuzzops.workloads.reading import Entry, banned

# The most elements of an input at each step. A call that is near the next step takes it at once.
_STEPS, _NEAR = (2**16, 2**20, 2**22), 4
_BYTES_PER_ELEMENT = 400
_SECONDS_PER_ELEMENT, _GROWTH = 2e-6, 1.2
_SHOWN = 8
_ACCEPTED = Verdict("inconclusive", reason="the catalogue takes the call for invalid, and the target runs it")


class _Turn(NamedTuple):
    """Ordered by the time that it should take, which is 0 for a call's first."""

    seconds: float
    number: int
    most: int
    live_targets: tuple[LiveTarget, ...] | None = None
    is_widened: bool = False


def _next_size(largest: int, reached: int) -> int:
    """0 if there is none."""
    if largest <= MAX_ELEMENTS:
        step = next((step for step in _STEPS[:-1] if reached < step), largest)
        return 0 if reached >= largest else largest if largest <= _NEAR * step else step
    return next((step for step in _STEPS if reached < step), 0)


def _some(array: dtypes.Array, dtype: str) -> str:
    return str(shortest(array.flat[:_SHOWN], dtype))[:-1] + ", ..." * (array.size > _SHOWN) + "]"


def _shown(result: Result, pairs: Sequence[differences.Pair]) -> Iterator[tuple[str, str]]:
    for name, given in result.case.tensors.items():
        yield name, _some(given.values, given.dtype)
    for label, ball, tensor in pairs:
        yield label, _some(tensor.values, tensor.dtype)
        yield "expected", _some(ball.value, ball.dtype)


class WorkloadSource:
    def __init__(
        self, settings: Settings, executor: Executor, tell: Callable[[Checked], None], jobs: int
    ) -> None:
        self._settings, self._executor, self._tell, self._jobs = settings, executor, tell, jobs
        self._entries = settings.workload
        self._turns = [_Turn(0, n, _next_size(e.plan.largest, 0)) for n, e in enumerate(self._entries)]

    def __bool__(self) -> bool:
        return bool(self._turns)

    @property
    def has_reached_all(self) -> bool:
        return not self._turns or self._turns[0].live_targets is not None

    @property
    def next_op(self) -> str:
        return self._entries[self._turns[0].number].plan.op

    def _tell_all(self, entry: Entry, live_targets: Sequence[LiveTarget], status: str, reason: str) -> None:
        for live_target in live_targets:
            self._tell(Checked(entry.place, entry.api, live_target.target, status, reason))

    def _judged(self, entry: Entry, result: Result) -> Result:
        if result.verdict.failure and isinstance(result.failure.cause, Fault):
            # Earlier calls may have left the worker short of memory, or damaged.
            with suppress(Interrupted):
                result = self._executor.examine(result.case, result.target, fresh=True)
        cause = result.verdict.failure and result.failure.cause
        if isinstance(cause, Mismatch) and cause.aspect == "accepted":
            # The call was traced, so more likely Paddle allows it than that it fails to check.
            return replace(result, verdict=_ACCEPTED)
        return differences.with_tolerance(result, entry.atol)

    def _checked(self, entry: Entry, result: Result, scaled: str) -> Checked:
        verdict, outcome = result.verdict, result.outcome
        pairs = list(differences.pairs(result, self._executor))
        invalid = self._executor.expectation(result).broken
        return Checked(
            entry.place,
            entry.api,
            result.target,
            verdict.status,
            verdict.failure.symptom
            if verdict.failure
            else verdict.reason or (invalid and f"rejected: {invalid}"),
            scaled,
            tuple(output.shape for output in outcome.outputs),
            differences.largest(pairs),
            bool(outcome.gradients),
            tuple(_shown(result, pairs)) if self._settings.shows_values else (),
        )

    def _run(self, turn: _Turn, live_targets: Sequence[LiveTarget], style: int) -> tuple[int, list[Result]]:
        """Returns the size that was reached too. What was decided at a smaller size is not taken back."""
        entry, settings = self._entries[turn.number], self._settings
        rng = np.random.default_rng([settings.seed, entry.place.line, style])
        asked = entry.plan.widened() if turn.is_widened else entry.plan
        plan, case = workload_cases.fit(asked, turn.most, self._executor, rng, bool(settings.backward), style)
        scaled, batches = "" if plan is asked else str(plan), {}
        for live_target in live_targets:
            own, gap = workload_cases.suited(case, live_target)
            batches[live_target.target] = [] if gap else [own]
            self._tell_all(entry, [live_target] * bool(gap and turn.live_targets is None), "unsupported", gap)
        firsts = self._executor.examine_all(batches)
        results = [self._judged(entry, first) for first in firsts]
        for judged in results:
            if turn.live_targets is None or judged.verdict.status in DECIDED:
                checked = self._checked(entry, judged, scaled)
                if turn.is_widened:
                    checked = replace(
                        checked, status="unsupported", reason=NO_KERNEL.reason, in_float32=checked.status
                    )
                self._tell(checked)
        # A fault that a new worker does not have is not this call's, but it is a failure still.
        unrepeated = [
            first
            for first, result in zip(firsts, results, strict=True)
            if first.outcome.fault and first.verdict.failure and not result.outcome.fault
        ]
        return plan.largest, results + unrepeated

    def _attempts(self, turn: _Turn, live_targets: Sequence[LiveTarget]) -> tuple[int, list[Result]]:
        """Where no bound decides, other values are tried."""
        size, results = 0, list[Result]()
        for style in range(values.STYLES if turn.live_targets is None else 1):
            try:
                with self._executor.remembering():
                    size, more = self._run(turn, live_targets, style)
            except (Invalid, MemoryError, Interrupted):
                # The verdicts on the earlier values stand.
                if not results:
                    raise
                break
            results += more
            left = {
                result.target
                for result in more
                if result.verdict.status == "inconclusive" and not result.verdict.reason
            }
            if not (
                live_targets := [live_target for live_target in live_targets if live_target.target in left]
            ):
                break
        return size, results

    def _allowed(self, entry: Entry, live_targets: Sequence[LiveTarget]) -> list[LiveTarget]:
        reasons = [banned(self._settings.bans, entry, live_target.target) for live_target in live_targets]
        for live_target, reason in zip(live_targets, reasons, strict=True):
            self._tell_all(entry, [live_target] * bool(reason), "disabled", reason)
        return [live_target for live_target, reason in zip(live_targets, reasons, strict=True) if not reason]

    def step(self, subjects: Sequence[LiveTarget], seconds_left: float) -> list[Result]:
        turn, began = heapq.heappop(self._turns), time.monotonic()
        entry, is_first = self._entries[turn.number], turn.live_targets is None
        live_targets = self._allowed(entry, subjects) if turn.live_targets is None else turn.live_targets
        has_room = turn.most * _BYTES_PER_ELEMENT * self._jobs < (rlimits.room() or np.inf)
        if not live_targets or not (is_first or (has_room and turn.seconds < seconds_left)):
            return []
        try:
            size, results = self._attempts(turn, live_targets)
        except (Invalid, MemoryError) as error:
            is_large = isinstance(error, (MemoryError, TooLarge))
            status = "too large" if is_large else "outside the catalogue"
            self._tell_all(entry, live_targets if is_first else (), status, str(error))
            size, results = 0, []
            growing = tuple(live_targets) if is_large and is_first else ()
        else:
            passed = {result.target for result in results if result.verdict.status == "passed"}
            growing = tuple(
                live_target
                for live_target in live_targets
                if live_target.target in passed and not turn.is_widened
            )
            lacking = {result.target for result in results if result.verdict == NO_KERNEL}
            if is_first and lacking and entry.plan.widened() != entry.plan:
                own = tuple(live_target for live_target in live_targets if live_target.target in lacking)
                heapq.heappush(
                    self._turns, _Turn(_SECONDS_PER_ELEMENT / 2, turn.number, turn.most, own, True)
                )
        if growing and (most := _next_size(entry.plan.largest, turn.most)):
            spent = (time.monotonic() - began) * (most / size) ** _GROWTH if size else 0
            seconds = spent if spent and self._settings.max_cases is None else most * _SECONDS_PER_ELEMENT
            heapq.heappush(self._turns, _Turn(seconds, turn.number, most, growing))
        return results
