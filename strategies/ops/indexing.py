"""Ops that read elements by index, or give their indices."""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import Array, convert
from fuzzops.op import Axis, Op, Selector, require, require_size

from .._arguments import axes
from .._choices import between, one_in
from .._shapes import shapes, sizes
from .._tensors import INDEX_DTYPES, index_operand, operand
from .operands import Arguments, axis_of


def _checked(index: Ball, low: Array | int, high: Array | int) -> Array:
    require(index.dtype in ("int32", "int64"), "the index must be int32 or int64")
    require(((low <= index.value) & (index.value < high)).all(), "an index is out of range", "index")
    return index.value


def gather(x: Ball, dim: Axis, index: Selector) -> Ball:
    axis = axis_of(x, dim)
    require(index.ndim == x.ndim >= 1, "the index must have the rank of x")
    within = tuple(slice(None) if i == axis else slice(size) for i, size in enumerate(index.shape))
    require(
        all(i == axis or size <= x.shape[i] for i, size in enumerate(index.shape)), "the index is too large"
    )
    chosen = _checked(index, 0, x.shape[axis])
    return x.move(lambda a: np.take_along_axis(a[within], chosen, axis))


def index_select(x: Ball, dim: Axis, index: Selector) -> Ball:
    axis = axis_of(x, dim)
    require(x.ndim >= 1 and index.ndim == 1, "x needs an axis, and the index must be a vector")
    require_size((*x.shape[:axis], index.size, *x.shape[axis + 1 :]))
    chosen = _checked(index, 0, x.shape[axis])
    return x.move(lambda a: a[(slice(None),) * axis + (chosen,)])


def gather_nd(x: Ball, index: Selector) -> Ball:
    """The last axis of `index` holds coordinates into the leading axes of `x`."""
    require(x.ndim >= 1 and index.ndim >= 1 and index.shape[-1] <= x.ndim, "too many coordinates")
    depth = index.shape[-1]
    shape = index.shape[:-1] + x.shape[depth:]
    require_size(shape)
    limits = np.array(x.shape[:depth], np.int64)
    coordinates = tuple(np.moveaxis(_checked(index, -limits, limits), -1, 0))
    return x.move(lambda a: np.broadcast_to(a[coordinates], shape))


def argwhere(x: Ball, dtype: Literal["int64", "int32"] = "int64") -> Ball:
    return Ball(convert(np.argwhere(x.value != 0), dtype), dtype)


def _room(shape: tuple[int, ...]) -> int:
    """How many copies of `shape` a result may hold."""
    return max(8200 // max(math.prod(shape), 1), 1)


@st.composite
def _gathers(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    narrowed = draw(one_in(3))
    index = [draw(between(min(size, 1), size)) if narrowed else size for size in shape]
    index[dim] = 1
    index[dim] = draw(sizes(max_size=min(_room(tuple(index)), 4097))) if shape[dim] else 0
    return {
        "x": operand(draw, dtype, shape),
        "dim": dim,
        "index": index_operand(draw, tuple(index), shape[dim]),
    }


@st.composite
def _index_selects(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    count = draw(sizes(max_size=min(_room(shape) * shape[dim], 4097)))
    return {"x": operand(draw, dtype, shape), "dim": dim, "index": index_operand(draw, (count,), shape[dim])}


@st.composite
def _gather_nds(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    depth = 0 if draw(one_in(12)) else draw(between(1, len(shape)))
    batch = draw(shapes(max_rank=3, max_elements=_room(shape[depth:])))
    if not all(shape[:depth]):
        batch = (0, *batch[1:])
    index = index_operand(draw, (*batch, depth), shape[:depth], negative=draw(one_in(6)))
    return {"x": operand(draw, dtype, shape), "index": index}


@st.composite
def _argwheres(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes()), differentiable=False), "dtype": draw(INDEX_DTYPES)}


OPS = (
    Op("gather", "indexing", _gathers, gather),
    Op("index_select", "indexing", _index_selects, index_select),
    Op("gather_nd", "indexing", _gather_nds, gather_nd),
    Op("argwhere", "indexing", _argwheres, argwhere),
)
