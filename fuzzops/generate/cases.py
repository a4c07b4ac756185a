"""Makes cases: Hypothesis draws a structure, and NumPy fills its tensors several times.

That is many times cheaper than drawing elements. A fill takes a *value kind*, a number in [0, 1) by which
each tensor's recipe picks its kind of values.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.core import catalogue, guards
from fuzzops.core.case import Call, Case, Ref, members, with_members
from fuzzops.core.compile_options import CompileOptions
from fuzzops.core.grammar import Sketch, Vocabulary
from fuzzops.core.limits import UNLIMITED, Limits
from fuzzops.core.op import Op, Recipe, is_tensor
from fuzzops.core.tensor import Tensor
from fuzzops.generate import range_edges
from fuzzops.generate.drawing import draw_many
from fuzzops.generate.guide import Guide
from fuzzops.generate.seeding import Seeder
from fuzzops.generate.stated import StatedStructures
from fuzzops.generate.structures import Structure, Structures
from fuzzops.kernels.narrowing import Confiner
from fuzzops.reference.expectation import is_valid

Recipes = Mapping[str, Recipe | Tensor]

# Executions for each structure, over all targets, once the guide has nothing more to ask for.
_EXECUTIONS, _FEWEST_FILLS = 32, 12
# How many structures may fall outside a kernel's limits for each that is asked for.
_ATTEMPTS = 12
# Multiples and long axes make large tensors, of which a few fills would take seconds.
_ELEMENTS_PER_STRUCTURE, _FEWEST_LARGE_FILLS = 2**16, 2
# The elements after which a batch of stated sizes ends, so that it takes a second at most.
_STATED_BATCH = 2**19
_STATED_FILLS = 6
# Of the structures without a tensor that the kernel probably needs, so many are kept in case it does not.
_KEPT_WITH_NONE = 0.15
# A tensor's values are of the first tensor's kind so often, since some bugs need both to be special.
_SAME_KIND_SHARE = 0.5
# Of the cases with gradients, so many ask for all. The rest ask for some, since a backward may skip others.
_ALL_TRACKED_SHARE, _SOME_TRACKED_SHARE = 0.7, 0.5
# For the value kind 0: no guard, one kind of values, and all gradients.
_PLAINEST = (1.0, 0.0, 0.0, 0.0)
# Rounding must not bring a value kind up to 1.
_LAST_VALUE_KIND = 1 - 1e-9
# For a recipe that does not name its kinds. The state file stores these names.
_TENTHS = tuple(f"tenth {number} of the themes" for number in range(10))

# A prime, so that the pattern falls differently on every row of the result.
_UPSTREAM_LENGTH = 61
# So many upstream gradients are small whole numbers, with which many a backward is exact.
_WHOLE_UPSTREAM_SHARE, _LARGEST_WHOLE_UPSTREAM = 0.3, 3

# A graph runs its references as it is drawn, so a short batch pays for its start.
_GRAPHS_PER_BATCH = 12
# Wild values leave little of a long graph decided. So many fills are plain, and in the rest so many tensors.
_PLAIN_FILL_SHARE, _PLAIN_TENSOR_SHARE = 0.6, 0.5


def upstream(rng: np.random.Generator) -> list[float]:
    """A pattern that is repeated to make the gradient of a result."""
    if rng.random() < _WHOLE_UPSTREAM_SHARE:
        largest = _LARGEST_WHOLE_UPSTREAM
        drawn = np.floor((2 * largest + 1) * rng.random(_UPSTREAM_LENGTH)) - largest
    else:
        drawn = rng.standard_normal(_UPSTREAM_LENGTH)
    values: list[float] = drawn.tolist()
    return values


def _recipes(structure: Structure) -> Recipes:
    return {name: member for name, member in members(structure).items() if is_tensor(member)}


def _kinds(recipes: Recipes) -> Sequence[str]:
    """The names of the first tensor's kinds of values, in even steps of the value kind."""
    return getattr(next(iter(recipes.values()), None), "kinds", None) or _TENTHS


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
        self._structures = (StatedStructures if limits.inputs else Structures)(op, allowed, rng, limits)
        self._confiner = None if limits == UNLIMITED else Confiner(op, limits)
        self._is_pointwise = catalogue.grammar().stackings.get(op.name) == "pointwise"
        self.limits = limits
        self.guard_share = guards.Shares()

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
        if not self._structures.dtypes:
            return []
        wanted = guide.structures(structures) if guide and not fills else structures
        fills = fills or max(_EXECUTIONS // targets, _FEWEST_FILLS)
        cases: list[Case] = []
        with np.errstate(all="ignore"):
            for _ in range(wanted * _ATTEMPTS):
                if filled := self._cases_of(self._structures.take(wanted), fills, guide, evenly):
                    cases += filled
                    wanted -= 1
                if not wanted or (
                    self.limits.inputs and sum(case.elements for case in cases) > _STATED_BATCH
                ):
                    break
        return cases

    def _cases_of(self, structure: Structure, fills: int, guide: Guide | None, evenly: bool) -> list[Case]:
        """Empty if it lies outside the limits or the guide has no use for it."""
        rng = self._rng
        if (
            any(structure[name] is None for name in self.limits.seldom_none)
            and rng.random() > _KEPT_WITH_NONE
        ):
            return []
        recipes = _recipes(structure)
        call = Call(self._op.name, with_members(structure, {name: Ref(name) for name in recipes}))
        blank = Case({}, (call,), tuple(upstream(rng)) if self._backward else ())
        # A listed size begins with the plainest values, which the bound can decide.
        value_kind = 0.0 if self._structures.wanted else rng.random()
        first = self._confined(self._fill(blank, recipes, value_kind))
        self._structures.note(fitted=first is not None)
        if first is None or not (fills := self._fills_for(first, recipes, fills, guide)):
            return []

        kinds, seeder, cases = _kinds(recipes), Seeder(), list[Case]()

        def keep(case: Case, value_kind: float) -> None:
            cases.append(seeder.seeded(case))
            if guide:
                guide.note(cases[-1], kinds[int(value_kind * len(kinds))])

        keep(first, first_kind := value_kind)
        for number in range(fills - 1):
            value_kind = guide.value_kind(kinds) if guide else rng.random()
            if evenly:
                value_kind = min((number + value_kind) / (fills - 1), _LAST_VALUE_KIND)
            if case := self._confined(self._fill(blank, recipes, value_kind)):
                keep(case, value_kind)
        if guide and self._is_pointwise and rng.random() < range_edges.SHARE:
            edge = self._confined(range_edges.at_the_edge(cases[0], rng))
            if edge and edge is not cases[0]:
                # It takes the place of the last fill.
                del cases[max(len(cases) - 1, 1) :]
                keep(edge, first_kind)
        return cases

    def _fills_for(self, first: Case, recipes: Recipes, most: int, guide: Guide | None) -> int:
        """How many cases the structure of `first` gets, that one included."""
        fills = guide.fills(first, most) if guide else most
        if self.limits.inputs:
            # Each case is traced by itself, so more fills save little.
            fills = _STATED_FILLS if self._structures.wanted else min(fills, _STATED_FILLS)
        if self.limits.multiples or self.limits.max_size or self.limits.inputs:
            fills = min(fills, max(_ELEMENTS_PER_STRUCTURE // max(first.elements, 1), _FEWEST_LARGE_FILLS))
        if first.elements > _STATED_BATCH and self.limits.inputs:
            return min(fills, 1)
        # More fills of nothing, or of tensors that were drawn whole, differ only in the gradients asked for.
        if not first.elements or all(isinstance(recipe, Tensor) for recipe in recipes.values()):
            fills = min(fills, 2 if recipes else 1)
        return fills

    def _fill(self, blank: Case, recipes: Recipes, value_kind: float) -> Case:
        """`blank` has the calls and the upstream gradient, which the fills of a structure share."""
        rng = self._rng
        for_guard, for_kind, for_backward, for_tracking = rng.random(4).tolist() if value_kind else _PLAINEST
        has_one_kind, has_backward = for_kind < _SAME_KIND_SHARE, for_backward < self._backward
        tensors, is_tracked = dict[str, Tensor](), False
        for name, recipe in recipes.items():
            own_kind = value_kind if has_one_kind or not tensors else rng.random()
            tensor = recipe if isinstance(recipe, Tensor) else recipe.fill(rng, own_kind)
            if tensor.requires_grad:
                if has_backward and (for_tracking < _ALL_TRACKED_SHARE or rng.random() < _SOME_TRACKED_SHARE):
                    is_tracked = True
                else:
                    tensor = tensor.untracked()
            tensors[name] = tensor
        guard = self.guard_share.guard(for_guard)
        return Case(tensors, blank.calls, blank.upstream if is_tracked else (), guard=guard)

    def _confined(self, case: Case) -> Case | None:
        if not self._confiner:
            return case
        confined, changed = self._confiner.confined(case)
        return confined if confined and (not changed or is_valid(confined)) else None


class GraphGenerator:
    """An endless, seeded source of graphs."""

    def __init__(self, vocabulary: Vocabulary, rng: np.random.Generator) -> None:
        self._rng, self._grammar = rng, catalogue.grammar()
        # By whether there is a backward, which a graph that writes cannot have.
        self._vocabularies = {False: vocabulary, True: replace(vocabulary, in_place=frozenset())}
        self._sketches: dict[bool, list[Sketch | None]] = {False: [], True: []}
        self.has_drawn = False
        """Whether the vocabulary has reached for any graph."""

    def cases(self, fills: int, backward: bool) -> list[Case]:
        """Those of one graph. Empty if the vocabulary did not reach for one this time."""
        if not (sketches := self._sketches[backward]):
            graphs, seed = self._grammar.graphs(self._vocabularies[backward]), int(self._rng.integers(2**63))
            sketches += draw_many(lambda draw: draw(graphs), _GRAPHS_PER_BATCH, seed)
        if not (sketches and (sketch := sketches.pop())):
            return []
        self.has_drawn = True
        with np.errstate(all="ignore"):
            return [self._fill(sketch, backward, is_first=not number) for number in range(fills)]

    def _fill(self, sketch: Sketch, backward: bool, is_first: bool) -> Case:
        rng, tensors = self._rng, {}
        # The first fill has the weights that all share.
        all_plain = is_first or rng.random() < _PLAIN_FILL_SHARE
        for name, recipe in sketch.tensors.items():
            is_plain = all_plain or rng.random() < _PLAIN_TENSOR_SHARE
            value_kind = rng.random() * (self._grammar.plain_value_kinds if is_plain else 1)
            tensors[name] = recipe if isinstance(recipe, Tensor) else recipe.fill(rng, value_kind)
        case = Case(tensors, sketch.calls, (1.0,), "", sketch.outputs, CompileOptions(sketch.weights))
        return case.changed({}) if backward else case.forward_only()
