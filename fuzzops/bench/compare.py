"""`fuzzops bench`: checks each call on each target, times it where it is right, and looks for slowdowns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fuzzops.bench.timing import Runner, Timing, TimingBudget, Untimed, is_slower, timed
from fuzzops.checks import variants
from fuzzops.checks.registry import check_of
from fuzzops.core import dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.op import Invalid
from fuzzops.execute import differences
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import workload_cases
from fuzzops.generate.call_check import Attempt, CallCheck, disabled_on
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.shapes import all_cut
from fuzzops.worker import rlimits
from fuzzops.workloads import values
from fuzzops.workloads.plan import Plan
from fuzzops.workloads.reading import Ban, Entry

# A slowdown must show in so many processes of at most so many, since one may have a bad layout of its memory.
_CONFIRMATIONS, _MOST_PROCESSES = 3, 6
# A call with no work in it takes microseconds, so this is time for thousands.
_OVERHEAD_BUDGET = TimingBudget(0.03)
# Computing so many elements takes far less time than making the call.
_TINY_ELEMENTS = 64
# An input is held here and in each worker, beside a result and a gradient.
_COPIES = 5
TIMED = ("passed", "inexact", "inconclusive")


class Subject(NamedTuple):
    name: str
    """What a saved timing is found by."""
    call: Plan | Case
    entry: Entry | None = None


class Saved(NamedTuple):
    name: str
    target: str
    backward: bool


@dataclass(frozen=True)
class Row:
    subject: Subject
    live_target: LiveTarget
    backward: bool
    status: str
    """One of `TIMED`; or "wrong", "unsupported", "disabled", "not valid" or "not timed"."""
    note: str = ""
    outputs: int = 0
    difference: float | None = None
    timing: Timing | None = None
    ratio: float | None = None
    """To the saved timing, the baseline or else the first target."""
    is_slower: bool = False

    @property
    def key(self) -> Saved:
        return Saved(self.subject.name, str(self.live_target.target), self.backward)


@dataclass(frozen=True)
class Rules:
    timing_budget: TimingBudget
    tolerance: float
    directions: tuple[bool, ...]
    """Whether with backward."""
    saved: Mapping[Saved, Timing] | None = None
    bans: Sequence[Ban] = ()


def _plain(case: Case, backward: bool) -> Case:
    """Of the probes only another spelling of the call can be timed."""
    is_spelling = check_of(case.probe) is variants.CHECK and case.probe not in (
        probes.IN_PLACE,
        probes.HUGE,
    )
    kept = (is_spelling and not case.probe.startswith(probes.OUT)) or probes.is_invalid(case.probe)
    return replace(case if backward else case.forward_only(), probe=case.probe if kept else "", guard="")


def _tiny(case: Case) -> Case | None:
    """The same call with next to nothing to compute."""
    if case.tensors and case.elements <= _TINY_ELEMENTS:
        return case
    return next(
        (candidate for candidate in all_cut(case) if is_well_typed(candidate) and is_valid(candidate)), None
    )


class Benchmark:
    def __init__(self, live_targets: Sequence[LiveTarget], rules: Rules) -> None:
        """A baseline comes first among `live_targets`. It may be a target too."""
        self._rules = rules
        self._runners = [Runner(live_target) for live_target in live_targets]
        self._executor = Executor(
            [replace(live_target, is_baseline=False) for live_target in live_targets], ("forward", "gradient")
        )

    def _checked(self, row: Row, attempt: Attempt) -> Row:
        entry, target = row.subject.entry, row.live_target.target
        if target in attempt.gaps:
            return replace(row, status="unsupported", note=attempt.gaps[target])
        (result, *_) = self._executor.examine_all({target: [attempt.runs[target]]})
        result = differences.with_tolerance(result.base_result or result, entry and entry.atol)
        status, note = str(result.verdict.status), result.verdict.reason
        if failure := result.verdict.failure:
            status, note = "inexact" if result.is_inexact else "wrong", f"it {failure.symptom}"
        elif status == "unsupported" or (row.backward and not result.outcome.gradients):
            status, note = "unsupported", note or "no backward"
        elif result.outcome.fault:
            status, note = "not timed", "it raises"
        difference = differences.largest(differences.pairs(result, self._executor))
        return replace(
            row, status=status, note=note, outputs=len(result.outcome.outputs), difference=difference
        )

    def _all_checked(self, rows: list[Row], subject: Subject, backward: bool) -> tuple[list[Row], Attempt]:
        """Returns the first attempt too, whose values are the ones to time."""
        live_targets = [row.live_target for row in rows]
        disabled = disabled_on(self._rules.bans, subject.entry, live_targets)
        rows = [
            replace(row, status="disabled", note=reason)
            if (reason := disabled.get(row.live_target.target))
            else row
            for row in rows
        ]
        check, attempts = CallCheck(subject.call, live_targets, self._executor, backward), list[Attempt]()
        while not check.is_over:
            with self._executor.remembering():
                attempts.append(attempt := check.next_attempt(lambda case: _plain(case, backward)))
                if attempt.case.probe.startswith(probes.INVALID):
                    raise Invalid(self._executor.expected(attempt.case, {}).broken)
                if backward and not attempt.case.upstream:
                    return [], attempts[0]
                rows = [self._checked(row, attempt) if row.status == "inconclusive" else row for row in rows]
            check.retry_on({row.live_target.target for row in rows if row.status == "inconclusive"})
        return rows, attempts[0]

    def _in_full(self, plan: Plan, checked: Case) -> Case | None:
        """A call past the reference's limit. A program cannot be written for it without the reference."""
        size = sum(
            tensor.size * dtypes.NUMPY_DTYPES[tensor.dtype].itemsize for tensor in plan.blanks.values()
        )
        has_room = size * _COPIES * len(self._runners) < rlimits.room()
        if not has_room or any(runner.live_target.adapter.mode for runner in self._runners):
            return None
        tracked = workload_cases.differentiable(plan.op) if checked.upstream else ()
        return _plain(values.filled(plan, np.random.default_rng(0), tracked), bool(tracked))

    def _compared_with(self, row: Row, rows: Sequence[Row]) -> Timing | None:
        if self._rules.saved is not None:
            return self._rules.saved.get(row.key)
        return rows[0].timing

    def _may_regress(self, row: Row, rows: Sequence[Row]) -> bool:
        """Only against a saved timing or a baseline. That another target is faster is no slowdown."""
        return self._rules.saved is not None or (rows[0].live_target.is_baseline and row is not rows[0])

    def _compared(self, row: Row, rows: Sequence[Row]) -> Row:
        if not (row.timing and (old := self._compared_with(row, rows))):
            return row
        is_saved = self._rules.saved is not None
        slower = is_slower(row.timing, old, self._rules.tolerance, is_saved)
        return replace(row, ratio=row.timing.median / old.median, is_slower=slower)

    def _timed(
        self, rows: list[Row], runners: Sequence[Runner], case: Case, timing_budget: TimingBudget
    ) -> list[Row]:
        places = [place for place, row in enumerate(rows) if row.status in TIMED]
        calls = [
            (runners[place], workload_cases.suited(case, rows[place].live_target)[0]) for place in places
        ]
        rows = list(rows)
        for place, timing in zip(places, timed(calls, timing_budget), strict=True):
            if isinstance(timing, Untimed):
                rows[place] = replace(rows[place], status="not timed", note=str(timing), timing=None)
            else:
                rows[place] = replace(rows[place], timing=timing)
        return [self._compared(row, rows) for row in rows]

    def _confirmed(
        self, rows: list[Row], runners: Sequence[Runner], case: Case, timing_budget: TimingBudget
    ) -> list[Row]:
        """One timing within the tolerance clears a row. One past it, but too noisy, is not counted."""
        counts, suspects = Counter[int](), set(range(len(rows)))
        for _ in range(_MOST_PROCESSES):
            rows = self._timed(rows, runners, case, timing_budget)
            counts.update(place for place, row in enumerate(rows) if row.is_slower)
            limit = 1 + self._rules.tolerance
            suspects &= {
                place
                for place, row in enumerate(rows)
                if self._may_regress(row, rows) and (row.ratio or 0) > limit
            }
            if all(counts[place] >= _CONFIRMATIONS for place in suspects):
                break
            for runner in runners:
                runner.close()
        return [
            replace(row, is_slower=place in suspects and counts[place] >= _CONFIRMATIONS)
            for place, row in enumerate(rows)
        ]

    def _with_overhead(self, row: Row, runner: Runner, tiny: Case | None) -> Row:
        """Off a GPU nothing is queued, so the host's part is taken from a call with no work in it."""
        if not (row.timing and tiny) or row.timing.host is not None:
            return row
        own, gap = workload_cases.suited(tiny, row.live_target)
        (small,) = [None] if gap else timed([(runner, own)], _OVERHEAD_BUDGET)
        host = min(small.median, row.timing.median) if isinstance(small, Timing) else None
        return replace(row, timing=row.timing._replace(host=host))

    def _rows(self, subject: Subject, runners: Sequence[Runner], backward: bool) -> list[Row]:
        rows = [Row(subject, runner.live_target, backward, "inconclusive") for runner in runners]
        try:
            rows, first = self._all_checked(rows, subject, backward)
        except (Invalid, MemoryError) as error:
            return [replace(row, status="not valid", note=str(error)) for row in rows if not backward]
        if not any(row.status in TIMED for row in rows):
            return rows
        checked, scaled = first.case, first.scaled
        case, timing_budget = checked, self._rules.timing_budget
        if scaled and isinstance(subject.call, Plan):
            case = self._in_full(subject.call, checked) or checked
            notice = f"{'checked and timed' if case is checked else 'checked'} as {scaled}"
            rows = [replace(row, note=", ".join(filter(None, (row.note, notice)))) for row in rows]
            if case is checked:
                # It must not be compared with a saved timing of the full size.
                rows = [replace(row, subject=subject._replace(name=scaled)) for row in rows]
        if subject.entry and not timing_budget.calls:
            timing_budget = timing_budget._replace(calls=subject.entry.repeat)
        rows = self._confirmed(rows, runners, case, timing_budget)
        tiny = _tiny(checked)
        return [self._with_overhead(*pair, tiny) for pair in zip(rows, runners, strict=True)]

    def rows(self, subject: Subject) -> Iterator[Row]:
        """A user's kernel takes part only in the calls of its op."""
        op = subject.call.op
        runners = [
            runner
            for runner in self._runners
            if not runner.live_target.kernel or runner.live_target.kernel.op == op
        ]
        for backward in self._rules.directions if runners else ():
            yield from self._rows(subject, runners, backward)

    def close(self) -> None:
        self._executor.close()
        for runner in self._runners:
            runner.close()
