"""Cases near a workload's calls: with other values, dtypes, layouts, arguments and lengths."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.op import Invalid
from fuzzops.core.probes import INVALID
from fuzzops.core.target import Target
from fuzzops.engine.events import Tally
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Examiner
from fuzzops.execute.live_target import Station
from fuzzops.generate import probing, workload_cases
from fuzzops.generate.cases import Generator
from fuzzops.generate.grafting import grafted, is_sound
from fuzzops.reference.expectation import is_valid
from fuzzops.shrink.shapes import axis_groups, mended, resized
from fuzzops.workloads.reading import Entry, banned

_MOST_ELEMENTS = 2**12
# Of a call in one batch. Under a compiler each may take a second.
_MUTANTS, _COMPILED_MUTANTS = 24, 4
_GRAFTED_SHARE, _RESIZED_SHARE = 0.4, 0.4
_IDLE_BATCHES = 20


class Mutator:
    """The ops take turns, so that one of which there are hundreds of calls does not crowd out the others."""

    def __init__(self, settings: Settings, examiner: Examiner) -> None:
        self._settings, self._examiner = settings, examiner
        self._rng = np.random.default_rng([settings.seed, *settings.stream, 1])
        self._donors: dict[str, Generator] = {}
        by_op: dict[str, deque[tuple[Entry, int]]] = {}
        for entry in settings.workload or settings.spare:
            by_op.setdefault(entry.plan.op, deque()).append((entry, 0))
        self._queues = deque(by_op.values())
        """Each call comes with the number of its last batches that were empty."""

    def __bool__(self) -> bool:
        return bool(self._queues)

    @property
    def next_op(self) -> str:
        return self._queues[0][0][0].plan.op

    def _resized(self, case: Case) -> Case:
        """One length becomes a neighbour of its own, or 0 or 1."""
        if not (groups := list(axis_groups(case, bool))):
            return case
        old, group = groups[self._rng.integers(len(groups))]
        new = int(self._rng.choice((old - 1, old - 1, old + 1, old + 1, old // 2, 2 * old + 1, 1, 0)))
        changes = resized(case, group, lambda array, axis: array.take(np.arange(new) % old, axis))
        return next(filter(is_valid, mended(case.changed(changes), {old: new})), case)

    def _mutants(self, entry: Entry, count: int) -> Iterator[Case]:
        settings, rng, op = self._settings, self._rng, catalogue.ops()[entry.plan.op]
        if op.name not in self._donors:
            self._donors[op.name] = Generator(op, settings.dtypes, rng, 0)
        for donor in self._donors[op.name].cases(count // 4, fills=4):
            backward = rng.random() < settings.backward
            if not donor.elements and donor.tensors:
                continue
            try:
                case = workload_cases.fit(entry.plan, _MOST_ELEMENTS, self._examiner, rng, backward).case
            except (Invalid, MemoryError):
                return
            if case.probe.startswith(INVALID):
                return
            case = self._resized(case) if rng.random() < _RESIZED_SHARE else case
            mutant = grafted(donor, case, rng, _GRAFTED_SHARE)
            yield mutant if is_sound(mutant) and is_valid(mutant) else case

    def _probed(self, cases: list[Case], stations: Sequence[Station]) -> list[Case]:
        """Half of the cases of a call that was made through a variant keep to that."""
        kept = [each for each in cases[::2] if each.probe]
        share = probing.guard_share(stations)
        rest = [
            replace(case, probe="", guard=share.guard(self._rng.random()))
            for case in cases
            if case not in kept
        ]
        adapters = [each.adapter for each in stations]
        return kept + probing.with_probes(rest, self._settings.checks, adapters, self._rng)

    def batches(
        self, subjects: Sequence[Station], admits: Callable[[Case, Target], bool], tally: Tally
    ) -> dict[Target, list[Case]]:
        queue = self._queues.popleft()
        entry, idle = queue.popleft()
        stations = [each for each in subjects if not banned(self._settings.bans, entry, each.target)]
        batches: dict[Target, list[Case]] = {each.target: [] for each in stations}
        count = _COMPILED_MUTANTS if any(each.is_slow for each in stations) else _MUTANTS
        try:
            with np.errstate(all="ignore"):
                cases = self._probed(list(self._mutants(entry, count)), stations) if stations else []
            for case, station in ((case, station) for case in cases for station in stations):
                own, gap = workload_cases.suited(case, station)
                if gap:
                    tally.leave_out(station.target, own, gap)
                elif admits(own, station.target):
                    batches[station.target].append(own)
        finally:
            idle = 0 if any(batches.values()) else idle + 1
            queue += [(entry, idle)] * (idle < _IDLE_BATCHES)
            self._queues += [queue] * bool(queue)
        return batches
