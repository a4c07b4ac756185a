"""What the catalogue says about its ops as nodes of a graph, and on stacks of their operands."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from fuzzops.core.case import Call, Ref, members
from fuzzops.core.inputs import Inputs
from fuzzops.core.op import Recipe
from fuzzops.core.tensor import Shape, Tensor

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Kind = Literal["moves", "smooth", "pointwise", "chooses"]
"""How the errors of an op's operands reach its results. An op of no kind needs exact operands.

- "moves": each element of the result is one of an operand's, or a constant.
- "smooth": it has no kink, and its reference passes errors on by itself.
- "pointwise": each element depends on one of each operand, and may have kinks and jumps.
- "chooses": it picks elements of its first operand by their order.
"""

Stacking = Literal["pointwise", "matrices", "axes", "batch"]
"""How one call can stand for several that differ only in their tensors' values.

- "pointwise": the tensors are brought to one rank, and stacked along a new first axis.
- "matrices": the same, if each has two axes or more.
- "axes": they have one rank, and are stacked. The arguments that name axes move on by one.
- "batch": they have one rank, and are joined along the first axis that they have.
"""


@dataclass(frozen=True)
class Sketch:
    """A graph whose structure is drawn and whose values are still to come."""

    tensors: Mapping[str, Recipe | Tensor]
    calls: tuple[Call, ...]
    outputs: tuple[str, ...]
    weights: tuple[str, ...]


@dataclass(frozen=True)
class Vocabulary:
    """What graphs may be made of."""

    ops: frozenset[str]
    dtypes: tuple[str, ...]
    nodes: range
    in_place: frozenset[str] = frozenset()
    """The ops that may write to their first tensor."""


@dataclass(frozen=True)
class Grammar:
    graphs: Callable[[Vocabulary], SearchStrategy[Sketch | None]]
    kinds: Mapping[str, Kind]
    views: Collection[str]
    """Ops whose result shares its operand's memory in every framework that has views."""
    may_alias: Collection[str]
    """Ops that do not only move data, and still may return their operand itself."""
    regrouped: Collection[str]
    """Arithmetic, which a compiler may put in another order."""
    contractions: Mapping[str, Callable[[Mapping[str, Shape]], int]]
    """Sums of products, which a compiler may start from what is added to them later. From the operands'
    shapes, each function gives at least the number of terms."""
    periodic: Collection[str]
    """Pointwise ops of which the ends of a wide bound say nothing, however large the value in it is."""
    unordered: Callable[[Call], bool]
    """Whether a call may give its results in any order."""
    plainest: tuple[tuple[str, Mapping[str, Any]], ...]
    """Pointwise calls on `x` that shrinking puts in the place of others, the plainest first."""
    stackings: Mapping[str, Stacking]
    plain_value_kinds: float
    """The value kinds below this fill a tensor with numbers of a moderate size."""
    stated: Callable[[Inputs, str, tuple[str, Any] | None], SearchStrategy[dict[str, Any] | None]]
    """Calls within a kernel's stated inputs, from a dtype and from the length that one axis must have."""
    example: Callable[[Inputs, str, Mapping[str, Any]], dict[str, Any] | None]
    """One plain call within them, from a dtype and from lengths and arguments."""
    stepwise: Collection[str]
    """Pointwise ops that are documented as several steps, each of which may overflow."""
    sums: Collection[str]
    """Sums, norms and what is built on them."""
    signed_zeros: Collection[str]
    """Ops, besides those that move data, of which the sign of a zero result is specified."""

    def is_view(self, call: Call) -> bool:
        """Index tensors and backward steps make a copy."""
        items = [item for name, item in members(call.args).items() if name not in call.args]
        copies = any(isinstance(i, Ref) or (isinstance(i, tuple) and (i[-1] or 1) < 0) for i in items)
        return call.op in self.views and not (copies or call.in_place)

    def is_fresh(self, op: str) -> bool:
        """Whether its result never shares memory with an operand."""
        return self.kinds.get(op) in ("smooth", "pointwise") and op not in self.may_alias
