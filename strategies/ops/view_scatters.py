"""Views by their strides, and copies of a tensor in which a view is replaced."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array
from fuzzops.core.op import Axis, Op, Position, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes, offsets
from .._choices import between, composed, one_in, pick, shuffled, weighted
from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments
from .placing import picked, places_of, written
from .selectors import axis_within, counts, resized
from .splitting import select


def _replaced(x: Ball, places: Array, src: Ball) -> Ball:
    fits = src.ndim <= places.ndim and all(
        size in (1, wanted) for size, wanted in zip(src.shape[::-1], places.shape[::-1], strict=False)
    )
    require(fits or src.size == places.size or not places.size, "src does not fit the view", "shape")
    require(src.shape == places.shape, "src must have the shape of the view")
    return written(x, places, src)


def slice_scatter(
    x: Ball,
    src: Ball,
    dim: Axis = 0,
    start: Position | None = None,
    end: Position | None = None,
    step: int = 1,
) -> Ball:
    axis = axis_within(x.ndim, dim)
    require(step, "the step is zero", "count")
    require(step > 0, "the step is negative")
    return _replaced(x, places_of(x.shape)[(slice(None),) * axis + (slice(start, end, step),)], src)


def select_scatter(x: Ball, src: Ball, dim: Axis, index: Position) -> Ball:
    return _replaced(x, select(Ball(places_of(x.shape), "int64"), dim, index).value, src)


def _reach(size: Shape, stride: Shape) -> int:
    """From the first element of a view to its last."""
    return sum(max(length - 1, 0) * step for length, step in zip(size, stride, strict=True))


def _strided_places(x: Ball, size: Shape, stride: Shape, offset: int) -> Array:
    require(len(size) == len(stride), "each axis needs one stride", "rank")
    require_size(size)
    require(all(0 <= step < 2**31 for step in (*stride, offset)), "a stride or the offset is out of range")
    require(not all(size) or offset + _reach(size, stride) < x.size, "the view reaches past x", "index")
    steps = (grid * step for grid, step in zip(np.indices(size, sparse=True), stride, strict=True))
    return np.asarray(sum(steps, np.full(size, offset)))


def as_strided(x: Ball, size: Shape, stride: Shape, storage_offset: Position = 0) -> Ball:
    """A view of a contiguous copy of `x`."""
    return picked(x, _strided_places(x, size, stride, storage_offset))


def as_strided_scatter(x: Ball, src: Ball, size: Shape, stride: Shape, storage_offset: Position = 0) -> Ball:
    return _replaced(x, _strided_places(x, size, stride, storage_offset), src)


@composed
def _slice_scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    start, end = (draw(offsets(shape[dim], shape[dim])) if draw(one_in(2)) else None for _ in range(2))
    step = draw(weighted({1: 8, 2: 4, 3: 2, 5: 1, 64: 1}))
    src = operand(draw, dtype, resized(shape, dim, len(range(shape[dim])[start:end:step])))
    return {
        "x": operand(draw, dtype, shape),
        "src": src,
        "dim": dim,
        "start": start,
        "end": end,
        "step": step,
    }


@composed
def _select_scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    rest = list(draw(shapes(min_rank=1)))
    dim = draw(axes(len(rest)))
    rest[dim] = max(rest[dim], 1)
    x, length = operand(draw, dtype, tuple(rest)), rest.pop(dim)
    index = draw(counts(length - 1)) - length * draw(one_in(3))
    return {"x": x, "src": operand(draw, dtype, tuple(rest)), "dim": dim, "index": index}


@composed
def _views(draw: st.DrawFn, dtype: str, may_overlap: bool = True) -> Arguments:
    """The strides come first, and `x` is then made just large enough for them, or a little larger."""
    size = draw(shapes(max_rank=5, max_elements=600))
    stride, span = [0] * len(size), 1
    overlaps = may_overlap and draw(one_in(2))
    for axis in shuffled(draw, range(len(size))):
        gap = draw(weighted({0: 4, 1: 1, 2: 1}))
        stride[axis] = pick(draw, (0, 1, 1, 2, span // 2, span)) if overlaps else span + gap
        span += max(size[axis] - 1, 0) * stride[axis]
    offset, rows = draw(between(0, 9)) if draw(one_in(2)) else 0, draw(between(1, 3))
    columns = math.ceil((offset + span + draw(weighted({0: 2, 1: 1, 7: 1}))) / rows)
    x = operand(draw, dtype, (columns,) if rows == 1 else (rows, columns))
    return {"x": x, "size": size, "stride": tuple(stride), "storage_offset": offset}


@composed
def _view_scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_views(dtype, may_overlap=False))
    return {**args, "src": operand(draw, dtype, args["size"])}


OPS = (
    Op("slice_scatter", "scattering", _slice_scatters, slice_scatter, ALL),
    Op("select_scatter", "scattering", _select_scatters, select_scatter, ALL),
    Op("as_strided", "shaping", _views, as_strided, ALL),
    Op("as_strided_scatter", "scattering", _view_scatters, as_strided_scatter, ALL),
)
