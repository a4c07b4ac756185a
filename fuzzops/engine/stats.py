"""What a run has done: the counts that its jobs send, and the summary that reports are made from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fuzzops.adapters.mode import PASSES, pass_name
from fuzzops.checks import exempted
from fuzzops.checks.plain import NO_KERNEL
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED, PASSED
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.conformance import named_lengths
from fuzzops.core.dtypes import STORED
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import CONFIRMED, GRAPHS, UNCONFIRMED, UNEXAMINED, Identity
from fuzzops.core.inputs import Inputs
from fuzzops.core.probes import HUGE, is_invalid
from fuzzops.core.target import Target
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group
from fuzzops.corpus.harm import rank
from fuzzops.engine.events import Checked, EntryReplayed, InternalError, OpenFailures, Reported
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.scope import Scope
from fuzzops.generate.coverage import Records
from fuzzops.generate.source import Batch
from fuzzops.kernels.binding import NOT_IMPLEMENTED
from fuzzops.workloads.reading import Entry, Place, Workload

ACTIVITIES = ("cases", "replay", "triage")
GROUPING = "grouping"
"""A part of each of those."""
PLACES = ("finding", "known", "excused", UNCONFIRMED, UNEXAMINED)
"""Where a failed case can end."""


@dataclass
class Tally:
    """Counts of what was run. A job sends one for each batch, and the driver adds them up."""

    verdicts: Counter[tuple[Target, str, str]] = field(default_factory=Counter)
    """By target, op and status."""
    reasons: Counter[tuple[Target, str]] = field(default_factory=Counter)
    """Why cases were unsupported, or left out because the framework has no such call."""
    applied_exemptions: Counter[tuple[Target, str, str]] = field(default_factory=Counter)
    """By target, form and reason, the cases that have not failed under a leniency or a convention."""
    routes: Counter[tuple[Target, str, str]] = field(default_factory=Counter)
    """By target, fused op, and whether the kernel or the composition ran."""
    judged: set[tuple[Target, str, str]] = field(default_factory=set)
    """Each target, op and dtype of which a valid case, and not an empty one, has passed or failed."""
    refused: set[tuple[Target, str, str]] = field(default_factory=set)
    """The same for cases that were unsupported or left out."""
    gradients: Counter[Target] = field(default_factory=Counter)
    """The cases whose gradients were judged."""
    excused: Counter[Target] = field(default_factory=Counter)
    """The failures that are no worse than on the baseline."""
    measured: Counter[tuple[Target, str, str]] = field(default_factory=Counter)
    """By target, op and part of its reference, the cases in which that had no bound but measured noise."""
    lengths: set[tuple[Target, str, int]] = field(default_factory=set)
    """Each named axis of a kernel, with each length at which a case has passed or failed."""
    in_graphs: set[tuple[Target, str]] = field(default_factory=set)
    """The ops of the graphs that have passed or failed."""
    programs: Counter[tuple[Target, int]] = field(default_factory=Counter)
    """By their number of calls, the structures of which a fill has passed or failed."""
    applied: Counter[tuple[Target, str]] = field(default_factory=Counter)
    fired: Counter[tuple[Target, str]] = field(default_factory=Counter)
    """Of those structures, how many a pass was run on, and how many it changed."""
    sizes: Counter[tuple[Target, str]] = field(default_factory=Counter)
    """The cases that were judged of each of the large sizes."""
    shapes: set[int] = field(default_factory=set)
    elements: Counter[str] = field(default_factory=Counter)
    """For a benchmark: a hash of each combination of input shapes, and by op the elements of the inputs."""
    microseconds: Counter[str] = field(default_factory=Counter)
    """What the jobs spent on each of `ACTIVITIES`."""
    closed: Counter[Identity | None] = field(default_factory=Counter)
    """The failed cases by the entry that explains them. Those under None are excused."""
    open_failures: OpenFailures = field(default_factory=dict)
    """The others. The latest word counts."""

    def _note_dtype(self, among: set[tuple[Target, str, str]], target: Target, case: Case) -> None:
        if not is_invalid(case.probe):
            among.add(
                (target, GRAPHS if case.is_graph else case.op, catalogue.op_of(case).dtype_of(case.args))
            )

    def leave_out(self, target: Target, case: Case, reason: str) -> None:
        self.reasons[target, reason] += 1
        # A kernel's other reasons say nothing about the dtype.
        if not target.file or reason in (NO_KERNEL.reason, NOT_IMPLEMENTED):
            self._note_dtype(self.refused, target, case)

    def record_batch(self, batch: Batch, results: Sequence[Result]) -> None:
        self.record_all(results)
        for live_target in batch.live_targets:
            self._record_exemptions(live_target, results)
            if inputs := live_target.limits.inputs:
                self._record_lengths(live_target.target, inputs, results)
        if not (batch.size or batch.programs):
            return
        decided = [result for result in results if result.verdict.status in DECIDED]
        if batch.size:
            ran = (result for result in decided if batch.size != HUGE or result.outcome.other)
            self.sizes.update((result.target, batch.size) for result in ran)
        numbers = {case: number for number, fills in enumerate(batch.programs) for case in fills}
        for result in {numbers[result.case]: result for result in decided if result.case in numbers}.values():
            self.record_program(result)

    def _record_exemptions(self, live_target: LiveTarget, results: Iterable[Result]) -> None:
        target, adapter = live_target.target, live_target.adapter
        for result in results:
            if result.target == target:
                for form, reason in exempted.applied(result, adapter):
                    self.applied_exemptions[target, form, reason] += 1

    def _record_lengths(self, target: Target, inputs: Inputs, results: Iterable[Result]) -> None:
        decided = (
            r.case
            for r in results
            if r.target == target and r.verdict.status in DECIDED and not r.case.is_graph
        )
        for case in {id(case.calls): case for case in decided if not is_invalid(case.probe)}.values():
            self.lengths.update((target, *pair) for pair in named_lengths(inputs, case.args))

    def lengths_of(self, target: Target) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for name, length in sorted((name, length) for where, name, length in self.lengths if where == target):
            found.setdefault(name, []).append(length)
        return found

    def record_all(self, results: Iterable[Result]) -> None:
        """The fills of a structure that have passed alike are counted at once."""
        alike: dict[tuple[int, ...], list[Result]] = {}
        for result in results:
            case, outcome = result.case, result.outcome
            if result.verdict is PASSED and not (outcome.route or result.measured or is_invalid(case.probe)):
                alike.setdefault((id(result.target), id(case.calls), bool(outcome.gradients)), []).append(
                    result
                )
            else:
                self.record(result)
        for group in alike.values():
            self.record(group[0], len(group))

    def record(self, result: Result, times: int = 1) -> None:
        target, case, verdict = result.target, result.case, result.verdict
        self.verdicts[target, GRAPHS if case.is_graph else case.op, verdict.status] += times
        if verdict.status == "unsupported":
            self.leave_out(target, case, verdict.reason)
            return
        if result.outcome.route:
            self.routes[target, case.op, result.outcome.route] += 1
        self.measured.update((target, case.op, part) for part in result.measured)
        if verdict.status in DECIDED:
            if case.elements or not case.tensors:
                self._note_dtype(self.judged, target, case)
            self.gradients[target] += times if result.outcome.gradients else 0
            self.excused[target] += bool(verdict.reason) and not result.base_result

    def measure(self, cases: Iterable[Case]) -> None:
        for case in cases:
            self.shapes.add(hash(tuple(tensor.shape for tensor in case.tensors.values())))
            self.elements[case.op] += case.elements

    def record_program(self, result: Result) -> None:
        target, case = result.target, result.case
        self.programs[target, len(case.calls)] += 1
        self.in_graphs.update((target, call.op) for call in case.calls if case.is_graph)
        self.applied.update(
            (target, pass_name(compiler_pass)) for compiler_pass in case.compile_options.option(PASSES, ())
        )
        self.fired.update((target, name) for name in {*map(pass_name, result.outcome.fired)})

    def add(self, other: "Tally") -> None:
        for name, counts in vars(self).items():
            counts.update(getattr(other, name))

    def count(self, target: Target | None = None, *statuses: str) -> int:
        return sum(
            count
            for (where, _, status), count in self.verdicts.items()
            if target in (None, where) and (not statuses or status in statuses)
        )

    def dtypes(self, target: Target, op: str) -> tuple[list[str], list[str]]:
        """Those that were judged, and those of which every case was unsupported."""
        judged = [dtype for dtype in STORED if (target, op, dtype) in self.judged]
        return judged, [
            dtype for dtype in STORED if (target, op, dtype) in self.refused and dtype not in judged
        ]

    def ops(self, target: Target | None = None) -> set[str]:
        """The ops of which a case has passed or failed."""
        alone = {(where, op) for where, op, status in self.verdicts if status in DECIDED}
        return {op for where, op in alone | self.in_graphs if target in (None, where) and op != GRAPHS}


@dataclass
class Summary:
    """The state of a run, which is its result once it has ended."""

    seed: int
    budget: float | None
    ops: list[str]
    corpus: Path
    large: bool = False
    versions: dict[Target, str] = field(default_factory=dict)
    """Of the targets that are fuzzed."""
    baselines: dict[Target, str] = field(default_factory=dict)
    scopes: dict[Target, Scope] = field(default_factory=dict)
    hardware: dict[Target, str] = field(default_factory=dict)
    seconds: float = 0.0
    ready: float | None = None
    """Seconds from the start until every target was up."""
    first_case: float | None = None
    """Seconds from the start until the first batch was judged."""
    tally: Tally = field(default_factory=Tally)
    findings: dict[str, Reported] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    """Once it has ended: those of `findings`, each with all the members that the corpus has."""
    replayed: dict[str, EntryReplayed] = field(default_factory=dict)
    records: Records = field(default_factory=dict)
    """The boundary features that have been met, in this run or as the state says."""
    read: Workload = field(default_factory=Workload)
    """All that the workload's files hold."""
    workload: tuple[Entry, ...] = ()
    """The calls of those that the run is for."""
    checked: dict[tuple[Place, str, Target], Checked] = field(default_factory=dict)
    cases: Counter[str] = field(default_factory=Counter)
    """By id, the failed cases that each of `findings` accounts for."""
    errors: dict[tuple[str, str], InternalError] = field(default_factory=dict)
    interrupted: bool = False
    failure: str = ""
    """Why the run could not do its job."""

    @property
    def ledger(self) -> dict[str, int]:
        """The failed cases by where they have ended, as `PLACES`."""
        counts = Counter({"excused": self.tally.closed[None]})
        for name, reported in self.findings.items():
            confirmed = "known" if reported.status == "known" else "finding"
            evidence = reported.finding.evidence
            counts[confirmed if evidence == CONFIRMED else evidence] += self.cases[name]
        return {place: counts[place] for place in PLACES}

    @property
    def problem(self) -> str:
        """Why the run cannot be trusted. Empty if it can."""
        if self.failure or not self.errors:
            return self.failure
        first = next(iter(self.errors.values()))
        return f"{first.label}, in {first.op}: {first.cause}"

    def exit_status(self, least_severity: str) -> int:
        if self.problem:
            return FuzzopsError.exit_status
        return int(any(reported.fails(least_severity) for reported in self.findings.values()))

    @property
    def unreplayed(self) -> int:
        return sum(replayed.verdict.status == "late" for replayed in self.replayed.values())

    def passing(self, state: str) -> list[EntryReplayed]:
        """The findings in that state whose case passes now, and that the run has not met in another case."""
        return [
            replayed
            for name, replayed in sorted(self.replayed.items())
            if replayed.verdict.shows_fix and replayed.finding.state == state and name not in self.findings
        ]

    def calls(self) -> Iterator[tuple[Entry, list[Checked]]]:
        """Each of the workload's, with what became of it on each target."""
        for entry in self.workload:
            keys = [(entry.place, entry.api, target) for target in self.versions]
            yield entry, [self.checked.get(key) or Checked(*key, "not reached") for key in keys]

    def ranked(self) -> list[Reported]:
        """The findings: news first, and the most harmful first."""
        return sorted(
            self.findings.values(),
            key=lambda reported: (reported.status == "known", rank(Heading.of(reported.finding))),
        )
