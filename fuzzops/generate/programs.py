"""Batches for a target that runs programs: each has many structures, and many fills of each.

What keeps cases from sharing a compilation (backward, options, dynamic axes) is drawn once for a batch.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters.mode import BREAKS, PASSES, Option
from fuzzops.adapters.program import EAGER
from fuzzops.checks.purity import is_written
from fuzzops.checks.registry import PLAIN_CHECKS, PROBE_CHECKS
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import DECIDED
from fuzzops.core import catalogue, probes
from fuzzops.core.compile_options import Choice, CompileOptions
from fuzzops.core.finding import GRAPHS
from fuzzops.core.grammar import Vocabulary
from fuzzops.core.op import REQUIRED
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import program_forms
from fuzzops.generate.cases import Generator, GraphGenerator, upstream
from fuzzops.generate.dynamic_axes import with_dynamic_axes
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.forms import Forms
from fuzzops.generate.probing import guard_share
from fuzzops.generate.program_forms import Structure
from fuzzops.generate.seeding import Seeder
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source

# Of a random op's fills, one in so many is drawn from many times.
_FILLS_PER_DISTRIBUTION = 3
# Fills share a compilation, but each needs a run of the reference, which is dearer for a graph.
_FILLS_OF_A_CALL, _FILLS_OF_A_GRAPH = 16, 6
# In a batch of a mode that compiles each structure by itself. More would make a batch take minutes.
_FEWEST_STRUCTURES = 4
# Most invalid calls are rejected as they are traced, which takes a tenth of a compilation.
_INVALID_STRUCTURES = 16
# Together they take about as long as a full pack.
_STRUCTURES_WITH_NUMBERS = 8
# In a pack, for each op of the run. With few ops, a full pack would keep the other forms waiting for minutes.
_MOST_CALLS_OF_AN_OP = 12
# Of the batches. Dynamic shapes take much longer to compile.
_DYNAMIC_SHARE = 0.1
# Lengths of one and zero make compilers build again, so they come last and a pack is smaller.
_DYNAMIC_PACK = 0.1
# Of the single calls: those whose later tensors are weights, which compilers fold and lay out anew.
_STORED_SHARE = 0.3
# Of the batches: those whose programs take a changing number. Each is compiled alone, and several times.
_NUMBER_SHARE = 0.25
# Of the single calls that can write in place and have no backward. More with a number, as in an optimiser.
_IN_PLACE_SHARE, _IN_PLACE_SHARE_WITH_NUMBER = 0.25, 0.6
# Of the batches: those that turn on some flags of an option that has several. The default matters most.
_SEVERAL_SHARE = 0.3
# Of the batches: those that run all the passes that the user has named, and not only some.
_ALL_NAMED_SHARE = 0.7
# How often each probe is drawn for a batch.
_PROBES = {"": 5} | {name: check.share_in_modes for name, check in PROBE_CHECKS.items()}
# Batches are few, so these do not wait to be drawn: each shows bugs that no other batch can.
_EARLY_PROBES = (probes.INVALID, probes.METADATA)
# A graph with a backward costs over twice as much and cannot write, so the two kinds get like times.
_BACKWARD_OF_GRAPHS = 0.6
# Numbers change mostly in optimisers, which write and have no backward.
_BACKWARD_WITH_NUMBER = 0.4
# The draws for something that most draws give: a structure, options that suit it, or enough elements.
_ATTEMPTS = 4
# The float32 elements of an AVX-512 register. With fewer, a compiler's vector code does not run.
_VECTOR = 16
# An op's first try is in the commonest dtype, and each further one may cost a compilation of seconds.
_TRIES_TO_REACH = 4
# After so many batches in a row without a result, the target is taken to have none of these calls.
_IDLE_BATCHES = 50
# The chosen ops may form no graph at all, and each batch that looks for one takes seconds.
_BATCHES_WITHOUT_A_GRAPH = 2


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
            count = (
                most if option.name in given and rng.random() < _ALL_NAMED_SHARE else rng.integers(most) + 1
            )
            places = rng.permutation(len(values))[:count]
            value = tuple(dict.fromkeys(values[place] for place in sorted(places)))
        else:
            continue
        if value != option.default:
            yield Choice(option.name, value, tensor)


def _is_compiled_alone(probe: str) -> bool:
    """Whether its cases are plain single calls, outside any pack."""
    return probe == probes.INVALID or (probe in PROBE_CHECKS and PROBE_CHECKS[probe].needs_own_program)


class _Plan(NamedTuple):
    """What is drawn once for a batch."""

    pattern: tuple[float, ...]
    probe: str
    shared: tuple[Choice, ...]
    guard: str
    is_dynamic: bool
    has_number: bool


class ProgramSource(Source):
    """An endless, seeded source of one target's single calls, or of its graphs."""

    def __init__(
        self, live_target: LiveTarget, settings: Settings, rng: np.random.Generator, nodes: range
    ) -> None:
        self.live_target, self._idle = live_target, 0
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
        self._forms = Forms(rng.spawn(1)[0], [adapter], live_target.limits)
        self._upcoming: list[str] = []
        self._in_batch: list[str] = []
        self.first_pass = FirstPass(_TRIES_TO_REACH)
        self.first_pass.add(live_target.target, () if self.has_graphs else (op.name for op in self._ops))
        self._with_numbers = [op.name for op in self._ops if program_forms.has_numbers(op.name)]
        self._options = [
            option for option in self._mode.options if option.for_kernels or not adapter.is_kernel
        ]
        self._possible = {probes.INVALID} | {
            name
            for name, check in PROBE_CHECKS.items()
            if check.share_in_modes and any(check.probes(op.name, [adapter]) for op in self._ops)
        }
        self._due_probes = [] if self.has_graphs else list(_EARLY_PROBES)
        self._is_number_due = not self.has_graphs
        self._graphs = None
        if self.has_graphs:
            forms = {op: [option.name for option in listed] for op, listed in adapter.variants.items()}
            in_place = frozenset(op for op, listed in forms.items() if probes.IN_PLACE in listed)
            words = Vocabulary(frozenset(op.name for op in self._ops), self._dtypes, nodes, in_place)
            self._graphs = GraphGenerator(words, rng)

    @property
    def has_work(self) -> bool:
        lacks_graphs = self._graphs and not self._graphs.has_drawn
        return self._idle < (_BATCHES_WITHOUT_A_GRAPH if lacks_graphs else _IDLE_BATCHES)

    @property
    def has_reached_all(self) -> bool:
        return self.first_pass.is_over

    @property
    def has_slow_compiler(self) -> bool:
        return self.live_target.is_slow

    @property
    def _is_starting(self) -> bool:
        """Until every op, or a first pack of graphs, has run plainly. Other forms reach few in their time."""
        return not (self._graphs.has_drawn if self._graphs else self.first_pass.is_over)

    def _next_op(self) -> str:
        """Every op is reached first. Then it comes once more for each option, as each has its lowering."""
        if len(self._generators) == len(self._ops) and (unreached := self.first_pass.next(self._in_batch)):
            return unreached
        if not self._upcoming:
            for op in self._ops:
                options = sum(parameter.default is not REQUIRED for parameter in op.parameters.values())
                self._upcoming += [op.name] * (1 + options if self._generators else 1)
            self._rng.shuffle(self._upcoming)
        return self._upcoming.pop()

    def _call(self, name: str) -> Structure:
        self._in_batch.append(name)
        op, limits = catalogue.ops()[name], self.live_target.limits
        is_first, cases = name not in self._generators, Structure()
        if is_first:
            self._generators[name] = Generator(op, self._dtypes, self._rng, 1.0, limits)
        if is_first and "float32" in self._dtypes and "float32" in op.dtypes:
            # An op gets few structures. One has the commonest dtype, and enough elements for a vector.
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

    def _with_choices(self, cases: Structure, shared: tuple[Choice, ...]) -> Structure:
        options, given = self._options, dict(self._settings.choices)
        for _ in range(_ATTEMPTS):
            own = (choice for name in cases[0].tensors for choice in _chosen(options, given, self._rng, name))
            compile_options = replace(cases[0].compile_options, choices=(*shared, *own))
            if not self._adapter.program_gap(replace(cases[0], compile_options=compile_options)):
                break
        return [replace(case, compile_options=compile_options) for case in cases]

    def _probe(self) -> str:
        """Every op is reached with valid calls first. Then come the probes that are due."""
        checks = self._settings.checks
        plain = not PLAIN_CHECKS.isdisjoint(checks)
        asked = [
            probe
            for probe, weight in _PROBES.items()
            for _ in range(weight)
            if (probe in checks and probe in self._possible if probe else plain)
        ]
        if self.has_graphs or not self.first_pass.is_over:
            valid = [probe for probe in asked if not _is_compiled_alone(probe)]
            asked = valid if self.has_graphs else valid or asked
        for probe in self._due_probes if self.first_pass.is_over else ():
            if probe in asked:
                self._due_probes.remove(probe)
                return probe
        return asked[self._rng.integers(len(asked))] if asked else ""

    def _shared_choices(self) -> tuple[Choice, ...]:
        """A batch with breaks is not packed, and so would reach few ops."""
        given = dict(self._settings.choices)
        options = [
            option
            for option in self._options
            if option.name != BREAKS or BREAKS in given or not self._is_starting
        ]
        return tuple(_chosen(options, given, self._rng))

    def _with_number(self, cases: Structure, shared: tuple[Choice, ...]) -> Structure:
        plain = [replace(case, compile_options=CompileOptions(choices=shared)) for case in cases]
        return program_forms.with_changing_number(plain, self._adapter, self._rng)

    def _drawn(self, pattern: tuple[float, ...], probe: str, has_number: bool) -> Structure:
        rng = self._rng
        if self._graphs:
            cases = self._graphs.cases(_FILLS_OF_A_GRAPH, bool(pattern))
        else:
            cases = self._call(str(rng.choice(self._with_numbers)) if has_number else self._next_op())
        if not cases or (self._settings.checks == ("gradient",) and not cases[0].upstream):
            return []
        cases = list(map(Seeder().seeded, self._forms.of_all(self._alike(cases, pattern))))
        may_write = not (self._graphs or pattern or _is_compiled_alone(probe)) and self.first_pass.is_over
        if may_write and rng.random() < (_IN_PLACE_SHARE_WITH_NUMBER if has_number else _IN_PLACE_SHARE):
            return program_forms.in_place(cases, self._adapter)
        return cases

    def _pattern(self, has_number: bool = False) -> tuple[float, ...]:
        share = self._backward * (_BACKWARD_WITH_NUMBER if has_number and self._backward < 1 else 1)
        return tuple(upstream(self._rng)) if self._rng.random() < share else ()

    def _structures_of_one(self, plan: _Plan) -> list[Structure]:
        """Of one drawn structure."""
        # Only the programs of a pack must have one upstream gradient.
        is_alone = plan.has_number or _is_compiled_alone(plan.probe)
        pattern = self._pattern(plan.has_number) if is_alone else plan.pattern
        if not (cases := self._drawn(pattern, plan.probe, plan.has_number)):
            return []
        cases = [replace(case, guard=plan.guard) for case in cases]
        if plan.probe == probes.INVALID:
            return program_forms.invalid_forms(self._with_choices(cases, plan.shared), self._rng)
        if _is_compiled_alone(plan.probe):
            return program_forms.probed_forms(cases, PROBE_CHECKS[plan.probe], self._adapter, self._rng)
        if plan.has_number:
            cases = self._with_number(cases, plan.shared)
        else:
            cases = self._with_choices(
                with_dynamic_axes(cases, self._rng) if plan.is_dynamic else cases, plan.shared
            )
        if not cases:
            return []
        listed = (
            PROBE_CHECKS[plan.probe].probes(self._ops[0].name, [self._adapter])
            if plan.probe in PROBE_CHECKS
            else []
        )
        cases = [replace(case, probe=listed[0] if listed else plan.probe) for case in cases]
        is_asked = probes.DISTRIBUTION in self._settings.checks and not plan.has_number
        if is_asked and catalogue.op_of(cases[0]).is_random:
            # These are in no pack, so they need not have the batch's probe.
            drawing = cases[::_FILLS_PER_DISTRIBUTION]
            cases[::_FILLS_PER_DISTRIBUTION] = (replace(case, probe=probes.DISTRIBUTION) for case in drawing)
        return [cases]

    def _plan(self) -> _Plan:
        rng, mode = self._rng, self._mode
        pattern, is_dynamic = self._pattern(), mode.dynamic and rng.random() < _DYNAMIC_SHARE
        probe, shared = self._probe(), self._shared_choices()
        probe = probe or self._forms.upstream_probe(bool(pattern))
        guard = guard_share([self.live_target]).guard(self._guard_rng.random())
        may_have_number = mode.takes_numbers and not self._is_starting and not _is_compiled_alone(probe)
        may_have_number = may_have_number and probe != probes.METADATA
        is_due = self._is_number_due or rng.random() < _NUMBER_SHARE
        has_number = bool(may_have_number and self._with_numbers and is_due)
        self._is_number_due &= not has_number
        return _Plan(pattern, probe, shared, guard, is_dynamic, has_number)

    def _is_full(self, found: list[Structure], plan: _Plan) -> bool:
        if plan.probe == probes.INVALID:
            return len(found) >= _INVALID_STRUCTURES
        if plan.has_number:
            return len(found) >= _STRUCTURES_WITH_NUMBERS
        has_breaks = any(choice.option == BREAKS for choice in plan.shared)
        if self._mode.pack == 1 or has_breaks or _is_compiled_alone(plan.probe):
            return len(found) >= _FEWEST_STRUCTURES
        pack = self._mode.pack * (_DYNAMIC_PACK if plan.is_dynamic else 1)
        # A random op is compiled by itself, which costs as much as a good part of a pack.
        alone = sum(fills[0].probe == probes.DISTRIBUTION for fills in found) * pack / _FEWEST_STRUCTURES
        return alone + sum(len(fills[0].calls) for fills in found) >= min(
            pack, _MOST_CALLS_OF_AN_OP * len(self._ops)
        )

    def structures(self, room: int) -> list[Structure]:
        """With at most about `room` cases."""
        plan, found = self._plan(), list[Structure]()
        for _ in range(
            _ATTEMPTS * max(self._mode.pack, _FEWEST_STRUCTURES) if self._ops and self._dtypes else 0
        ):
            if sum(map(len, found)) >= room or self._is_full(found, plan):
                break
            found += self._structures_of_one(plan)
        return found

    def next_batch(self, allowance: Allowance) -> Batch:
        return Batch("", [self.live_target], Recurrence.SLOWLY, GRAPHS if self.has_graphs else "programs")

    def fill(self, batch: Batch, allowance: Allowance) -> None:
        batch.programs = self.structures(allowance.cases)
        for fills in batch.programs:
            for case in fills:
                batch.add(case, self.live_target)

    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        self._idle = 0 if results else self._idle + 1
        target = self.live_target.target
        reached = {result.case.op for result in results if result.verdict.status in DECIDED}
        for op in self._in_batch:
            self.first_pass.record(op, [target], [target] if op in reached else [])
        self._in_batch = []
