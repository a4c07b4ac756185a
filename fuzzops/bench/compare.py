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
from fuzzops.core.case import MAX_ELEMENTS, Case
from fuzzops.core.op import Invalid
from fuzzops.execute import differences
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import workload_cases
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.shapes import all_cut
from fuzzops.worker import rlimits
from fuzzops.workloads import values
from fuzzops.workloads.plan import Plan
from fuzzops.workloads.reading import Ban, Entry, banned

# A slowdown must show in so many processes, since one may have drawn a bad layout of its memory.
_CONFIRMATIONS, _ATTEMPTS = 3, 6
_OVERHEAD_PACE = TimingBudget(0.03)
_TINY = 64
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
    if case.tensors and case.elements <= _TINY:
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

    def _cases(self, subject: Subject, backward: bool, style: int) -> tuple[Case, str]:
        """The case to check, and a notice if that is smaller than the call."""
        if isinstance(plan := subject.call, Case):
            return _plain(plan, backward), ""
        fit = workload_cases.fit(
            plan, MAX_ELEMENTS, self._executor, np.random.default_rng(style), backward, style
        )
        return _plain(fit.case, backward), "" if fit.plan is plan else str(fit.plan)

    def _checked(self, row: Row, case: Case) -> Row:
        entry, target = row.subject.entry, row.live_target.target
        if reason := entry and banned(self._rules.bans, entry, target):
            return replace(row, status="disabled", note=reason)
        own, gap = workload_cases.suited(case, row.live_target)
        if gap:
            return replace(row, status="unsupported", note=gap)
        (result, *_) = self._executor.examine_all({target: [own]})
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

    def _all_checked(self, rows: list[Row], subject: Subject, backward: bool) -> tuple[list[Row], Case, str]:
        """Where no bound decides, other values are tried."""
        first: tuple[Case, str] | None = None
        for style in range(values.STYLES if isinstance(subject.call, Plan) else 1):
            with self._executor.remembering():
                case, scaled = self._cases(subject, backward, style)
                if probes.is_invalid(case.probe):
                    raise Invalid(self._executor.expected(case, {}).broken)
                first = first or (case, scaled)
                if backward and not case.upstream:
                    return [], *first
                rows = [self._checked(row, case) if row.status == "inconclusive" else row for row in rows]
            if all(row.status != "inconclusive" for row in rows):
                break
        assert first
        return rows, *first

    def _in_full(self, plan: Plan, checked: Case) -> Case | None:
        """A call past the reference's limit. A program cannot be written for it without the reference."""
        size = sum(tensor.size * dtypes.CARRIER[tensor.dtype].itemsize for tensor in plan.blanks.values())
        has_room = size * _COPIES * len(self._runners) < rlimits.room()
        if not has_room or any(runner.live_target.adapter.mode for runner in self._runners):
            return None
        tracked = workload_cases.differentiable(plan.op) if checked.upstream else ()
        return _plain(values.filled(plan, np.random.default_rng(0), tracked), bool(tracked))

    def _standard(self, row: Row, rows: Sequence[Row]) -> Timing | None:
        if self._rules.saved is not None:
            return self._rules.saved.get(row.key)
        return rows[0].timing

    def _is_held(self, row: Row, rows: Sequence[Row]) -> bool:
        return self._rules.saved is not None or (rows[0].live_target.is_baseline and row is not rows[0])

    def _compared(self, row: Row, rows: Sequence[Row]) -> Row:
        if not (row.timing and (old := self._standard(row, rows))):
            return row
        is_saved = self._rules.saved is not None
        slower = is_slower(row.timing, old, self._rules.tolerance, is_saved)
        return replace(row, ratio=row.timing.median / old.median, is_slower=slower)

    def _timed(
        self, rows: list[Row], runners: Sequence[Runner], case: Case, timing_budget: TimingBudget
    ) -> list[Row]:
        places = [place for place, row in enumerate(rows) if row.status in TIMED]
        entrants = [
            (runners[place], workload_cases.suited(case, rows[place].live_target)[0]) for place in places
        ]
        rows = list(rows)
        for place, timing in zip(places, timed(entrants, timing_budget), strict=True):
            if isinstance(timing, Untimed):
                rows[place] = replace(rows[place], status="not timed", note=str(timing), timing=None)
            else:
                rows[place] = replace(rows[place], timing=timing)
        return [self._compared(row, rows) for row in rows]

    def _confirmed(
        self, rows: list[Row], runners: Sequence[Runner], case: Case, timing_budget: TimingBudget
    ) -> list[Row]:
        """A timing within the tolerance acquits. One past it that is too noisy to tell is not counted."""
        counts, suspects = Counter[int](), set(range(len(rows)))
        for _ in range(_ATTEMPTS):
            rows = self._timed(rows, runners, case, timing_budget)
            counts.update(place for place, row in enumerate(rows) if row.is_slower)
            limit = 1 + self._rules.tolerance
            suspects &= {
                n for n, row in enumerate(rows) if self._is_held(row, rows) and (row.ratio or 0) > limit
            }
            if all(counts[place] >= _CONFIRMATIONS for place in suspects):
                break
            for runner in runners:
                runner.close()
        return [
            replace(e, is_slower=n in suspects and counts[n] >= _CONFIRMATIONS) for n, e in enumerate(rows)
        ]

    def _with_overhead(self, row: Row, runner: Runner, tiny: Case | None) -> Row:
        """Off a GPU nothing is queued, so the host's part is taken from a call with no work in it."""
        if not (row.timing and tiny) or row.timing.host is not None:
            return row
        own, gap = workload_cases.suited(tiny, row.live_target)
        (small,) = [None] if gap else timed([(runner, own)], _OVERHEAD_PACE)
        host = min(small.median, row.timing.median) if isinstance(small, Timing) else None
        return replace(row, timing=row.timing._replace(host=host))

    def _rows(self, subject: Subject, runners: Sequence[Runner], backward: bool) -> list[Row]:
        rows = [Row(subject, runner.live_target, backward, "inconclusive") for runner in runners]
        try:
            rows, checked, scaled = self._all_checked(rows, subject, backward)
        except (Invalid, MemoryError) as error:
            return [replace(row, status="not valid", note=str(error)) for row in rows if not backward]
        if not any(row.status in TIMED for row in rows):
            return rows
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
