"""Batches for a target that runs programs: each has many structures, and many fills of each.

What keeps cases from sharing a compilation (backward, options, dynamic axes) is drawn once for a batch.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.adapters.mode import PASSES, Option
from fuzzops.adapters.program import EAGER
from fuzzops.checks.purity import is_written
from fuzzops.checks.registry import PLAIN_CHECKS, PROBE_CHECKS
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.core.edit import axis_groups
from fuzzops.core.grammar import Vocabulary
from fuzzops.core.op import REQUIRED
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.cases import Generator, GraphGenerator, upstream
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.probing import guard_share
from fuzzops.generate.seeding import Seeder
from fuzzops.reference.expectation import is_valid

Structure = list[Case]

_FILLS_OF_A_CALL, _FILLS_OF_A_GRAPH = 16, 6
_FEWEST_STRUCTURES = 4
_DYNAMIC_SHARE, _STORED_SHARE, _SEVERAL_SHARE = 0.1, 0.3, 0.3
# Lengths of one and zero make compilers build again, so they come last and a pack is smaller.
_DYNAMIC_PACK = 0.1
_PROBES = {"": 5} | {name: check.share_in_modes for name, check in PROBE_CHECKS.items()}
# A graph with a backward costs over twice as much and cannot write, so the two kinds get like times.
_BACKWARD_OF_GRAPHS = 0.6
_ATTEMPTS, _VECTOR = 4, 16
# An op's first turn is in the commonest dtype, and each further one may cost a compilation of seconds.
_TURNS_TO_REACH = 4


def _series(length: int) -> tuple[int, ...]:
    return length, length + 1, 2 * length + 3, max(length // 2, 2), 1, 0


def _chosen(
    options: Sequence[Option], given: Mapping[str, Sequence[Any]], rng: np.random.Generator, tensor: str = ""
) -> Iterator[Choice]:
    for option in (option for option in options if option.per_tensor == bool(tensor)):
        values = given.get(option.name, option.values)
        if not option.several:
            value = values[int(rng.integers(len(values)))]
        elif option.name in given and option.name != PASSES:
            value = tuple(values)
        elif values and (option.name == PASSES or rng.random() < _SEVERAL_SHARE):
            most = len(values) if option.name in given else min(option.usual, len(values))
            count = most if option.name in given and rng.random() < 0.7 else rng.integers(most) + 1
            places = rng.permutation(len(values))[:count]
            value = tuple(dict.fromkeys(values[place] for place in sorted(places)))
        else:
            continue
        if value != option.default:
            yield Choice(option.name, value, tensor)


class ProgramSource:
    """An endless, seeded source of one target's single calls, or of its graphs."""

    def __init__(
        self, live_target: LiveTarget, settings: Settings, rng: np.random.Generator, nodes: range
    ) -> None:
        self.live_target, self.idle = live_target, 0
        self._settings, self._rng, self.has_graphs = settings, rng, nodes.start > 1
        adapter = self._adapter = live_target.adapter
        self._mode = adapter.mode or EAGER
        self._backward = settings.backward if (adapter.mode or adapter).backward else 0
        if self.has_graphs and self._backward < 1:
            self._backward *= _BACKWARD_OF_GRAPHS
        names = (self.has_graphs and settings.all_ops) or settings.ops
        self._ops = [catalogue.ops()[name] for name in names if name in adapter.spellings]
        self._ops = [op for op in self._ops if op.reference]
        self._dtypes = tuple(name for name in settings.dtypes if name in adapter.dtypes)
        self._generators: dict[str, Generator] = {}
        self._guard_rng = rng.spawn(1)[0]
        self._turns: list[str] = []
        self._in_batch: list[str] = []
        self.first_pass = FirstPass(_TURNS_TO_REACH)
        self.first_pass.add(live_target.target, () if self.has_graphs else (op.name for op in self._ops))
        self._graphs = None
        if self.has_graphs:
            forms = {op: [option.name for option in listed] for op, listed in adapter.variants.items()}
            in_place = frozenset(op for op, listed in forms.items() if probes.IN_PLACE in listed)
            words = Vocabulary(frozenset(op.name for op in self._ops), self._dtypes, nodes, in_place)
            self._graphs = GraphGenerator(words, rng)

    def _next_op(self) -> str:
        """Every op is reached first. Then it has a turn more for each option, as each has its lowering."""
        if len(self._generators) == len(self._ops) and (unreached := self.first_pass.next(self._in_batch)):
            return unreached
        if not self._turns:
            for op in self._ops:
                options = sum(parameter.default is not REQUIRED for parameter in op.parameters.values())
                self._turns += [op.name] * (1 + options * bool(self._generators))
            self._rng.shuffle(self._turns)
        return self._turns.pop()

    def _call(self) -> Structure:
        self._in_batch.append(name := self._next_op())
        op, limits = catalogue.ops()[name], self.live_target.limits
        is_first, cases = name not in self._generators, Structure()
        if is_first:
            self._generators[name] = Generator(op, self._dtypes, self._rng, 1.0, limits)
        if is_first and "float32" in self._dtypes and "float32" in op.dtypes:
            # An op has few turns. One goes to the commonest dtype, and to enough elements for a vector.
            typical = Generator(op, ("float32",), self._rng, 1.0, limits)
            drawn = (typical.cases(1, fills=_FILLS_OF_A_CALL, evenly=True) for _ in range(_ATTEMPTS))
            cases = next((fills for fills in drawn if fills and fills[0].elements >= _VECTOR), [])
        cases = cases or self._generators[name].cases(1, fills=_FILLS_OF_A_CALL, evenly=True)
        if not cases or self._rng.random() > _STORED_SHARE:
            return cases
        first = cases[0]
        stored = tuple(name for name in list(first.tensors)[1:] if not is_written(first, name))
        return [replace(case, compile_options=CompileOptions(stored)) for case in cases]

    def _alike(self, cases: Structure, pattern: tuple[float, ...]) -> Structure:
        """The fills with the same weights, and asking for the same gradients."""
        first = cases[0]
        stored = first.compile_options.stored if self._mode.stores else ()
        weights = {name: replace(first.tensors[name], requires_grad=False) for name in stored}
        asked = {name: bool(pattern) and tensor.requires_grad for name, tensor in first.tensors.items()}
        return [
            replace(case, upstream=pattern, compile_options=CompileOptions(stored)).changed(
                {name: replace(tensor, requires_grad=asked[name]) for name, tensor in case.tensors.items()}
                | weights
            )
            for case in cases
        ]

    def _dynamic(self, cases: Structure) -> Structure:
        """With a series of lengths for some axes. At times the calls allow only the one that they have."""
        first = cases[0]
        groups = [
            g
            for g in axis_groups(first, lambda n: n > 1)
            if not {*dict(g[1])} & {*first.compile_options.stored}
        ]
        for place in self._rng.permutation(len(groups))[: 2 * _ATTEMPTS].tolist():
            length, axes = groups[place]
            compile_options = replace(first.compile_options, dynamic=(Dimension(axes, length),))
            sources = [
                replace(case, compile_options=compile_options) for case in (cases * 6)[: max(len(cases), 6)]
            ]
            lengths = _series(length)
            lengths = (lengths[:-2] * len(sources))[: len(sources) - 2] + lengths[-2:]
            if is_valid(sources[1].with_lengths([length + 1])) or self._rng.random() < 0.05:
                resized = (
                    case.with_lengths([lengths_drawn])
                    for case, lengths_drawn in zip(sources, lengths, strict=True)
                )
                own = sources[0].with_lengths([length])
                return (
                    [case if is_valid(case) else replace(own) for case in resized] if is_valid(own) else cases
                )
        return cases

    def _with_choices(self, cases: Structure, shared: tuple[Choice, ...]) -> Structure:
        options, given = self._mode.options, dict(self._settings.choices)
        for _ in range(_ATTEMPTS):
            own = (choice for name in cases[0].tensors for choice in _chosen(options, given, self._rng, name))
            compile_options = replace(cases[0].compile_options, choices=(*shared, *own))
            if not self._mode.unable(replace(cases[0], compile_options=compile_options)):
                break
        return [replace(case, compile_options=compile_options) for case in cases]

    def _probe(self) -> str:
        checks = self._settings.checks
        plain = not PLAIN_CHECKS.isdisjoint(checks)
        asked = [p for p, weight in _PROBES.items() for _ in range(weight) if (p in checks if p else plain)]
        return asked[self._rng.integers(len(asked))] if asked else ""

    def batch(self, room: int) -> list[Structure]:
        """With at most about `room` cases."""
        rng, mode = self._rng, self._mode
        pattern = tuple(upstream(rng)) if rng.random() < self._backward else ()
        dynamic = mode.dynamic and rng.random() < _DYNAMIC_SHARE
        probe, shared = self._probe(), tuple(_chosen(mode.options, dict(self._settings.choices), rng))
        guard = guard_share([self.live_target]).guard(self._guard_rng.random())
        pack = mode.pack * (_DYNAMIC_PACK if dynamic else 1)
        found: list[Structure] = []
        for _ in range(_ATTEMPTS * max(mode.pack, _FEWEST_STRUCTURES) if self._ops and self._dtypes else 0):
            calls = sum(len(fills[0].calls) for fills in found)
            if sum(map(len, found)) >= room or (
                calls >= pack if mode.pack > 1 else len(found) >= _FEWEST_STRUCTURES
            ):
                break
            cases = self._graphs.cases(_FILLS_OF_A_GRAPH, bool(pattern)) if self._graphs else self._call()
            if not cases or (self._settings.checks == ("gradient",) and not cases[0].upstream):
                continue
            cases = list(map(Seeder().seeded, self._alike(cases, pattern)))
            cases = self._with_choices(self._dynamic(cases) if dynamic else cases, shared)
            found.append([replace(case, probe=probe, guard=guard) for case in cases])
        return found

    def record(self, results: Sequence[Result]) -> None:
        """Ends a batch, also one that met an error."""
        self.idle = 0 if results else self.idle + 1
        target, reached = self.live_target.target, {r.case.op for r in results if r.verdict.status in DECIDED}
        for op in self._in_batch:
            self.first_pass.record(op, [target], [target] if op in reached else [])
        self._in_batch = []
