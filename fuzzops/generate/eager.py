"""Chooses the next op for the eager targets of a job, and makes its cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator as Rng

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.finding import Finding
from fuzzops.core.limits import Limits
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import large, probing
from fuzzops.generate.cases import Generator
from fuzzops.generate.coverage import Records
from fuzzops.generate.crossover import Crossover
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.guide import Guide, Notes
from fuzzops.generate.schedule import Schedule

# A target may have a kernel for only one dtype in ten.
_STRUCTURES_TO_REACH = 48


@dataclass
class Batch:
    """One op's turn."""

    op: str
    live_targets: Sequence[LiveTarget]
    runs: list[tuple[Case, Target]] = field(default_factory=list)
    left_out: list[tuple[Target, Case, str]] = field(default_factory=list)
    """What a target cannot run, or has refused the like of, with the reason."""
    gaps: dict[Target, list[tuple[Case, str]]] = field(default_factory=dict)
    """Of those, the ones that it cannot run."""
    notes: Notes = field(default_factory=dict)
    seconds: float = 0.0
    """What it took to make."""

    def by_target(self, admits: Callable[[Case, Target], bool]) -> dict[Target, list[Case]]:
        cases: dict[Target, list[Case]] = {live_target.target: [] for live_target in self.live_targets}
        for case, target in self.runs:
            if admits(case, target):
                cases[target].append(case)
        return cases


class EagerSource:
    structures_per_batch = 6

    def __init__(self, settings: Settings, rng: Rng, records: Records) -> None:
        self._settings, self._rng, self._records = settings, rng, records
        self.schedule, self._crossover = Schedule(), Crossover(rng.spawn(1)[0])
        self._streams = {op: rng.spawn(1)[0] for op in rng.permutation(settings.ops).tolist()}
        self._generators: dict[str, dict[Limits, Generator]] = {}
        self._guides: dict[str, Guide] = {}
        self._live_targets: list[LiveTarget] = []
        self.first_pass = FirstPass(_STRUCTURES_TO_REACH // self.structures_per_batch)

    @property
    def targets(self) -> int:
        return len(self._live_targets)

    @property
    def ops(self) -> int:
        return len(self._generators)

    def add(self, live_target: LiveTarget) -> None:
        settings = self._settings
        self._live_targets.append(live_target)
        for op, rng in self._streams.items():
            if op not in live_target.adapter.spellings:
                continue
            generators = self._generators.setdefault(op, {})
            if live_target.limits not in generators:
                given = catalogue.ops()[op], settings.dtypes, rng, settings.backward, live_target.limits
                generators[live_target.limits] = Generator(*given)
            record = self._records.get((str(live_target.target.kind), op))
            self._guides.setdefault(op, self._new_guide(rng)).add(
                live_target.target, live_target.version, record
            )
        # What earlier runs had no time for comes first.
        ops = sorted((op for op in self._streams if op in self._guides), key=self._experience)
        self.schedule.restart(ops)
        self.first_pass.add(live_target.target, (op for op in ops if op in live_target.adapter.spellings))

    def _new_guide(self, rng: Rng) -> Guide:
        return Guide(rng)

    def _experience(self, op: str) -> int:
        return min(coverage.structures for coverage in self._guides[op].coverages.values()).bit_length()

    def learn(self, finding: Finding, is_new: bool) -> None:
        self._crossover.learn(finding)
        if is_new:
            self.schedule.warm(finding.op)

    def records(self) -> Records:
        return {
            (str(kind), op): coverage.record()
            for op, guide in self._guides.items()
            for kind, coverage in guide.coverages.items()
            # A user's kernel changes without a new version.
            if coverage.structures and not kind.file
        }

    def next_op(self, running: str = "") -> str:
        """`running` is the op whose batch has not ended yet."""
        return self.first_pass.next([running]) or self.schedule.next(running)

    def live_targets(self, op: str) -> list[LiveTarget]:
        """Those that take part in the op's next batch. Another try to reach it is for those in need."""
        able = [live_target for live_target in self._live_targets if op in live_target.adapter.spellings]
        missing, is_retry = self.first_pass.missing(op), self.first_pass.turns(op) > 0
        return [
            live_target
            for live_target in able
            if live_target.target in missing
            or (not is_retry and self.schedule.seats(live_target.target, op, self.targets))
        ] or able

    def _generator(self, op: str, live_targets: Sequence[LiveTarget]) -> Generator:
        """Targets with different limits take turns to have the cases made for them."""
        generators = self._generators[op]
        limits = next(
            generator
            for generator in generators
            if any(live_target.limits == generator for live_target in live_targets)
        )
        generators[limits] = generator = generators.pop(limits)
        return generator

    def _drawn(
        self, generator: Generator, live_targets: Sequence[LiveTarget], guide: Guide | None
    ) -> list[Case]:
        return generator.cases(self.structures_per_batch, len(live_targets), guide=guide)

    def _probed(
        self, cases: Sequence[Case], live_targets: Sequence[LiveTarget], guide: Guide | None
    ) -> list[Case]:
        adapters = [live_target.adapter for live_target in live_targets]
        return probing.with_probes(cases, self._settings.checks, adapters, self._rng, guide)

    def _donors(self, cases: Sequence[Case]) -> Sequence[Case]:
        """Those that findings may be crossed with."""
        return cases

    def cases(self, op: str, live_targets: Sequence[LiveTarget]) -> list[Case]:
        settings, adapters = self._settings, [live_target.adapter for live_target in live_targets]
        generator, guide = self._generator(op, live_targets), self._guides[op] if settings.guided else None
        generator.guard_share = probing.guard_share(live_targets)
        cases = self._drawn(generator, live_targets, guide)
        if settings.checks == ("gradient",):
            cases = [case for case in cases if case.upstream]
        probed = self._probed(cases, live_targets, guide)
        allowed = probing.chances(op, settings.checks, adapters)
        if guide and "" in allowed:
            mutants = self._crossover.mutants(self._donors(cases), allowed, bool(settings.backward))
            # Invalid cases stay at the end, since a worker runs all from the first of them stepwise.
            probed[:0] = (
                mutant
                for mutant in mutants
                if catalogue.op_of(mutant).dtype_of(mutant.args) in settings.dtypes
            )
        strided = any(live_target.kernel for live_target in live_targets) and not generator.limits.contiguous
        return probing.with_strided_upstreams(probed, self._rng) if strided else probed

    def large_cases(self, op: str, live_targets: Sequence[LiveTarget], huge: bool) -> list[Case]:
        """At most one."""
        drawn = self._generator(op, live_targets).cases(3, fills=2)
        if not (catalogue.ops()[op].in_balls and drawn):
            return []
        if huge:
            grown = large.huge(drawn, live_targets)
        else:
            timed = self._settings.max_cases is None
            grown = large.millions(drawn[self._rng.integers(len(drawn))], self._rng, timed)
        return [grown] if grown else []

    def batch(self, op: str, live_targets: Sequence[LiveTarget], size: str = "") -> Batch:
        """It may be made while another runs, even of the same op. `size` is one of the large ones."""
        batch, guide = (
            Batch(op, live_targets, gaps={live_target.target: [] for live_target in live_targets}),
            self._guides[op],
        )
        places = [
            (live_target, live_target.target, guide.coverages[live_target.target.kind])
            for live_target in live_targets
        ]
        # What was learnt from a few refusals may cover the very cases that would reach the op.
        is_retry = self.first_pass.turns(op) > 0
        for case in (
            self.large_cases(op, live_targets, size == probes.HUGE) if size else self.cases(op, live_targets)
        ):
            for live_target, target, coverage in places:
                if not is_retry and (reason := guide.refusal(case, coverage)):
                    batch.left_out.append((target, case, reason))
                elif gap := live_target.adapter.gap(case):
                    batch.left_out.append((target, case, gap))
                    batch.gaps[target].append((case, gap))
                elif case.probe == probes.HUGE and not large.takes(case, live_target):
                    continue
                elif not self._crossover.repeats(case, target):
                    batch.runs.append((case, target))
        batch.notes = guide.take_notes()
        return batch

    def _reaches(self, result: Result) -> bool:
        """To reject an invalid call says little, unless nothing else was asked."""
        is_valid = not probes.is_invalid(result.case.probe)
        return result.verdict.status in DECIDED and (is_valid or self._settings.checks == (probes.INVALID,))

    def record(self, batch: Batch, results: Sequence[Result]) -> float:
        """Returns the op's novelty."""
        if self.first_pass.missing(batch.op):
            tried = {live_target.target for live_target in batch.live_targets}
            reached = {result.target for result in results if self._reaches(result)}
            self.first_pass.record(batch.op, tried, reached, tried - {result.target for result in results})
        answers, guide = batch.gaps, self._guides[batch.op]
        for result in results:
            reason = result.verdict.reason if result.verdict.status == "unsupported" else ""
            answers[result.target].append((result.case, reason))
        guide.learn(answers, batch.notes)
        return guide.novelty
