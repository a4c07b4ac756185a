"""Cases near a workload's calls: with other values, dtypes, layouts, arguments and lengths."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.edit import axis_groups, mended, resized
from fuzzops.core.op import Invalid
from fuzzops.core.probes import is_invalid
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import probing, workload_cases
from fuzzops.generate.call_check import disabled_on
from fuzzops.generate.cases import Generator
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source
from fuzzops.generate.traits import is_sound, with_traits_of
from fuzzops.reference.expectation import is_valid
from fuzzops.workloads.reading import Entry

# The call has been checked at its full size already, and small mutants are many more for the time.
_MOST_ELEMENTS = 2**12
# Of a call in one batch. Under a compiler each may take a second.
_MUTANTS, _COMPILED_MUTANTS = 24, 4
# The mutants that take their traits from the fills of one drawn structure, since drawing is dear.
_FILLS = 4
# Of the traits, and of the mutants. Under a half, so that most of a mutant is still the user's call.
_TRAIT_SHARE, _RESIZED_SHARE = 0.4, 0.4
# After so many batches in a row without a result, a call is taken to have no mutant that can run.
_IDLE_BATCHES = 20


class MutantSource(Source):
    """The ops take turns, so that one of which there are hundreds of calls does not crowd out the others."""

    def __init__(self, settings: Settings, executor: Executor) -> None:
        self._settings, self._executor = settings, executor
        self.live_targets: list[LiveTarget] = []
        self._rng = np.random.default_rng([settings.seed, *settings.stream, 1])
        self._generators: dict[str, Generator] = {}
        by_op: dict[str, deque[tuple[Entry, int]]] = {}
        for entry in settings.workload or settings.spare:
            by_op.setdefault(entry.plan.op, deque()).append((entry, 0))
        self._queues = deque(by_op.values())
        """Each call comes with the number of its last batches that were empty."""

    @property
    def has_work(self) -> bool:
        return bool(self._queues)

    @property
    def _entry(self) -> Entry:
        """The call that the next batch is about, until that has ended."""
        return self._queues[0][0][0]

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
        if op.name not in self._generators:
            self._generators[op.name] = Generator(op, settings.dtypes, rng, 0)
        for drawn in self._generators[op.name].cases(count // _FILLS, fills=_FILLS):
            backward = rng.random() < settings.backward
            if not drawn.elements and drawn.tensors:
                continue
            try:
                case = workload_cases.fit(entry.plan, _MOST_ELEMENTS, self._executor, rng, backward).case
            except (Invalid, MemoryError):
                return
            if is_invalid(case.probe):
                return
            case = self._resized(case) if rng.random() < _RESIZED_SHARE else case
            mutant = with_traits_of(drawn, case, rng, _TRAIT_SHARE)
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

    def next_batch(self, allowance: Allowance) -> Batch:
        disabled = disabled_on(self._settings.bans, self._entry, self.live_targets)
        live_targets = [
            live_target for live_target in self.live_targets if live_target.target not in disabled
        ]
        return Batch(self._entry.plan.op, live_targets, Recurrence.SLOWLY)

    def fill(self, batch: Batch, allowance: Allowance) -> None:
        if not (live_targets := batch.live_targets):
            return
        count = _COMPILED_MUTANTS if any(live_target.is_slow for live_target in live_targets) else _MUTANTS
        with np.errstate(all="ignore"):
            cases = self._probed(list(self._mutants(self._entry, count)), live_targets)
        for case in cases:
            for live_target in live_targets:
                own, refusal = workload_cases.suited(case, live_target)
                batch.add(own, live_target, refusal)

    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        queue = self._queues.popleft()
        entry, idle = queue.popleft()
        idle = 0 if results else idle + 1
        if idle < _IDLE_BATCHES:
            queue.append((entry, idle))
        if queue:
            self._queues.append(queue)
