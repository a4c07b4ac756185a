"""Makes cases. This is the only module that drives Hypothesis.

Hypothesis draws the structure of a case and NumPy fills it several times, which is many times
cheaper than drawing elements. Shrinking works on the concrete case and needs nothing from here.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

from fuzzops import catalogue, dtypes
from fuzzops.case import Case, Tensor, members, with_members
from fuzzops.grammar import Sketch, Vocabulary
from fuzzops.kernels.narrowing import Confiner
from fuzzops.limits import STEERING, UNLIMITED, Limits
from fuzzops.op import REQUIRED, Op, Recipe
from fuzzops.oracles.expectation import is_valid
from fuzzops.staging import Staging

T = TypeVar("T")

# Executions for each structure, over all targets: drawing one costs as much as about six of them.
_EXECUTIONS, _FEWEST_FILLS = 32, 12
# Hypothesis opens a run with its simplest example, and after the tenth mostly copies parts of
# earlier ones. The nine between are independent draws, which reach the most shapes for their cost.
_RUN = 10
# A prime, so that the pattern falls differently on every row of the result.
_UPSTREAM_LENGTH = 61
# How many structures may fall outside a kernel's limits for each that is asked for.
_ATTEMPTS = 12
# Multiples make large tensors, of which a few fills would take seconds.
_ELEMENTS_PER_STRUCTURE = 2**16
_SELDOM = 0.15
# The themes below this give plain values. Wild ones leave little of a long graph decided.
_PLAIN_THEMES, _PLAIN_SHARE = 0.42, 0.6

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


def draw_structures(strategy: st.SearchStrategy[T], count: int, seed: int) -> list[T]:
    drawn: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=count)
    @hypothesis.given(strategy)
    def collect(structure: T) -> None:
        drawn.append(structure)

    collect()
    return drawn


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
    required = {name for name, each in op.parameters.items() if each.default is REQUIRED}
    if not (isinstance(drawn, dict) and required <= drawn.keys() <= op.parameters.keys()):
        shown = f"one of {', '.join(map(str, drawn))}" if isinstance(drawn, dict) else type(drawn).__name__
        raise TypeError(f"the strategy must give a dict of the arguments of {op.heading}, not {shown}")
    return {name: _plain(value) for name, value in drawn.items()}


def upstream(rng: np.random.Generator) -> list[float]:
    if rng.random() < 0.3:
        return list(map(float, rng.integers(-3, 4, _UPSTREAM_LENGTH)))
    values: list[float] = rng.standard_normal(_UPSTREAM_LENGTH).tolist()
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
        weighted = [name for name in taken for _ in range(weights[name])]
        # Hypothesis cannot describe a cached lambda, and would fail at that in place of showing an error.
        cached = cache(op.arguments)
        self._strategy = st.sampled_from(weighted).flatmap(lambda dtype: cached(dtype)) if weighted else None
        self._structures: list[dict[str, Any]] = []
        self._limits, self._confiner = limits, Confiner(op, limits)
        # A strategy may draw a shape and add axes to it, as to a batch of matrices. So the ranks are
        # steered in several ways, each as often as it pays.
        lowered = (tuple(rank - added for rank in limits.ranks if rank >= added) for added in range(3))
        self._steerings = [replace(limits, ranks=ranks) for ranks in dict.fromkeys([*lowered, ()])]
        self._yields = np.array([(1, 4) if place else (1, 1) for place in range(len(self._steerings))])
        self._steering = 0

    def _structure(self) -> dict[str, Any]:
        if not self._structures:
            if len(self._steerings) > 1:
                shares = (self._yields[:, 0] / self._yields[:, 1]) ** 2
                self._steering = int(self._rng.choice(len(shares), p=shares / shares.sum()))
            token = STEERING.set(self._steerings[self._steering])
            try:
                assert self._strategy is not None
                drawn = draw_structures(self._strategy, _RUN, int(self._rng.integers(2**63)))
            finally:
                STEERING.reset(token)
            self._structures = drawn[1:] or drawn
        structure = self._structures.pop()
        return self._op.completed(structure if self._op.in_balls else _checked(self._op, structure))

    def _fill(self, structure: dict[str, Any], recipes: dict[str, Recipe | Tensor]) -> Case:
        rng = self._rng
        theme, sharing, backward, every = rng.random(4).tolist()
        tensors = {}
        for name, recipe in recipes.items():
            tensor = (
                recipe
                if isinstance(recipe, Tensor)
                else recipe.fill(rng, theme if sharing < 0.5 else rng.random())
            )
            if tensor.requires_grad and not (
                backward < self._backward and (every < 0.7 or rng.random() < 0.5)
            ):
                tensor = Tensor(tensor.dtype, tensor.values, tensor.strides, tensor.offset)
            tensors[name] = tensor
        args = with_members(structure, tensors)
        return Case.of(self._op.name, args, upstream(rng) if backward < self._backward else ())

    def _confined(self, case: Case) -> Case | None:
        if self._limits == UNLIMITED:
            return case
        confined, changed = self._confiner.confined(case)
        return confined if confined and (not changed or is_valid(confined)) else None

    def _filled(self, fills: int) -> list[Case]:
        """The cases of one structure. None, if it lies outside the limits."""
        structure = self._structure()
        given = members(structure)
        if any(structure[name] is None for name in self._limits.seldom_none) and self._rng.random() > _SELDOM:
            return []
        recipes = {
            name: each for name, each in given.items() if hasattr(each, "fill") or isinstance(each, Tensor)
        }
        first = self._confined(self._fill(structure, recipes))
        self._yields[self._steering] += (first is not None, 1)
        if first is None:
            return []
        # More fills of nothing, or of tensors that were drawn whole, would be the same case again.
        varies = first.elements and not all(isinstance(each, Tensor) for each in recipes.values())
        fills = (
            min(fills, max(_ELEMENTS_PER_STRUCTURE // max(first.elements, 1), 2))
            if self._limits.multiples
            else fills
        )
        more = (self._fill(structure, recipes) for _ in range(fills - 1 if varies else bool(recipes)))
        return [first, *filter(None, map(self._confined, more))]

    def cases(self, structures: int, targets: int = 2, fills: int = 0) -> list[Case]:
        """Without `fills`, each structure is filled as often as suits so many `targets`."""
        fills = fills or max(_EXECUTIONS // targets, _FEWEST_FILLS)
        groups: list[list[Case]] = []
        with np.errstate(all="ignore"):
            for _ in range(structures * _ATTEMPTS if self._strategy is not None else 0):
                if len(groups) < structures and (group := self._filled(fills)):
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
            theme = rng.random() * (_PLAIN_THEMES if plain or rng.random() < 0.5 else 1)
            tensors[name] = recipe if isinstance(recipe, Tensor) else recipe.fill(rng, theme)
        case = Case(tensors, sketch.calls, (1.0,), "", sketch.outputs, Staging(sketch.weights))
        return case.changed({}) if backward else case.forward_only()

    def cases(self, fills: int, backward: bool) -> list[Case]:
        """Those of one graph. None, if the vocabulary did not reach for one this time."""
        if not (sketches := self._sketches[backward]):
            strategy = catalogue.grammar().graphs(self._vocabularies[backward])
            drawn = draw_structures(strategy, _RUN, int(self._rng.integers(2**63)))
            sketches += drawn[1:] or drawn
        with np.errstate(all="ignore"):
            sketch = sketches.pop()
            return [self._fill(sketch, backward, not number) for number in range(fills)] if sketch else []
