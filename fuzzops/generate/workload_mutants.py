"""Cases near a workload's calls: with other values, dtypes, layouts, arguments and lengths."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.edit import axis_groups, mended, resized
from fuzzops.core.op import Invalid
from fuzzops.core.probes import is_invalid
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import probing, workload_cases
from fuzzops.generate.cases import Generator
from fuzzops.generate.grafting import grafted, is_sound
from fuzzops.reference.expectation import is_valid
from fuzzops.workloads.reading import Entry, banned

_MOST_ELEMENTS = 2**12
# Of a call in one batch. Under a compiler each may take a second.
_MUTANTS, _COMPILED_MUTANTS = 24, 4
_GRAFTED_SHARE, _RESIZED_SHARE = 0.4, 0.4
_IDLE_BATCHES = 20


class Mutator:
    """The ops take turns, so that one of which there are hundreds of calls does not crowd out the others."""

    def __init__(self, settings: Settings, executor: Executor) -> None:
        self._settings, self._executor = settings, executor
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
                case = workload_cases.fit(entry.plan, _MOST_ELEMENTS, self._executor, rng, backward).case
            except (Invalid, MemoryError):
                return
            if is_invalid(case.probe):
                return
            case = self._resized(case) if rng.random() < _RESIZED_SHARE else case
            mutant = grafted(donor, case, rng, _GRAFTED_SHARE)
            yield mutant if is_sound(mutant) and is_valid(mutant) else case

    def _probed(self, cases: list[Case], live_targets: Sequence[LiveTarget]) -> list[Case]:
        """Half of the cases of a call that was made through a variant keep to that."""
        kept = [case for case in cases[::2] if case.probe]
        share = probing.guard_share(live_targets)
        rest = [
            replace(case, probe="", guard=share.guard(self._rng.random()))
            for case in cases
            if case not in kept
        ]
        adapters = [live_target.adapter for live_target in live_targets]
        return kept + probing.with_probes(rest, self._settings.checks, adapters, self._rng)

    def batches(
        self,
        subjects: Sequence[LiveTarget],
        admits: Callable[[Case, Target], bool],
        leave_out: Callable[[Target, Case, str], None],
    ) -> dict[Target, list[Case]]:
        queue = self._queues.popleft()
        entry, idle = queue.popleft()
        live_targets = [
            subject for subject in subjects if not banned(self._settings.bans, entry, subject.target)
        ]
        batches: dict[Target, list[Case]] = {live_target.target: [] for live_target in live_targets}
        count = _COMPILED_MUTANTS if any(live_target.is_slow for live_target in live_targets) else _MUTANTS
        try:
            with np.errstate(all="ignore"):
                cases = self._probed(list(self._mutants(entry, count)), live_targets) if live_targets else []
            for case, live_target in ((case, live_target) for case in cases for live_target in live_targets):
                own, gap = workload_cases.suited(case, live_target)
                if gap:
                    leave_out(live_target.target, own, gap)
                elif admits(own, live_target.target):
                    batches[live_target.target].append(own)
        finally:
            idle = 0 if any(batches.values()) else idle + 1
            queue += [(entry, idle)] * (idle < _IDLE_BATCHES)
            self._queues += [queue] * bool(queue)
        return batches
