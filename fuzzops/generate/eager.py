"""The source for the eager targets of a job, which share their cases. A batch is of one op."""

from collections.abc import Callable, Sequence

from numpy.random import Generator as Rng

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.finding import Finding
from fuzzops.core.limits import Limits
from fuzzops.core.target import Target
from fuzzops.core.traced_op import TracedOp
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import probing
from fuzzops.generate.cases import Generator
from fuzzops.generate.coverage import Records
from fuzzops.generate.crossover import Crossover
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.forms import Forms
from fuzzops.generate.guide import Guide, Notes
from fuzzops.generate.schedule import Schedule
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source

# A target may have a kernel for only one dtype in ten.
_STRUCTURES_TO_REACH = 48
# With more ops than this, an op's next batch is too far off for a failure to wait for it.
_FEW_OPS = 32


class EagerSource(Source):
    structures_per_batch = 6
    """At first. Few enough that every op is soon reached, and the guide soon hears of its choices."""

    def __init__(self, settings: Settings, rng: Rng, records: Records) -> None:
        self._settings, self.rng, self._records = settings, rng, records
        self.schedule, self._crossover = Schedule(), Crossover(rng.spawn(1)[0])
        self._streams = {op: rng.spawn(1)[0] for op in rng.permutation(settings.ops).tolist()}
        self._forms_rng = rng.spawn(1)[0]
        self._generators: dict[str, dict[Limits, Generator]] = {}
        self._guides: dict[str, Guide] = {}
        self._live_targets: list[LiveTarget] = []
        self.first_pass = FirstPass(_STRUCTURES_TO_REACH // self.structures_per_batch)
        self._prepared: Batch | None = None
        self._notes: dict[Batch, Notes] = {}
        """For the batches that are under way."""

    @property
    def has_work(self) -> bool:
        return bool(self.schedule)

    @property
    def has_reached_all(self) -> bool:
        return self.first_pass.is_over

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

    def learn(self, finding: Finding) -> None:
        self._crossover.learn(finding)

    def records(self) -> Records:
        return {
            (str(kind), op): coverage.record()
            for op, guide in self._guides.items()
            for kind, coverage in guide.coverages.items()
            # A user's kernel changes without a new version.
            if coverage.structures and not kind.file
        }

    def _batch(self, running: str = "") -> Batch:
        """`running` is the op whose batch has not ended yet."""
        op = self.first_pass.next([running]) or self.schedule.next(running)
        return Batch(op, self.live_targets(op), Recurrence.RARELY if self.ops > _FEW_OPS else Recurrence.SOON)

    def next_batch(self, allowance: Allowance) -> Batch:
        batch, self._prepared = self._prepared or self._batch(), None
        return batch

    def batch_after(self, running: Batch) -> Batch:
        """It may be of the same op. So the guidance is one batch behind."""
        self._prepared = self._batch(running.op)
        return self._prepared

    def live_targets(self, op: str) -> list[LiveTarget]:
        """Those that take part in the op's next batch. Another try to reach it is for those in need."""
        able = [live_target for live_target in self._live_targets if op in live_target.adapter.spellings]
        missing, is_retry = self.first_pass.missing(op), self.first_pass.tries(op) > 0
        return [
            live_target
            for live_target in able
            if live_target.target in missing
            or (not is_retry and self.schedule.includes(live_target.target, op, self.targets))
        ] or able

    def has(self, op: str) -> bool:
        """Whether a target has it."""
        return op in self._generators

    def generator(self, op: str, live_targets: Sequence[LiveTarget]) -> Generator:
        """Targets with different limits take turns to have the cases made for them."""
        generators = self._generators[op]
        wanted = [live_target.limits for live_target in live_targets]
        limits = next(limits for limits in generators if limits in wanted)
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
        return probing.with_probes(cases, self._settings.checks, adapters, self.rng, guide)

    def _formed(self, cases: list[Case], forms: Forms) -> list[Case]:
        return forms.of_each(cases)

    def _to_cross(self, cases: Sequence[Case]) -> Sequence[Case]:
        """Those that findings may be crossed with."""
        return cases

    def cases(self, op: str, live_targets: Sequence[LiveTarget]) -> list[Case]:
        settings, adapters = self._settings, [live_target.adapter for live_target in live_targets]
        generator, guide = self.generator(op, live_targets), self._guides[op] if settings.guided else None
        generator.guard_share = probing.guard_share(live_targets)
        cases = self._drawn(generator, live_targets, guide)
        if settings.checks == ("gradient",):
            cases = [case for case in cases if case.upstream]
        forms = Forms(self._forms_rng, adapters, generator.limits)
        probed = self._formed(self._probed(cases, live_targets, guide), forms)
        allowed = probing.chances(op, settings.checks, adapters)
        if guide and "" in allowed:
            mutants = self._crossover.mutants(self._to_cross(cases), allowed, bool(settings.backward))
            # Invalid cases stay at the end, since a worker runs all from the first of them stepwise.
            probed[:0] = (
                mutant
                for mutant in mutants
                if catalogue.op_of(mutant).dtype_of(mutant.args) in settings.dtypes
            )
        strided = any(live_target.kernel for live_target in live_targets) and not generator.limits.contiguous
        return probing.with_strided_upstreams(probed, self.rng) if strided else probed

    def add_cases(
        self, batch: Batch, cases: Sequence[Case], is_wanted: Callable[[Case, LiveTarget], bool]
    ) -> None:
        """For each target of the batch, but those that have refused their like."""
        guide = self._guides[batch.op]
        coverages = [
            (live_target, guide.coverages[live_target.target.kind]) for live_target in batch.live_targets
        ]
        # What was learnt from a few refusals may cover the very cases that would reach the op.
        is_retry = self.first_pass.tries(batch.op) > 0
        op = catalogue.ops()[batch.op]
        for case in cases:
            rejection = op.reference.rejection(case.args) if isinstance(op, TracedOp) else ""
            for live_target, coverage in coverages:
                refusal = rejection or ("" if is_retry else guide.refusal(case, coverage))
                batch.add(case, live_target, refusal, is_wanted(case, live_target))
        self._notes[batch] = guide.take_notes()

    def fill(self, batch: Batch, allowance: Allowance) -> None:
        cases, repeats = self.cases(batch.op, batch.live_targets), self._crossover.repeats
        self.add_cases(batch, cases, lambda case, live_target: not repeats(case, live_target.target))

    def _reaches(self, result: Result) -> bool:
        """To reject an invalid call says little, unless nothing else was asked."""
        is_valid = not probes.is_invalid(result.case.probe)
        return result.verdict.status in DECIDED and (is_valid or self._settings.checks == (probes.INVALID,))

    def _record_first_pass(self, batch: Batch, results: Sequence[Result]) -> None:
        tried = {live_target.target for live_target in batch.live_targets}
        reached = {result.target for result in results if self._reaches(result)}
        self.first_pass.record(batch.op, tried, reached, tried - {result.target for result in results})

    def _record_coverage(self, batch: Batch, results: Sequence[Result]) -> None:
        answers: dict[Target, list[tuple[Case, str]]] = {
            live_target.target: [] for live_target in batch.live_targets
        }
        for left_out in batch.left_out:
            if left_out.is_gap:
                answers[left_out.target].append((left_out.case, left_out.reason))
        for result in results:
            reason = result.verdict.reason if result.verdict.status == "unsupported" else ""
            answers[result.target].append((result.case, reason))
        self._guides[batch.op].learn(answers, self._notes.pop(batch, {}))

    def _charge(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        op, is_timed = batch.op, self._settings.is_timed
        if is_timed:
            self.schedule.charge_targets(op, cost.seconds, cost.waits)
        # The large sizes have a share of their own.
        if not batch.size:
            # A try on one target says nothing of the others, which would lose the op too.
            is_idle = not (results or self.first_pass.missing(op))
            spent = cost.seconds if is_timed else len(results) + 1
            self.schedule.charge(op, spent, self._guides[op].novelty, is_idle)

    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        try:
            if self.first_pass.missing(batch.op):
                self._record_first_pass(batch, results)
            self._record_coverage(batch, results)
        finally:
            # Or else an op with an error would get every batch.
            self._charge(batch, results, cost)
