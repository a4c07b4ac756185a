"""Builds a graph call by call. The references tell each result's shape, and reject what is not valid."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Call, Ref, members, with_members
from fuzzops.core.dtypes import Array
from fuzzops.core.grammar import Sketch, Vocabulary
from fuzzops.core.op import REQUIRED, Invalid, Recipe, Undefined, is_tensor
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import one_in, pick
from .._layouts import Layout
from .._shapes import MOST_ELEMENTS
from .._tensors import Untracked, Values, operand
from .kinds import KINDS, MAY_ALIAS, VIEWS

T = TypeVar("T")

# One in so many calls gets an option that its rule leaves out. Passes mostly match the defaults.
_WITH_AN_OPTION = 3


class Stuck(Exception):
    """The call cannot be made: its op was not chosen, it is not valid, or the graph is full."""


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    sample: Tensor
    base: str
    """The tensor whose memory it shares."""
    varies: bool = False
    """Whether its shape depends on values."""

    @property
    def shape(self) -> Shape:
        return self.sample.shape

    @property
    def ndim(self) -> int:
        return self.sample.ndim

    @property
    def dtype(self) -> str:
        return self.sample.dtype


@dataclass(frozen=True)
class _Fixed:
    tensor: Tensor

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        return self.tensor


def _ball(tensor: Tensor) -> Ball:
    wide = np.promote_types(tensor.values.dtype, np.float64)
    return Ball(tensor.values.astype(wide) if tensor.dtype in dtypes.FORMATS else tensor.values, tensor.dtype)


class Builder:
    def __init__(self, draw: st.DrawFn, vocabulary: Vocabulary, size: int) -> None:
        self.draw, self.vocabulary, self._size = draw, vocabulary, size
        self.nodes: list[Node] = []
        self.calls: list[Call] = []
        self._recipes: dict[str, Recipe] = {}
        self._weights: list[str] = []
        self._writable: set[str] = set()
        self._hidden: set[str] = set()
        self._rng = np.random.default_rng(0)

    @property
    def is_full(self) -> bool:
        return len(self.calls) >= self._size

    def one_in(self, count: int) -> bool:
        return self.draw(one_in(count))

    def pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise Stuck
        return pick(self.draw, choices)

    def op(self, names: str) -> str:
        """One of those that were chosen."""
        return self.pick([name for name in names.split() if name in self.vocabulary.ops])

    def given(self, recipe: Recipe | Tensor, differentiable: bool = True) -> Node:
        name, recipe = f"x{len(self._recipes)}", _Fixed(recipe) if isinstance(recipe, Tensor) else recipe
        self._recipes[name] = recipe if differentiable else Untracked(recipe)
        self.nodes.append(node := Node(name, recipe.fill(self._rng, 0.2), name))
        if not node.sample.overlaps:
            self._writable.add(name)
        return node

    def untrack(self, *inputs: Node) -> None:
        self._recipes |= {node.name: Untracked(self._recipes[node.name]) for node in inputs}

    def input(self, dtype: str, shape: Shape) -> Node:
        return self.given(operand(self.draw, dtype, shape))

    def weight(self, dtype: str, shape: Shape, restrict: Callable[[Array], Array] | None = None) -> Node:
        """Mostly a stored parameter, which a pass may fold or rewrite."""
        node = self.given(Values(dtype, shape, Layout(), restrict))
        if not self.one_in(4):
            self._weights.append(node.name)
            self._writable.discard(node.name)
        return node

    def _results(self, name: str, args: dict[str, Any]) -> tuple[Call, list[Node], list[Tensor]]:
        if self.is_full or name not in self.vocabulary.ops:
            raise Stuck
        op = catalogue.ops()[name]
        args = op.completed(args)
        operands = {key: value for key, value in members(args).items() if isinstance(value, Node)}
        try:
            op.check_types(with_members(args, {key: node.sample for key, node in operands.items()}))
            assert op.reference
            found = op.reference(
                **with_members(args, {k: _ball(node.sample) for k, node in operands.items()})
            )
        except (Invalid, Undefined):
            raise Stuck from None
        balls = found if isinstance(found, tuple) else (found,)
        if not 0 < len(balls) <= 4 or not all(isinstance(b, Ball) and b.size <= MOST_ELEMENTS for b in balls):
            raise Stuck
        # Only a single op's reference has a rule for a result in float8.
        if any(ball.dtype in dtypes.FLOAT8 for ball in balls):
            raise Stuck
        call = Call(name, with_members(args, {key: Ref(node.name) for key, node in operands.items()}))
        return (
            call,
            list(operands.values()),
            [Tensor(b.dtype, dtypes.convert(b.value, b.dtype)) for b in balls],
        )

    def _option(self, name: str, args: dict[str, Any]) -> dict[str, Any]:
        """An argument that is no tensor and that `args` lack, as the op's own strategy draws it."""
        op = catalogue.ops()[name]
        dtype = next((given.dtype for given in members(args).values() if isinstance(given, Node)), "")
        lacking = [p for p in op.parameters.values() if p.name not in args and p.default is not REQUIRED]
        if not (lacking and dtype in op.dtypes and self.one_in(_WITH_AN_OPTION)):
            raise Stuck
        drawn = op.completed(self.draw(op.arguments(dtype)))
        return self.pick(
            [
                {parameter.name: value}
                for parameter in lacking
                if not is_tensor(value := drawn[parameter.name])
                and value != parameter.default
                and (parameter.role != "dtype" or value in self.vocabulary.dtypes)
            ]
        )

    def call(self, name: str, /, **args: Any) -> Node:
        """The first result. Tensors are given as nodes."""
        with suppress(Stuck):
            return self.sized(name, None, **args, **self._option(name, args))
        return self.sized(name, None, **args)

    def sized(self, name: str, varies: bool | None, /, **args: Any) -> Node:
        """A call of which it is known whether its result's shape depends on values."""
        call, operands, samples = self._results(name, args)
        varies = any(node.varies for node in operands) if varies is None else varies
        names = tuple(f"t{len(self.nodes) + place}" for place in range(len(samples)))
        is_view = name in VIEWS and len(operands) == 1
        made = [
            Node(n, s, operands[0].base if is_view else n, varies)
            for n, s in zip(names, samples, strict=True)
        ]
        if KINDS.get(name) in ("smooth", "pointwise") and name not in MAY_ALIAS:
            self._writable.update(names)
        elif not is_view:
            self._writable.difference_update(node.base for node in operands)
        self.calls.append(replace(call, results=names))
        self.nodes += reversed(made)
        # The other results of an op that writes are the tensors that it was given.
        if catalogue.ops()[name].writes:
            self._hidden.update(names[1:])
        return made[0]

    def write(self, name: str, x: Node, /, **args: Any) -> Node:
        """The call in place, on `x`."""
        call, (_, *others), (result, *more) = self._results(name, {"x": x, **args})
        allowed = name in self.vocabulary.in_place and x.base in self._writable and x.dtype in dtypes.FLOATS
        fits = x.ndim and not more and (result.shape, result.dtype) == (x.shape, x.dtype)
        if not (allowed and fits) or x.base in [node.base for node in others]:
            raise Stuck
        self.calls.append(replace(call, in_place=True))
        return x

    def sketch(self) -> Sketch:
        """The outputs are what nothing reads after its last write, and at times an intermediate too."""
        by_name = {node.name: node for node in self.nodes}
        unread: dict[str, None] = {}
        for call in self.calls:
            operands = [by_name[name] for name in call.operands.values()]
            for node in operands:
                unread.pop(node.name, None)
            unread |= dict.fromkeys([operands[0].name] if call.in_place else call.results)
        made = [name for call in self.calls for name in call.results]
        if made and self.one_in(4):
            unread[self.pick(made)] = None
        unread = {name: None for name in unread if name not in self._hidden}
        used = {name for call in self.calls for name in call.operands.values()}
        recipes = {name: recipe for name, recipe in self._recipes.items() if name in used}
        return Sketch(recipes, tuple(self.calls), tuple(unread), tuple(n for n in self._weights if n in used))
