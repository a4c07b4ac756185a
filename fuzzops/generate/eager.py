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
from fuzzops.execute.live_target import Station
from fuzzops.generate import large, probing
from fuzzops.generate.cases import Generator
from fuzzops.generate.coverage import Records
from fuzzops.generate.crossover import Siblings
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.guide import Guide, Notes
from fuzzops.generate.schedule import Schedule

# A target may have a kernel for only one dtype in ten.
_STRUCTURES_TO_REACH = 48


@dataclass
class Batch:
    """One op's turn."""

    op: str
    stations: Sequence[Station]
    runs: list[tuple[Case, Target]] = field(default_factory=list)
    left_out: list[tuple[Target, Case, str]] = field(default_factory=list)
    """What a target cannot run, or has refused the like of, with the reason."""
    gaps: dict[Target, list[tuple[Case, str]]] = field(default_factory=dict)
    """Of those, the ones that it cannot run."""
    notes: Notes = field(default_factory=dict)
    seconds: float = 0.0
    """What it took to make."""

    def by_target(self, admits: Callable[[Case, Target], bool]) -> dict[Target, list[Case]]:
        cases: dict[Target, list[Case]] = {station.target: [] for station in self.stations}
        for case, target in self.runs:
            if admits(case, target):
                cases[target].append(case)
        return cases


class Explorer:
    structures_per_batch = 6

    def __init__(self, settings: Settings, rng: Rng, records: Records) -> None:
        self._settings, self._rng, self._records = settings, rng, records
        self.schedule, self._siblings = Schedule(), Siblings(rng.spawn(1)[0])
        self._streams = {op: rng.spawn(1)[0] for op in rng.permutation(settings.ops).tolist()}
        self._generators: dict[str, dict[Limits, Generator]] = {}
        self._guides: dict[str, Guide] = {}
        self._stations: list[Station] = []
        self.first_pass = FirstPass(_STRUCTURES_TO_REACH // self.structures_per_batch)

    @property
    def targets(self) -> int:
        return len(self._stations)

    @property
    def ops(self) -> int:
        return len(self._generators)

    def add(self, station: Station) -> None:
        settings = self._settings
        self._stations.append(station)
        for op, rng in self._streams.items():
            if op not in station.adapter.spellings:
                continue
            generators = self._generators.setdefault(op, {})
            if station.limits not in generators:
                given = catalogue.ops()[op], settings.dtypes, rng, settings.backward, station.limits
                generators[station.limits] = Generator(*given)
            record = self._records.get((str(station.target.kind), op))
            self._guides.setdefault(op, self._new_guide(rng)).add(station.target, station.version, record)
        # What earlier runs had no time for comes first.
        ops = sorted((op for op in self._streams if op in self._guides), key=self._experience)
        self.schedule.restart(ops)
        self.first_pass.add(station.target, (op for op in ops if op in station.adapter.spellings))

    def _new_guide(self, rng: Rng) -> Guide:
        return Guide(rng)

    def _experience(self, op: str) -> int:
        return min(each.structures for each in self._guides[op].coverages.values()).bit_length()

    def learn(self, finding: Finding, is_new: bool) -> None:
        self._siblings.learn(finding)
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

    def stations(self, op: str) -> list[Station]:
        """Those that take part in the op's next batch. Another try to reach it is for those in need."""
        able = [each for each in self._stations if op in each.adapter.spellings]
        missing, is_retry = self.first_pass.missing(op), self.first_pass.turns(op) > 0
        return [
            each
            for each in able
            if each.target in missing or (not is_retry and self.schedule.seats(each.target, op, self.targets))
        ] or able

    def _generator(self, op: str, stations: Sequence[Station]) -> Generator:
        """Targets with different limits take turns to have the cases made for them."""
        generators = self._generators[op]
        limits = next(each for each in generators if any(station.limits == each for station in stations))
        generators[limits] = generator = generators.pop(limits)
        return generator

    def _drawn(self, generator: Generator, stations: Sequence[Station], guide: Guide | None) -> list[Case]:
        return generator.cases(self.structures_per_batch, len(stations), guide=guide)

    def _probed(self, cases: Sequence[Case], stations: Sequence[Station], guide: Guide | None) -> list[Case]:
        adapters = [station.adapter for station in stations]
        return probing.with_probes(cases, self._settings.checks, adapters, self._rng, guide)

    def _donors(self, cases: Sequence[Case]) -> Sequence[Case]:
        """Those that findings may be crossed with."""
        return cases

    def cases(self, op: str, stations: Sequence[Station]) -> list[Case]:
        settings, adapters = self._settings, [each.adapter for each in stations]
        generator, guide = self._generator(op, stations), self._guides[op] if settings.guided else None
        generator.guard_share = probing.guard_share(stations)
        cases = self._drawn(generator, stations, guide)
        if settings.checks == ("gradient",):
            cases = [case for case in cases if case.upstream]
        probed = self._probed(cases, stations, guide)
        allowed = probing.chances(op, settings.checks, adapters)
        if guide and "" in allowed:
            mutants = self._siblings.mutants(self._donors(cases), allowed, bool(settings.backward))
            # Invalid cases stay at the end, since a worker runs all from the first of them stepwise.
            probed[:0] = (
                each for each in mutants if catalogue.op_of(each).dtype_of(each.args) in settings.dtypes
            )
        strided = any(each.kernel for each in stations) and not generator.limits.contiguous
        return probing.with_strided_upstreams(probed, self._rng) if strided else probed

    def large_cases(self, op: str, stations: Sequence[Station], huge: bool) -> list[Case]:
        """At most one."""
        drawn = self._generator(op, stations).cases(3, fills=2)
        if not (catalogue.ops()[op].in_balls and drawn):
            return []
        if huge:
            grown = large.huge(drawn, stations)
        else:
            timed = self._settings.max_cases is None
            grown = large.millions(drawn[self._rng.integers(len(drawn))], self._rng, timed)
        return [grown] if grown else []

    def batch(self, op: str, stations: Sequence[Station], size: str = "") -> Batch:
        """It may be made while another runs, even of the same op. `size` is one of the large ones."""
        batch, guide = (
            Batch(op, stations, gaps={station.target: [] for station in stations}),
            self._guides[op],
        )
        places = [(station, station.target, guide.coverages[station.target.kind]) for station in stations]
        # What was learnt from a few refusals may cover the very cases that would reach the op.
        is_retry = self.first_pass.turns(op) > 0
        for case in self.large_cases(op, stations, size == probes.HUGE) if size else self.cases(op, stations):
            for station, target, coverage in places:
                if not is_retry and (reason := guide.refusal(case, coverage)):
                    batch.left_out.append((target, case, reason))
                elif gap := station.adapter.gap(case):
                    batch.left_out.append((target, case, gap))
                    batch.gaps[target].append((case, gap))
                elif case.probe == probes.HUGE and not large.takes(case, station):
                    continue
                elif not self._siblings.repeats(case, target):
                    batch.runs.append((case, target))
        batch.notes = guide.take_notes()
        return batch

    def _reaches(self, result: Result) -> bool:
        """To reject an invalid call says little, unless nothing else was asked."""
        is_valid = probes.check_of(result.case.probe) != probes.INVALID
        return result.verdict.status in DECIDED and (is_valid or self._settings.checks == (probes.INVALID,))

    def record(self, batch: Batch, results: Sequence[Result]) -> float:
        """Returns the op's novelty."""
        if self.first_pass.missing(batch.op):
            tried = {station.target for station in batch.stations}
            reached = {result.target for result in results if self._reaches(result)}
            self.first_pass.record(batch.op, tried, reached, tried - {result.target for result in results})
        answers, guide = batch.gaps, self._guides[batch.op]
        for result in results:
            reason = result.verdict.reason if result.verdict.status == "unsupported" else ""
            answers[result.target].append((result.case, reason))
        guide.learn(answers, batch.notes)
        return guide.novelty
