"""Ops that take parts of a tensor along one axis."""

import itertools
from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import Axis, Op, Position, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import axes, offsets
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes, sizes
from .._tensors import operand
from .operands import Arguments
from .selectors import axis_within, counts, resized, room

_MOST_PARTS = 256
_MOST_DRAWN_PARTS = 33


def _part(x: Ball, axis: int, key: slice | int) -> Ball:
    return x.move(lambda a: a[(slice(None),) * axis + (key,)])


def _few(count: int) -> int:
    require(count <= _MOST_PARTS, f"there would be more than {_MOST_PARTS} results")
    return count


def _cut(x: Ball, axis: int, cuts: Sequence[int]) -> tuple[Ball, ...]:
    return tuple(_part(x, axis, slice(*ends)) for ends in itertools.pairwise((0, *cuts, None)))


def narrow(x: Ball, dim: Axis, start: Position, length: int) -> Ball:
    axis = axis_within(x.ndim, dim)
    size = x.shape[axis]
    require(length >= 0, "the length is negative", "count")
    start += size * (start < 0)
    require(0 <= start <= size - length, "the part reaches outside the axis", "index")
    return _part(x, axis, slice(start, start + length))


def select(x: Ball, dim: Axis, index: Position) -> Ball:
    axis = axis_within(x.ndim, dim)
    require(-x.shape[axis] <= index < x.shape[axis], "the index is out of range", "index")
    return _part(x, axis, index)


def unfold(x: Ball, dim: Axis, size: int, step: int = 1) -> Ball:
    """The windows of `size` along an axis, whose elements go on a new last axis."""
    axis = axis_within(x.ndim, dim)
    require(step > 0 and 0 <= size <= x.shape[axis], "the window must fit, and must move", "count")
    starts = np.array(range(0, x.shape[axis] - size + 1, step))
    require_size((*resized(x.shape, axis, starts.size), size))
    windows = starts[:, None] + np.arange(size)
    return x.move(lambda a: np.moveaxis(a[(slice(None),) * axis + (windows,)], axis + 1, -1))


def split(x: Ball, size: int | tuple[int, ...], dim: Axis = 0) -> tuple[Ball, ...]:
    """Parts of one size, of which the last may be shorter, or of the sizes given."""
    axis = axis_within(x.ndim, dim)
    length = x.shape[axis]
    if isinstance(size, int):
        require(size > 0 or size == length, "the size must be positive", "count")
        _few(length // max(size, 1))
        return _cut(x, axis, range(size, length, size or 1))
    require(size, "there must be a size")
    require(min(size) >= 0, "a size is negative", "count")
    require(sum(size) == length, "the sizes must add up to the axis", "shape")
    return _cut(x, axis, list(itertools.accumulate(size[:-1])))


def chunk(x: Ball, chunks: int, dim: Axis = 0) -> tuple[Ball, ...]:
    """At most `chunks` parts of one size, of which the last may be shorter."""
    length = x.shape[axis_within(x.ndim, dim)]
    require(chunks > 0, "the number of chunks must be positive", "count")
    return split(x, -(-length // chunks) or (0,) * _few(chunks), dim)


def tensor_split(x: Ball, sections: int | tuple[int, ...], dim: Axis = 0) -> tuple[Ball, ...]:
    """So many parts, with the longer ones first, or the slices between the indices given."""
    axis = axis_within(x.ndim, dim)
    if isinstance(sections, tuple):
        return _cut(x, axis, sections)
    require(sections > 0, "the number of sections must be positive", "count")
    size, longer = divmod(x.shape[axis], _few(sections))
    return _cut(x, axis, [part * size + min(part, longer) for part in range(1, sections)])


def unbind(x: Ball, dim: Axis = 0) -> tuple[Ball, ...]:
    axis = axis_within(x.ndim, dim)
    return tuple(_part(x, axis, index) for index in range(_few(x.shape[axis])))


def _along(draw: st.DrawFn, dtype: str, least: int = 0, most: int = 4097) -> tuple[Arguments, int]:
    """A tensor and an axis, and the length of that."""
    shape = draw(shapes(min_rank=1, max_elements=4200))
    dim = draw(axes(len(shape)))
    length = min(max(shape[dim], least), most)
    return {"x": operand(draw, dtype, resized(shape, dim, length)), "dim": dim}, length


@composed
def _narrows(draw: st.DrawFn, dtype: str) -> Arguments:
    args, size = _along(draw, dtype)
    length = draw(counts(size))
    start = draw(counts(size - length))
    return {**args, "start": start - size if start < size and draw(one_in(4)) else start, "length": length}


@composed
def _selects(draw: st.DrawFn, dtype: str) -> Arguments:
    args, size = _along(draw, dtype, least=1)
    return {**args, "index": draw(counts(size - 1)) - size * draw(one_in(3))}


@composed
def _unfolds(draw: st.DrawFn, dtype: str) -> Arguments:
    args, length = _along(draw, dtype)
    size = length if draw(one_in(8)) else draw(sizes(max_size=min(length, room(args["x"].shape) + 1)))
    return {
        **args,
        "size": size,
        "step": pick(draw, (1, 1, 2, 3, size or 1, size + 1, length + 1)),
    }


def _part_count(draw: st.DrawFn, length: int) -> int:
    """Often one that divides `length`, which is all that some frameworks take."""
    if draw(one_in(2)):
        return draw(sizes(min_size=1, max_size=min(length + 2, _MOST_DRAWN_PARTS)))
    return pick(draw, [n for n in range(1, _MOST_DRAWN_PARTS) if (length or 6) % n == 0])


def _cuts(draw: st.DrawFn, length: int) -> list[int]:
    return sorted(draw(between(0, length)) for _ in range(draw(weighted({1: 4, 2: 4, 0: 1, 3: 2, 8: 1}))))


@composed
def _splits(draw: st.DrawFn, dtype: str) -> Arguments:
    args, length = _along(draw, dtype)
    if draw(one_in(2)):
        return {**args, "size": -(-length // _part_count(draw, length)) + draw(one_in(4))}
    ends = itertools.pairwise((0, *_cuts(draw, length), length))
    return {**args, "size": tuple(stop - start for start, stop in ends)}


@composed
def _chunks(draw: st.DrawFn, dtype: str) -> Arguments:
    args, length = _along(draw, dtype)
    return {**args, "chunks": _part_count(draw, length)}


@composed
def _tensor_splits(draw: st.DrawFn, dtype: str) -> Arguments:
    args, length = _along(draw, dtype)
    if draw(one_in(2)):
        return {**args, "sections": _part_count(draw, length)}
    cuts = _cuts(draw, length)
    if draw(one_in(3)):
        cuts = [draw(offsets(length, length, far=False)) for _ in cuts]
    return {**args, "sections": tuple(cuts)}


@composed
def _unbinds(draw: st.DrawFn, dtype: str) -> Arguments:
    return _along(draw, dtype, most=_MOST_DRAWN_PARTS)[0]


OPS = (
    Op("narrow", "splitting", _narrows, narrow, ALL),
    Op("select", "splitting", _selects, select, ALL),
    Op("unfold", "splitting", _unfolds, unfold, ALL),
    Op("split", "splitting", _splits, split, ALL),
    Op("chunk", "splitting", _chunks, chunk, ALL),
    Op("tensor_split", "splitting", _tensor_splits, tensor_split, ALL),
    Op("unbind", "splitting", _unbinds, unbind, ALL),
)
