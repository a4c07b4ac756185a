"""Tensors: Hypothesis draws a recipe, and NumPy fills it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.random import Generator

from fuzzops.core.dtypes import ALL, FORMATS, REAL, Array, convert
from fuzzops.core.op import Recipe
from fuzzops.core.tensor import Shape, Tensor

from ._choices import check_name, composed, pick, sampled_from
from ._dtypes import dtypes
from ._layouts import Layout, draw_layout
from ._shapes import broadcastable_shapes, shapes
from ._values import fill, kinds_for

_SEEDS = st.integers(0, 2**32 - 1)
INDEX_DTYPES = sampled_from(("int64", "int32"))


@dataclass(frozen=True)
class Untracked:
    """`recipe`, for a tensor that asks for no gradient."""

    recipe: Recipe

    @property
    def kinds(self) -> Sequence[str]:
        return getattr(self.recipe, "kinds", ())

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        return self.recipe.fill(rng, value_kind).untracked()


@dataclass(frozen=True)
class Values:
    """The recipe for a tensor of data."""

    dtype: str
    shape: Shape
    layout: Layout
    restrict: Callable[[Array], Array] | None = None
    """Maps any values into the op's domain."""
    differentiable: bool = True

    @cached_property
    def kinds(self) -> Sequence[str]:
        return kinds_for(self.dtype)

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        kinds = self.kinds
        values = fill(rng, math.prod(self.shape), self.dtype, kinds[int(value_kind * len(kinds))])
        if self.restrict:
            values = convert(self.restrict(values), self.dtype)
        return laid_out(self.dtype, values.reshape(self.shape), self.layout, self.differentiable)


@dataclass(frozen=True)
class Indices:
    """The recipe for a tensor of indices below `limits`, which broadcast along its last axis."""

    dtype: str
    shape: Shape
    layout: Layout
    limits: int | Shape
    negative: bool = False

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        limits = np.array(self.limits, np.int64)
        places = rng.random(self.shape)
        if value_kind > 0.85:
            places = np.full(self.shape, rng.random())
        elif value_kind > 0.7:
            places = np.rint(places)
        values = np.minimum((places * limits).astype(np.int64), limits - 1)
        if self.negative:
            values = values - limits * (rng.random(self.shape) < 0.5)
        return laid_out(self.dtype, np.asarray(values, self.dtype), self.layout, False)


def laid_out(dtype: str, values: Array, layout: Layout, differentiable: bool) -> Tensor:
    tensor = Tensor(dtype, values, layout.strides, layout.offset, differentiable and dtype in FORMATS)
    return tensor if layout.strides is None else tensor.with_values(values)


def operand(draw: st.DrawFn, dtype: str, shape: Shape, writable: bool = False, **options: Any) -> Values:
    return Values(dtype, shape, draw_layout(draw, shape, not writable), **options)


@composed
def operands(
    draw: st.DrawFn, dtype: str, shape: Shape, *, restrict: Callable[[Array], Array] | None = None
) -> Values:
    """A tensor among an op's arguments. fuzzops fills it many times, with every kind of values.

    `restrict` maps any values into the op's domain, as `np.abs` does for a square root.
    """
    check_name("dtype", dtype, ALL)
    return operand(draw, dtype, tuple(shape), restrict=restrict)


def index_operand(draw: st.DrawFn, shape: Shape, limits: int | Shape, negative: bool = False) -> Indices:
    # Expanding would repeat one axis's index for another.
    layout = draw_layout(draw, shape, isinstance(limits, int))
    return Indices(draw(INDEX_DTYPES), shape, layout, limits, negative)


@composed
def tensors(
    draw: st.DrawFn,
    *,
    dtype: str | st.SearchStrategy[str] | None = None,
    shape: Shape | st.SearchStrategy[Shape] | None = None,
    kinds: Sequence[str] | None = None,
    contiguous: bool = False,
) -> Tensor:
    """Tensors of any dtype, shape, layout and kind of values, unless told otherwise."""
    if dtype is None:
        suited = [name for name in REAL if set(kinds or ()) & set(kinds_for(name))]
        dtype = dtypes() if kinds is None else dtypes(among=suited or REAL)
    dtype = draw(dtype) if isinstance(dtype, st.SearchStrategy) else dtype
    check_name("dtype", dtype, ALL)
    shape = shapes() if shape is None else shape
    shape = tuple(draw(shape) if isinstance(shape, st.SearchStrategy) else shape)
    for kind in kinds or ():
        check_name("kind", kind, set(kinds_for("float32")))
    suitable = [kind for kind in kinds_for(dtype) if kinds is None or kind in kinds]
    if not suitable:
        raise InvalidArgument(f"None of {kinds=} applies to {dtype}.")
    kind = pick(draw, suitable)
    values = fill(np.random.default_rng(draw(_SEEDS)), math.prod(shape), dtype, kind)
    layout = Layout() if contiguous else draw_layout(draw, shape, True)
    return laid_out(dtype, values.reshape(shape), layout, False)


def masks(shape: Shape) -> st.SearchStrategy[Tensor]:
    """Bool tensors that broadcast to `shape`: all false, all true, sparse, dense or even."""
    return tensors(dtype="bool", shape=broadcastable_shapes(shape))


@composed
def indices(
    draw: st.DrawFn, size: int, *, shape: Shape | None = None, allow_negative: bool = False
) -> Tensor:
    """Int64 and int32 indices into an axis of `size`: spread out, at the two ends, or all the same."""
    if shape is None:
        shape = draw(shapes(min_rank=1, max_rank=1)) if size else (0,)
    if size < 1 and all(shape):
        raise InvalidArgument(f"Got {size=}, which has no index to fill {shape=} with.")
    rng = np.random.default_rng(draw(_SEEDS))
    return index_operand(draw, tuple(shape), size, allow_negative).fill(rng, rng.random())
