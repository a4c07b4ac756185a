"""Makes cases. This is the only module that drives Hypothesis.

Hypothesis draws the structure of a case and NumPy fills it several times, which is many times
cheaper than drawing elements. Shrinking works on the concrete case and needs nothing from here.
"""

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

from fuzzops.core import catalogue, dtypes, guards
from fuzzops.core.case import Call, Case, Ref, Tensor, members, with_members
from fuzzops.core.compile_options import CompileOptions
from fuzzops.core.grammar import Sketch, Vocabulary
from fuzzops.core.limits import STEERING, UNLIMITED, Limits
from fuzzops.core.op import REQUIRED, Op, Recipe
from fuzzops.core.shortcuts import Drawer
from fuzzops.generate.guide import Guide
from fuzzops.generate.seeding import Seeder
from fuzzops.kernels.narrowing import Confiner
from fuzzops.reference.expectation import is_valid

T = TypeVar("T")

# Executions for each structure, over all targets, once the guide has nothing more to ask for.
_EXECUTIONS, _FEWEST_FILLS = 32, 12
# Hypothesis opens a run with its simplest example, and after the tenth mostly copies parts of
# earlier ones. Each of those between draws several structures, since a run and an example are dear.
_RUN, _EXAMPLES = 24, 4
# A run costs as much as twenty of the catalogue's structures, and those are small enough for an example.
_LONG_RUN = 96
_SEEDS = st.integers(0, 2**64 - 1)
# A prime, so that the pattern falls differently on every row of the result.
_UPSTREAM_LENGTH = 61
# How many structures may fall outside a kernel's limits for each that is asked for.
_ATTEMPTS = 12
# Multiples make large tensors, of which a few fills would take seconds.
_ELEMENTS_PER_STRUCTURE = 2**16
_SELDOM, _LAST_VALUE_KIND = 0.15, 1 - 1e-9
# The state file stores these names.
_TENTHS = tuple(f"tenth {number} of the themes" for number in range(10))
# The value kinds below this give plain values. Wild ones leave little of a long graph decided.
_PLAIN_VALUE_KINDS, _PLAIN_SHARE = 0.42, 0.6

# Every setting is given: in CI the default profile would draw the same cases every night.
_SETTINGS = hypothesis.settings(
    backend="hypothesis",
    database=None,
    deadline=None,
    derandomize=False,
    phases=[hypothesis.Phase.generate],
    print_blob=False,
    suppress_health_check=list(hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


def draw_structures(draw_one: Callable[[Drawer], T], count: int, seed: int) -> list[T]:
    """Up to `count` independent ones."""
    drawn: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=_EXAMPLES)
    @hypothesis.given(st.data())
    def collect(data: st.DataObject) -> None:
        # The simplest example has no structures.
        if own := data.draw(_SEEDS):
            drawer = Drawer(Random(own ^ seed), data.draw)
            for _ in range(-(-count // (_EXAMPLES - 1))):
                drawn.append(draw_one(drawer))

    collect()
    # Hypothesis 6.179 keeps 7 KB of every run for good: the values of this weak cache refer to their keys.
    getattr(sys.modules.get("hypothesis.internal.conjecture.data"), "_DRAW_CHOICE_DATA", {}).clear()
    return drawn[:count]


def _plain(value: Any) -> Any:
    """What a user's strategy draws, in the types that a case holds."""
    if isinstance(value, np.ndarray):
        value = Tensor(value.dtype.name, np.array(value, order="C"))
    if isinstance(value, Tensor):
        return replace(value, requires_grad=value.dtype in dtypes.FORMATS)
    if isinstance(value, (tuple, list)):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _checked(op: Op, drawn: Any) -> dict[str, Any]:
    required = {name for name, parameter in op.parameters.items() if parameter.default is REQUIRED}
    if not (isinstance(drawn, dict) and required <= drawn.keys() <= op.parameters.keys()):
        shown = f"one of {', '.join(map(str, drawn))}" if isinstance(drawn, dict) else type(drawn).__name__
        raise TypeError(f"the strategy must give a dict of the arguments of {op.heading}, not {shown}")
    return {name: _plain(value) for name, value in drawn.items()}


def _kinds(recipe: object) -> Sequence[str]:
    """The names of a recipe's kinds of values, in even steps of `value_kind`."""
    return getattr(recipe, "kinds", None) or _TENTHS


def upstream(rng: np.random.Generator) -> list[float]:
    whole = rng.random() < 0.3
    drawn = np.floor(7 * rng.random(_UPSTREAM_LENGTH)) - 3 if whole else rng.standard_normal(_UPSTREAM_LENGTH)
    values: list[float] = drawn.tolist()
    return values


class Generator:
    """An endless, seeded source of one op's cases."""

    def __init__(
        self,
        op: Op,
        allowed: Collection[str],
        rng: np.random.Generator,
        backward: float,
        limits: Limits = UNLIMITED,
    ) -> None:
        """`backward` is the share of the cases that ask for gradients."""
        self._op, self._rng, self._backward = op, rng, backward
        weights = dtypes.WEIGHTS | dict.fromkeys(op.favours, max(dtypes.WEIGHTS.values()))
        taken = [name for name in op.dtypes if name in allowed and name in (limits.dtypes or allowed)]
        self._dtypes = [name for name in taken for _ in range(weights[name])]
        self._arguments = cache(op.arguments)
        self._structures: list[dict[str, Any]] = []
        self.limits, self._confiner = limits, None if limits == UNLIMITED else Confiner(op, limits)
        # A strategy may draw a shape and add axes to it, as to a batch of matrices. So the ranks are
        # steered in several ways, each as often as it pays.
        lowered = (tuple(rank - added for rank in limits.ranks if rank >= added) for added in range(3))
        self._steerings = [replace(limits, ranks=ranks) for ranks in dict.fromkeys([*lowered, ()])]
        self._yields = np.array([(1, 4) if place else (1, 1) for place in range(len(self._steerings))])
        self._steering, self._run = 0, _RUN // 4
        self.guard_share = guards.Shares()

    def _draw(self, draw: Drawer) -> dict[str, Any]:
        structure: dict[str, Any] = draw(self._arguments(draw.random.choice(self._dtypes)))
        return structure

    def _structure(self) -> dict[str, Any]:
        while not self._structures:
            if len(self._steerings) > 1:
                shares = (self._yields[:, 0] / self._yields[:, 1]) ** 2
                self._steering = int(self._rng.choice(len(shares), p=shares / shares.sum()))
            if self._confiner:
                # A way of steering earns its long runs.
                self._run = min(max(int(self._yields[self._steering, 0]), _RUN // 4), _RUN)
            token = STEERING.set(self._steerings[self._steering])
            try:
                self._structures = draw_structures(self._draw, self._run, int(self._rng.integers(2**63)))
            finally:
                STEERING.reset(token)
            self._run = min(5 * self._run, _LONG_RUN if self._op.in_balls else _RUN)
        structure = self._structures.pop()
        return self._op.completed(structure if self._op.in_balls else _checked(self._op, structure))

    def _fill(self, blank: Case, recipes: Mapping[str, Recipe | Tensor], value_kind: float) -> Case:
        """`blank` has the calls and the upstream gradient, which the fills of a structure share."""
        rng = self._rng
        guarding, sharing, backward, every = rng.random(4).tolist()
        tensors, is_tracked = dict[str, Tensor](), False
        for name, recipe in recipes.items():
            own = value_kind if sharing < 0.5 or not tensors else rng.random()
            tensor = recipe if isinstance(recipe, Tensor) else recipe.fill(rng, own)
            if tensor.requires_grad:
                if backward < self._backward and (every < 0.7 or rng.random() < 0.5):
                    is_tracked = True
                else:
                    tensor = tensor.untracked()
            tensors[name] = tensor
        return Case(
            tensors,
            blank.calls,
            blank.upstream if is_tracked else (),
            guard=self.guard_share.guard(guarding),
        )

    def _confined(self, case: Case) -> Case | None:
        if not self._confiner:
            return case
        confined, changed = self._confiner.confined(case)
        return confined if confined and (not changed or is_valid(confined)) else None

    def _filled(self, fills: int, guide: Guide | None, evenly: bool) -> list[Case]:
        """The cases of one structure. Empty if it lies outside the limits or the guide has no use for it."""
        structure = self._structure()
        if any(structure[name] is None for name in self.limits.seldom_none) and self._rng.random() > _SELDOM:
            return []
        recipes = {
            name: member
            for name, member in members(structure).items()
            if hasattr(member, "fill") or isinstance(member, Tensor)
        }
        call = Call(self._op.name, with_members(structure, {name: Ref(name) for name in recipes}))
        blank = Case({}, (call,), tuple(upstream(self._rng)) if self._backward else ())
        kinds, value_kind = _kinds(next(iter(recipes.values()), None)), self._rng.random()
        first = self._confined(self._fill(blank, recipes, value_kind))
        if self._confiner:
            self._yields[self._steering] += (first is not None, 1)
        if first is None or (guide and not (fills := guide.fills(first, fills))):
            return []
        if self.limits.multiples:
            fills = min(fills, max(_ELEMENTS_PER_STRUCTURE // max(first.elements, 1), 2))
        # More fills of nothing, or of tensors that were drawn whole, would be the same case again.
        if not first.elements or all(isinstance(recipe, Tensor) for recipe in recipes.values()):
            fills = min(fills, 1 + bool(recipes))
        seeder = Seeder()
        cases = [first := seeder.seeded(first)]
        if guide:
            guide.note(first, kinds[int(value_kind * len(kinds))])
        for number in range(fills - 1):
            value_kind = guide.value_kind(kinds) if guide else self._rng.random()
            value_kind = min((number + value_kind) / (fills - 1), _LAST_VALUE_KIND) if evenly else value_kind
            if case := self._confined(self._fill(blank, recipes, value_kind)):
                cases.append(case := seeder.seeded(case))
                if guide:
                    guide.note(case, kinds[int(value_kind * len(kinds))])
        return cases

    def cases(
        self,
        structures: int,
        targets: int = 2,
        fills: int = 0,
        guide: Guide | None = None,
        evenly: bool = False,
    ) -> list[Case]:
        """Without `fills`, each structure is filled as often as suits so many `targets`, or the guide.

        With `evenly` its fills span the kinds of values, for when there may never be another like it.
        """
        structures = guide.structures(structures) if guide and not fills else structures
        fills = fills or max(_EXECUTIONS // targets, _FEWEST_FILLS)
        groups: list[list[Case]] = []
        with np.errstate(all="ignore"):
            for _ in range(structures * _ATTEMPTS if self._dtypes else 0):
                if len(groups) < structures and (group := self._filled(fills, guide, evenly)):
                    groups.append(group)
        return [case for group in groups for case in group]


class GraphGenerator:
    """An endless, seeded source of graphs."""

    def __init__(self, vocabulary: Vocabulary, rng: np.random.Generator) -> None:
        self._rng = rng
        # A graph that writes has no backward.
        self._vocabularies = {False: vocabulary, True: replace(vocabulary, in_place=frozenset())}
        self._sketches: dict[bool, list[Sketch | None]] = {False: [], True: []}

    def _fill(self, sketch: Sketch, backward: bool, first: bool) -> Case:
        rng, tensors = self._rng, {}
        # The first fill has the weights that all share.
        plain = first or rng.random() < _PLAIN_SHARE
        for name, recipe in sketch.tensors.items():
            value_kind = rng.random() * (_PLAIN_VALUE_KINDS if plain or rng.random() < 0.5 else 1)
            tensors[name] = recipe if isinstance(recipe, Tensor) else recipe.fill(rng, value_kind)
        case = Case(tensors, sketch.calls, (1.0,), "", sketch.outputs, CompileOptions(sketch.weights))
        return case.changed({}) if backward else case.forward_only()

    def cases(self, fills: int, backward: bool) -> list[Case]:
        """Those of one graph. Empty if the vocabulary did not reach for one this time."""
        if not (sketches := self._sketches[backward]):
            strategy = catalogue.grammar().graphs(self._vocabularies[backward])
            sketches += draw_structures(
                lambda draw: draw(strategy), _RUN // 2, int(self._rng.integers(2**63))
            )
        with np.errstate(all="ignore"):
            sketch = sketches.pop() if sketches else None
            return [self._fill(sketch, backward, not number) for number in range(fills)] if sketch else []
