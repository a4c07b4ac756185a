"""Chooses the next op for the eager targets of a job, and makes its cases."""

from collections.abc import Callable, Iterable, Sequence

from numpy.random import Generator as Rng

from fuzzops import catalogue, probes
from fuzzops.case import Case
from fuzzops.engine import enlarging, probing
from fuzzops.engine.events import Tally
from fuzzops.engine.generation import Generator
from fuzzops.engine.result import Result
from fuzzops.engine.settings import Settings
from fuzzops.engine.siblings import Siblings
from fuzzops.finding import Finding
from fuzzops.guidance.coverage import Records
from fuzzops.guidance.guide import Guide
from fuzzops.guidance.schedule import Schedule
from fuzzops.limits import Limits
from fuzzops.target import Target
from fuzzops.workers.station import Station

_STRUCTURES_PER_BATCH = 6


class Explorer:
    def __init__(self, settings: Settings, rng: Rng, records: Records) -> None:
        self._settings, self._rng, self._records = settings, rng, records
        self.schedule, self._siblings = Schedule(), Siblings(rng.spawn(1)[0])
        self._streams = {op: rng.spawn(1)[0] for op in rng.permutation(settings.ops).tolist()}
        self._generators: dict[str, dict[Limits, Generator]] = {}
        self._guides: dict[str, Guide] = {}
        self._stations: list[Station] = []
        self._left_out: dict[Target, list[tuple[Case, str]]] = {}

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
            self._guides.setdefault(op, Guide(rng)).add(station.target, station.version, record)
        # What earlier runs had no time for comes first.
        ops = [op for op in self._streams if op in self._guides]
        self.schedule.restart(sorted(ops, key=self._experience))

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

    def stations(self, op: str) -> list[Station]:
        """Those that take part in the op's next batch."""
        able = [each for each in self._stations if op in each.adapter.spellings]
        return [each for each in able if self.schedule.seats(each.target, op, self.targets)] or able

    def _generator(self, op: str, stations: Sequence[Station]) -> Generator:
        """Targets with different limits take turns to have the cases made for them."""
        generators = self._generators[op]
        limits = next(each for each in generators if any(station.limits == each for station in stations))
        generators[limits] = generator = generators.pop(limits)
        return generator

    def cases(self, op: str, stations: Sequence[Station]) -> list[Case]:
        settings, adapters = self._settings, [each.adapter for each in stations]
        generator, guide = self._generator(op, stations), self._guides[op] if settings.guided else None
        generator.guard_share = probing.guard_share(stations)
        cases = generator.cases(_STRUCTURES_PER_BATCH, len(stations), guide=guide)
        if settings.checks == ("gradient",):
            cases = [case for case in cases if case.upstream]
        probed = probing.with_probes(cases, settings.checks, adapters, self._rng, guide)
        allowed = probing.chances(op, settings.checks, adapters)
        if guide and "" in allowed:
            mutants = self._siblings.mutants(cases, allowed, bool(settings.backward))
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
            grown = enlarging.huge(drawn, stations)
        else:
            timed = self._settings.max_cases is None
            grown = enlarging.millions(drawn[self._rng.integers(len(drawn))], self._rng, timed)
        return [grown] if grown else []

    def batches(
        self,
        cases: Iterable[Case],
        stations: Sequence[Station],
        admits: Callable[[Case, Target], bool],
        tally: Tally,
    ) -> dict[Target, list[Case]]:
        """Each target's cases, less those that it cannot run, or has refused the like of."""
        batches: dict[Target, list[Case]] = {each.target: [] for each in stations}
        self._left_out = {each.target: [] for each in stations}
        places = [
            (each, each.target.kind, batches[each.target], self._left_out[each.target]) for each in stations
        ]
        for case in cases:
            guide = self._guides[case.op]
            for station, kind, batch, left_out in places:
                if reason := guide.refusal(case, guide.coverages[kind]):
                    tally.leave_out(station.target, case, reason)
                elif gap := station.adapter.gap(case):
                    tally.leave_out(station.target, case, gap)
                    left_out.append((case, gap))
                elif case.probe == probes.HUGE and not enlarging.takes(case, station):
                    continue
                elif not self._siblings.repeats(case, station.target) and admits(case, station.target):
                    batch.append(case)
        return batches

    def record(self, op: str, results: Iterable[Result]) -> float:
        """Returns the op's novelty."""
        answers = self._left_out
        for each in results:
            answers[each.target].append(
                (each.case, each.verdict.reason * (each.verdict.status == "unsupported"))
            )
        self._guides[op].learn(answers)
        return self._guides[op].novelty
