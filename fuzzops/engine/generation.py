"""Makes cases. This is the only module that drives Hypothesis.

Hypothesis draws the structure of a case and NumPy fills it several times, which is many times
cheaper than drawing elements. Shrinking works on the concrete case and needs nothing from here.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st

from fuzzops import dtypes
from fuzzops.case import Case, Tensor, members, with_members
from fuzzops.op import Op, Recipe

# Executions for each structure, over all targets: drawing one costs as much as about six of them.
_EXECUTIONS, _FEWEST_FILLS = 32, 12
# Hypothesis opens a run with its simplest example, and after the tenth mostly copies parts of
# earlier ones. The nine between are independent draws, which reach the most shapes for their cost.
_RUN = 10
# A prime, so that the pattern falls differently on every row of the result.
_UPSTREAM_LENGTH = 61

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


def draw_structures(
    strategy: st.SearchStrategy[dict[str, Any]], count: int, seed: int
) -> list[dict[str, Any]]:
    drawn: list[dict[str, Any]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=count)
    @hypothesis.given(strategy)
    def collect(structure: dict[str, Any]) -> None:
        drawn.append(structure)

    collect()
    return drawn


class Generator:
    """An endless, seeded source of one op's cases."""

    def __init__(self, op: Op, allowed: Collection[str], rng: np.random.Generator, backward: float) -> None:
        """`backward` is the share of the cases that ask for gradients."""
        self._op, self._rng, self._backward = op, rng, backward
        weights = dtypes.WEIGHTS | dict.fromkeys(op.favours, max(dtypes.WEIGHTS.values()))
        weighted = [name for name in op.dtypes if name in allowed for _ in range(weights[name])]
        self._strategy = st.sampled_from(weighted).flatmap(cache(op.arguments))
        self._structures: list[dict[str, Any]] = []

    def _structure(self) -> dict[str, Any]:
        if not self._structures:
            drawn = draw_structures(self._strategy, _RUN, int(self._rng.integers(2**63)))
            self._structures = drawn[1:] or drawn
        return self._op.completed(self._structures.pop())

    def _upstream(self) -> list[float]:
        if self._rng.random() < 0.3:
            return list(map(float, self._rng.integers(-3, 4, _UPSTREAM_LENGTH)))
        values: list[float] = self._rng.standard_normal(_UPSTREAM_LENGTH).tolist()
        return values

    def _fill(self, structure: dict[str, Any], recipes: dict[str, Recipe]) -> Case:
        rng = self._rng
        theme, sharing, backward, every = rng.random(4).tolist()
        tensors = {}
        for name, recipe in recipes.items():
            tensor = recipe.fill(rng, theme if sharing < 0.5 else rng.random())
            if tensor.requires_grad and not (
                backward < self._backward and (every < 0.7 or rng.random() < 0.5)
            ):
                tensor = Tensor(tensor.dtype, tensor.values, tensor.strides, tensor.offset)
            tensors[name] = tensor
        args = with_members(structure, tensors)
        return Case.of(self._op.name, args, self._upstream() if backward < self._backward else ())

    def cases(self, structures: int, targets: int = 2, fills: int = 0) -> list[Case]:
        """Without `fills`, each structure is filled as often as suits so many `targets`."""
        fills = fills or max(_EXECUTIONS // targets, _FEWEST_FILLS)
        cases = []
        with np.errstate(all="ignore"):
            for _ in range(structures):
                structure = self._structure()
                recipes = {name: each for name, each in members(structure).items() if hasattr(each, "fill")}
                cases.append(self._fill(structure, recipes))
                # More fills of nothing would be the same case again.
                count = fills if cases[-1].elements else 2 if recipes else 1
                cases += [self._fill(structure, recipes) for _ in range(count - 1)]
        return cases
