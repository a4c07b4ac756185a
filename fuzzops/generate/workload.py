"""Checks a job's share of a workload's calls as they are written.

Every call is first checked small, so that each soon has a verdict. Then they grow, the cheapest first.
"""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fuzzops.checks.plain import NO_KERNEL
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED, INCONCLUSIVE, Mismatch, Verdict
from fuzzops.core import dtypes
from fuzzops.core.literals import shortest
from fuzzops.core.op import Invalid, TooLarge
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.core.tensor import MAX_ELEMENTS
from fuzzops.engine.events import Checked
from fuzzops.engine.settings import Settings
from fuzzops.execute import differences
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.generate.call_check import Attempt, CallCheck, disabled_on
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source
from fuzzops.worker import rlimits
from fuzzops.workloads.reading import Entry

# The most elements of an input at each step: for a quick verdict, for threads, and near the limit.
_STEPS = (2**16, 2**20, 2**22)
# A call that is at most so many times a step's size skips that step.
_NEAR = 4
# The memory that a reference needs, with its bounds and gradients, for each element of the largest input.
_BYTES_PER_ELEMENT = 400
# The guess at a check's time where no clock is read, or no smaller size has run.
_SECONDS_PER_ELEMENT = 2e-6
# The time grows a little faster than the elements, as they leave the caches.
_GROWTH_EXPONENT = 1.2
# A check in float32 is still the call's first verdict, so it comes before any check at a larger size.
_WIDENED_SECONDS = _SECONDS_PER_ELEMENT / 2
# The values of a tensor that fit on a line.
_SHOWN = 8
_ACCEPTED = Verdict("inconclusive", reason="the catalogue takes the call for invalid, and the target runs it")


class _Task(NamedTuple):
    """To check one call at one size. Ordered by the time that it should take: 0 for a call's first."""

    seconds: float
    number: int
    most_elements: int
    live_targets: tuple[LiveTarget, ...] | None = None
    """None for a call's first, which is for all."""
    is_widened: bool = False
    """Whether float32 stands in for a half type that has no kernel."""

    @property
    def is_first(self) -> bool:
        return self.live_targets is None


@dataclass
class _Progress:
    """Of the task that is under way. Each attempt at it is a batch."""

    task: _Task
    entry: Entry
    live_targets: Sequence[LiveTarget] = ()
    check: CallCheck | None = None
    attempt: Attempt | None = None
    results: list[Result] = field(default_factory=list)
    seconds: float = 0.0
    is_too_large: bool = False


def _next_size(largest: int, reached: int) -> int:
    """0 if there is none."""
    if largest <= MAX_ELEMENTS:
        step = next((step for step in _STEPS[:-1] if reached < step), largest)
        return 0 if reached >= largest else largest if largest <= _NEAR * step else step
    return next((step for step in _STEPS if reached < step), 0)


def _some(array: dtypes.Array, dtype: str) -> str:
    listed = str(shortest(array.flat[:_SHOWN], dtype))
    return f"{listed[:-1]}, ...]" if array.size > _SHOWN else listed


def _shown(result: Result, pairs: Sequence[differences.Pair]) -> Iterator[tuple[str, str]]:
    for name, given in result.case.tensors.items():
        yield name, _some(given.values, given.dtype)
    for label, ball, tensor in pairs:
        yield label, _some(tensor.values, tensor.dtype)
        yield "expected", _some(ball.value, ball.dtype)


class WorkloadSource(Source):
    """What becomes of each call on each target is told as a `Checked`."""

    runs_every_case = True

    def __init__(
        self, settings: Settings, executor: Executor, tell: Callable[[Checked], None], jobs: int
    ) -> None:
        self._settings, self._executor, self._tell, self._jobs = settings, executor, tell, jobs
        self.live_targets: list[LiveTarget] = []
        self._tasks = [
            _Task(0, number, _next_size(entry.plan.largest, 0))
            for number, entry in enumerate(settings.workload)
        ]
        self._progress: _Progress | None = None

    @property
    def has_work(self) -> bool:
        return bool(self._progress or self._tasks)

    @property
    def has_reached_all(self) -> bool:
        upcoming = [self._progress.task] if self._progress else self._tasks[:1]
        return not any(task.is_first for task in upcoming)

    @property
    def _current(self) -> _Progress:
        assert self._progress
        return self._progress

    def _tell_unchecked(self, status: str, reasons: Mapping[Target, str]) -> None:
        """What was decided at a smaller size is not taken back."""
        entry = self._current.entry
        if self._current.task.is_first:
            for target, reason in reasons.items():
                self._tell(Checked(entry.place, entry.api, target, status, reason))

    def next_batch(self, allowance: Allowance) -> Batch:
        if not self._progress:
            task = heapq.heappop(self._tasks)
            self._progress = _Progress(task, self._settings.workload[task.number])
        return Batch(self._progress.entry.plan.op, (), Recurrence.NEVER)

    def _begin(self, progress: _Progress, seconds_left: float) -> CallCheck | None:
        """Calls grow to their full size only while that leaves time to shrink what they find."""
        task, entry, settings = progress.task, progress.entry, self._settings
        disabled = disabled_on(settings.bans, entry, self.live_targets)
        self._tell_unchecked("disabled", disabled)
        progress.live_targets = task.live_targets or [
            live_target for live_target in self.live_targets if live_target.target not in disabled
        ]
        has_room = task.most_elements * _BYTES_PER_ELEMENT * self._jobs < (rlimits.room() or np.inf)
        if not (progress.live_targets and (task.is_first or (has_room and task.seconds < seconds_left))):
            return None
        plan, seed = (
            entry.plan.widened() if task.is_widened else entry.plan,
            (settings.seed, entry.place.line),
        )
        return CallCheck(
            plan, progress.live_targets, self._executor, bool(settings.backward), task.most_elements, seed
        )

    def fill(self, batch: Batch, allowance: Allowance) -> None:
        progress = self._current
        progress.check = progress.check or self._begin(progress, allowance.seconds)
        if progress.check:
            progress.attempt = progress.check.next_attempt()
            self._tell_unchecked("unsupported", progress.attempt.gaps)
            batch.live_targets = progress.live_targets
            batch.runs = [(case, target) for target, case in progress.attempt.runs.items()]

    @contextmanager
    def around_batch(self) -> Iterator[None]:
        """One run of the reference serves to make the case, to judge it and to tell the differences."""
        progress = self._current
        try:
            with self._executor.remembering():
                yield
        except (Invalid, MemoryError) as error:
            # The verdicts on the earlier values stand.
            if not progress.results:
                progress.is_too_large = isinstance(error, (MemoryError, TooLarge))
                status = "too large" if progress.is_too_large else "outside the catalogue"
                self._tell_unchecked(
                    status, {live_target.target: str(error) for live_target in progress.live_targets}
                )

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

    def review(self, batch: Batch, results: list[Result]) -> list[Result]:
        progress = self._current
        if not (progress.check and progress.attempt):
            return results
        task, entry = progress.task, progress.entry
        judged = [self._judged(entry, result) for result in results]
        for result in judged:
            if task.is_first or result.verdict.status in DECIDED:
                checked = self._checked(entry, result, progress.attempt.scaled)
                if task.is_widened:
                    checked = replace(
                        checked, status="unsupported", reason=NO_KERNEL.reason, in_float32=checked.status
                    )
                self._tell(checked)
        if task.is_first:
            progress.check.retry_on({result.target for result in judged if result.verdict == INCONCLUSIVE})
        # A fault that a new worker does not have is not this call's, but it is a failure still.
        unrepeated = [
            first
            for first, second in zip(results, judged, strict=True)
            if first.outcome.fault and first.verdict.failure and not second.outcome.fault
        ]
        return judged + unrepeated

    def _widen(self, progress: _Progress) -> None:
        """Where a half type has no kernel, the call is checked in float32."""
        task, plan = progress.task, progress.entry.plan
        lacking = {result.target for result in progress.results if result.verdict == NO_KERNEL}
        if task.is_first and lacking and plan.widened() != plan:
            own = tuple(live_target for live_target in progress.live_targets if live_target.target in lacking)
            heapq.heappush(self._tasks, _Task(_WIDENED_SECONDS, task.number, task.most_elements, own, True))

    def _grow(self, progress: _Progress) -> None:
        """Where it has passed. A call that could not be scaled down so far may be at the next size."""
        task = progress.task
        passed = {result.target for result in progress.results if result.verdict.status == "passed"}
        growing = tuple(
            live_target
            for live_target in progress.live_targets
            if (task.is_first and progress.is_too_large)
            or (live_target.target in passed and not task.is_widened)
        )
        if not (growing and (most := _next_size(progress.entry.plan.largest, task.most_elements))):
            return
        size = progress.attempt.largest if progress.attempt and progress.results else 0
        if size and self._settings.is_timed:
            seconds = progress.seconds * (most / size) ** _GROWTH_EXPONENT
        else:
            seconds = most * _SECONDS_PER_ELEMENT
        heapq.heappush(self._tasks, _Task(seconds, task.number, most, growing))

    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        progress = self._current
        progress.results += results
        progress.seconds += cost.seconds
        if not progress.check or progress.check.is_over:
            self._progress = None
            self._widen(progress)
            self._grow(progress)
