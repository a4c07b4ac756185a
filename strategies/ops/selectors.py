"""What picks elements: checks of axes, indices and masks, and recipes that pick no element twice."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from .._layouts import Layout, draw_layout
from .._shapes import MOST_ELEMENTS
from .._tensors import INDEX_DTYPES


def room(shape: Shape) -> int:
    """How many copies of `shape` a result may hold."""
    return max(MOST_ELEMENTS // max(math.prod(filter(None, shape)), 1), 1)


def axis_within(rank: int, dim: int) -> int:
    """`dim` counted from the front, for ops that need a real axis, of a result or of an operand."""
    require(rank, "there is no axis")
    require(-rank <= dim < rank, "the axis is out of range", "axis")
    return dim % rank


def distinct_axes(rank: int, dims: Shape) -> Shape:
    chosen = tuple(axis_within(rank, dim) for dim in dims)
    require(len(set(chosen)) == len(chosen), "an axis is named twice", "axis")
    return chosen


def resized(shape: Shape, axis: int, size: int) -> Shape:
    return tuple(size if place == axis % len(shape) else old for place, old in enumerate(shape))


def integers_of(index: Ball) -> Array:
    require(index.dtype in ("int32", "int64"), "the index must be int32 or int64")
    return index.value.astype(np.int64)


def indices_of(index: Ball, limit: Array | int, negative: bool = False) -> Array:
    """Indices below `limit`. With `negative` they may count from the end."""
    values = integers_of(index)
    require(((-limit * negative <= values) & (values < limit)).all(), "an index is out of range", "index")
    return values


def flags_of(mask: Ball) -> Array:
    require(mask.dtype == "bool", "the mask must be bool")
    return mask.value


@dataclass(frozen=True)
class Distinct:
    """The recipe for indices below `limit` that differ along `axis`, or all over if that is None."""

    dtype: str
    shape: Shape
    layout: Layout
    limit: int
    axis: int | None
    negative: bool

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        lines, axis = ([math.prod(self.shape)], 0) if self.axis is None else (list(self.shape), self.axis)
        count, lines[axis] = lines[axis], self.limit
        values = rng.random(lines).argsort(axis).take(np.arange(count), axis)
        # Kernels have fast paths for sorted indices.
        values = np.sort(values, axis) if value_kind > 0.8 else values
        if self.negative:
            values = values - self.limit * (rng.random(values.shape) < 0.5)
        return Tensor(self.dtype, values.reshape(self.shape).astype(self.dtype, order="C"), *self.layout)


def distinct_operand(
    draw: st.DrawFn, shape: Shape, limit: int, axis: int | None = None, negative: bool = False
) -> Distinct:
    return Distinct(draw(INDEX_DTYPES), shape, draw_layout(draw, shape, False), limit, axis, negative)


@dataclass(frozen=True)
class Mask:
    """The recipe for a mask that is true `count` times, so that other shapes can depend on that."""

    shape: Shape
    layout: Layout
    count: int

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        values = rng.permutation(math.prod(self.shape)) < self.count
        return Tensor("bool", values.reshape(self.shape), *self.layout)


@composed
def counts(draw: st.DrawFn, most: int) -> int:
    """How many of `most` things to take: at times one, all or none."""
    if draw(one_in(3)):
        return draw(weighted({min(most, 1): 2, most: 4, 0: 1}))
    return draw(between(min(most, 1), most))


def mask_operand(draw: st.DrawFn, shape: Shape, count: int | None = None) -> Mask:
    count = draw(counts(math.prod(shape))) if count is None else count
    return Mask(shape, draw_layout(draw, shape, False), count)
