"""Ops that read elements by index, or give their indices."""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array, convert
from fuzzops.core.op import Axis, Op, Position, Selector, broadcast, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import between, composed, one_in, weighted
from .._shapes import shapes, sizes
from .._tensors import INDEX_DTYPES, index_operand, operand
from .operands import Arguments
from .placing import picked, places_of
from .selectors import axis_within, counts, indices_of, integers_of, resized, room


def element_places(x: Ball, dim: int, index: Ball) -> Array:
    """The elements of `x` that `index` names, if it gives one coordinate of each, along `dim`."""
    axis = axis_within(x.ndim, dim)
    require(index.ndim, "the index must have an axis")
    require(index.ndim == x.ndim, "the index must have the rank of x", "rank")
    extents = resized(index.shape, axis, x.shape[axis])
    fits = all(size <= most for size, most in zip(extents, x.shape, strict=True))
    require(fits, "the index is larger than x along another axis", "shape")
    within = places_of(x.shape)[tuple(map(slice, extents))]
    return np.take_along_axis(within, indices_of(index, x.shape[axis]), axis)


def slice_places(x: Ball, dim: int, index: Ball, negative: bool = False) -> Array:
    """The elements of the slices of `x` along `dim` that the vector `index` names."""
    axis = axis_within(x.ndim, dim)
    require(index.ndim == 1, "the index must be a vector")
    require_size(resized(x.shape, axis, index.size))
    return places_of(x.shape)[(slice(None),) * axis + (indices_of(index, x.shape[axis], negative),)]


def coordinate_places(x: Ball, index: Ball) -> Array:
    """The elements of `x` that `index` names, if its last axis holds coordinates into the leading axes."""
    require(x.ndim >= 1 and index.ndim >= 1, "x and the index must have an axis")
    depth = index.shape[-1]
    require(depth <= x.ndim, "there are more coordinates than axes", "rank")
    shape = index.shape[:-1] + x.shape[depth:]
    require_size(shape)
    chosen = indices_of(index, np.array(x.shape[:depth], np.int64), negative=True)
    return np.broadcast_to(places_of(x.shape)[tuple(np.moveaxis(chosen, -1, 0))], shape)


def gather(x: Ball, dim: Axis, index: Selector) -> Ball:
    return picked(x, element_places(x, dim, index))


def index_select(x: Ball, dim: Axis, index: Selector) -> Ball:
    return picked(x, slice_places(x, dim, index))


def gather_nd(x: Ball, index: Selector) -> Ball:
    return picked(x, coordinate_places(x, index))


def take(x: Ball, index: Selector, mode: Literal["raise", "wrap", "clip"] = "raise") -> Ball:
    """Elements of the flattened `x`. `mode` says what becomes of an index that is out of range."""
    if mode == "raise":
        return picked(x, indices_of(index, x.size, negative=True))
    require(x.size, "there is no element to take")
    chosen = integers_of(index)
    return picked(x, chosen % x.size if mode == "wrap" else np.clip(chosen, 0, x.size - 1))


def take_along_dim(x: Ball, index: Selector, dim: Axis | None = None) -> Ball:
    """As `gather`, but the other axes broadcast. With no axis, both are flattened."""
    if dim is None:
        return picked(x, indices_of(index, x.size).reshape(-1))
    axis = axis_within(x.ndim, dim)
    require(index.ndim == x.ndim, "the index must have the rank of x", "rank")
    others = broadcast(resized(x.shape, axis, 1), resized(index.shape, axis, 1))
    require_size(resized(others, axis, index.shape[axis]))
    return picked(x, np.take_along_axis(places_of(x.shape), indices_of(index, x.shape[axis]), axis))


def nonzero_static(x: Ball, size: int, fill_value: Position = -1) -> Ball:
    """The first `size` rows of `argwhere`, and then rows of `fill_value`."""
    require_size((size, x.ndim))
    found, rows = np.argwhere(x.value != 0)[:size], np.full((size, x.ndim), fill_value, np.int64)
    rows[: len(found)] = found
    return Ball(rows, "int64")


def argwhere(x: Ball, dtype: Literal["int64", "int32"] = "int64") -> Ball:
    return Ball(convert(np.argwhere(x.value != 0), dtype), dtype)


@composed
def element_indices(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    narrowed = draw(one_in(3))
    index = [draw(between(min(size, 1), size)) if narrowed else size for size in shape]
    index[dim] = 1
    index[dim] = draw(sizes(max_size=min(room(tuple(index)), 4097))) if shape[dim] else 0
    return {
        "x": operand(draw, dtype, shape),
        "dim": dim,
        "index": index_operand(draw, tuple(index), shape[dim]),
    }


@composed
def slice_indices(draw: st.DrawFn, dtype: str, negative: bool = False) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    count = draw(sizes(max_size=min(room(shape) * shape[dim], 4097)))
    index = index_operand(draw, (count,), shape[dim], negative)
    return {"x": operand(draw, dtype, shape), "dim": dim, "index": index}


@composed
def coordinates(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    depth = 0 if draw(one_in(12)) else draw(between(1, len(shape)))
    batch = draw(shapes(max_rank=3, max_elements=room(shape[depth:])))
    if not all(shape[:depth]):
        batch = (0, *batch[1:])
    index = index_operand(draw, (*batch, depth), shape[:depth], negative=draw(one_in(6)))
    return {"x": operand(draw, dtype, shape), "index": index}


@composed
def _takes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    size = math.prod(shape)
    mode = draw(weighted({"raise": 4, "wrap": 1, "clip": 1})) if size else "raise"
    limit = size if mode == "raise" else 3 * size
    index = index_operand(draw, draw(shapes(max_rank=5)) if size else (0,), limit, draw(one_in(3)))
    return {"x": operand(draw, dtype, shape), "index": index, "mode": mode}


@composed
def _takes_along(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(5)):
        shape = draw(shapes(min_size=1))
        index = index_operand(draw, draw(shapes(max_rank=4)), math.prod(shape))
        return {"x": operand(draw, dtype, shape), "index": index}
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    count = draw(sizes(max_size=min(room(shape) * shape[dim], 4097)))
    own, other = (tuple(1 if draw(one_in(5)) else size for size in shape) for _ in range(2))
    index = index_operand(draw, resized(other, dim, count), shape[dim])
    return {"x": operand(draw, dtype, resized(own, dim, shape[dim])), "index": index, "dim": dim}


@composed
def _static_nonzeros(draw: st.DrawFn, dtype: str) -> Arguments:
    x = operand(draw, dtype, draw(shapes()), differentiable=False)
    size = draw(sizes()) if draw(one_in(2)) else draw(counts(math.prod(x.shape)))
    return {"x": x, "size": size, "fill_value": draw(weighted({-1: 4, 0: 1, 7: 1, -(2**40): 1}))}


@composed
def _argwheres(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes()), differentiable=False), "dtype": draw(INDEX_DTYPES)}


OPS = (
    Op("gather", "indexing", element_indices, gather, ALL),
    Op("index_select", "indexing", slice_indices, index_select, ALL),
    Op("gather_nd", "indexing", coordinates, gather_nd, ALL),
    Op("take", "indexing", _takes, take, ALL),
    Op("argwhere", "indexing", _argwheres, argwhere, ALL),
    Op("take_along_dim", "indexing", _takes_along, take_along_dim, ALL),
    Op("nonzero_static", "indexing", _static_nonzeros, nonzero_static, ALL),
)
