"""Products of tensors along chosen axes, and the trace."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FLOATS, SIGNED
from fuzzops.core.op import Axis, Op, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes, axis_tuples, diagonals
from .._choices import between, composed, one_in
from .._shapes import MOST_ELEMENTS, shapes, sizes
from .._tensors import operand
from .linear import DTYPES, expanded
from .operands import Arguments, alike, axis_of, cast


def _as_matrix(x: Ball, rows: Shape, columns: Shape) -> Ball:
    order = rows + columns
    moved = x if order == tuple(range(x.ndim)) else x.move(lambda a: a.transpose(order))
    return moved.reshape((x.count(rows), x.count(columns)))


def _contraction(x: Ball, other: Ball, mine: Shape, theirs: Shape) -> Ball:
    for first, second in zip(mine, theirs, strict=True):
        broadcast((x.shape[first],), (other.shape[second],))
    require([x.shape[a] for a in mine] == [other.shape[a] for a in theirs], "a contracted axis broadcasts")
    rows = tuple(axis for axis in range(x.ndim) if axis not in mine)
    columns = tuple(axis for axis in range(other.ndim) if axis not in theirs)
    require_size(shape := [x.shape[axis] for axis in rows] + [other.shape[axis] for axis in columns])
    return (_as_matrix(x, rows, mine) @ _as_matrix(alike(x, other), theirs, columns)).reshape(shape)


def tensordot(x: Ball, other: Ball, dims: int | tuple[Axis, ...], other_dims: tuple[Axis, ...] = ()) -> Ball:
    """A number contracts so many last axes of `x` with the first of `other`."""
    if isinstance(dims, int):
        require(0 <= dims <= min(x.ndim, other.ndim), "there are not so many axes", "count")
        return _contraction(x, other, tuple(range(x.ndim - dims, x.ndim)), tuple(range(dims)))
    require(dims and len(dims) == len(other_dims) and x.ndim and other.ndim, "the axes must come in pairs")
    mine, theirs = tuple(axis_of(x, d) for d in dims), tuple(axis_of(other, d) for d in other_dims)
    require(len(set(mine)) == len(set(theirs)) == len(dims), "an axis is repeated", "axis")
    return _contraction(x, other, mine, theirs)


def inner(x: Ball, other: Ball) -> Ball:
    if not (x.ndim and other.ndim):
        return x * alike(x, other)
    require(x.shape[-1] == other.shape[-1], "the last axes differ", "shape")
    return _contraction(x, other, (x.ndim - 1,), (other.ndim - 1,))


def vecdot(x: Ball, other: Ball, dim: Axis = -1) -> Ball:
    """`x` is conjugated."""
    require(x.ndim and x.ndim == alike(x, other).ndim, "the operands must have one rank")
    axis, shape = axis_of(x, dim), broadcast(x.shape, other.shape)
    require(x.shape[axis] == other.shape[axis], "the axis of the vectors broadcasts")
    return (x.conj() * other).sum((axis,)).reshape(shape[:axis] + shape[axis + 1 :])


def outer(x: Ball, other: Ball) -> Ball:
    require(x.ndim == other.ndim == 1, "the operands must be vectors", "rank")
    return kron(x.reshape((x.size, 1)), other)


def kron(x: Ball, other: Ball) -> Ball:
    rank = max(x.ndim, other.ndim)
    blocks, block = ((1,) * (rank - operand.ndim) + operand.shape for operand in (x, other))
    require_size(shape := [count * size for count, size in zip(blocks, block, strict=True)])
    left = x.reshape([size for count in blocks for size in (count, 1)])
    right = alike(x, other).reshape([size for count in block for size in (1, count)])
    return (left * right).reshape(shape)


def cross(x: Ball, other: Ball, dim: Axis = -1) -> Ball:
    require(x.ndim and x.ndim == alike(x, other).ndim, "the operands must have one rank")
    axis, shape = axis_of(x, dim), broadcast(x.shape, other.shape)
    require(shape[axis] == 3, "the vectors must have three elements", "shape")
    require(x.shape[axis] == other.shape[axis], "the axis of the vectors broadcasts")
    left, right = expanded(x, shape), expanded(other, shape)
    following, previous = (partial(np.roll, shift=shift, axis=axis) for shift in (-1, 1))
    return left.move(following) * right.move(previous) - left.move(previous) * right.move(following)


def trace(x: Ball, offset: int = 0, dim1: Axis = 0, dim2: Axis = 1, *, widens: bool = True) -> Ball:
    """With `widens`, integers are summed in int64."""
    require(x.ndim >= 2, "x must have at least two axes", "rank")
    first, second = axis_of(x, dim1), axis_of(x, dim2)
    require(first != second, "the axes must differ", "axis")
    within = max(min(offset, x.shape[second]), -x.shape[first])
    wide = cast(x, "int64") if widens and not x.is_float else x
    diagonal = wide.move(lambda a: a.diagonal(within, first, second))
    return diagonal.sum((diagonal.ndim - 1,)).reshape(diagonal.shape[:-1])


def _free(draw: st.DrawFn, summed: Shape, max_rank: int) -> Shape:
    room = max(min(MOST_ELEMENTS // max(math.prod(summed), 1), 90), 1)
    return draw(shapes(max_rank=max_rank, max_elements=room))


@composed
def _tensordots(draw: st.DrawFn, dtype: str) -> Arguments:
    summed = draw(shapes(max_rank=3, max_elements=1100))
    rows, columns = _free(draw, summed, 3), _free(draw, summed, 3)
    if not summed or draw(one_in(3)):
        x, other = operand(draw, dtype, rows + summed), operand(draw, dtype, summed + columns)
        return {"x": x, "other": other, "dims": len(summed)}
    args: Arguments = {}
    for name, dims, free in (("x", "dims", rows), ("other", "other_dims", columns)):
        rank = len(summed + free)
        order = draw(axis_tuples(rank, min_size=rank))
        placed = sorted(zip((axis % rank for axis in order), summed + free, strict=True))
        args |= {name: operand(draw, dtype, tuple(size for _, size in placed)), dims: order[: len(summed)]}
    return args


@composed
def _inners(draw: st.DrawFn, dtype: str) -> Arguments:
    summed = (draw(sizes()),)
    return {
        name: operand(draw, dtype, () if draw(one_in(12)) else _free(draw, summed, 3) + summed)
        for name in ("x", "other")
    }


@composed
def _factors(draw: st.DrawFn, min_rank: int, max_rank: int, dtype: str) -> Arguments:
    first = draw(shapes(min_rank=min_rank, max_rank=max_rank, max_elements=1100))
    second = draw(
        shapes(min_rank=min_rank, max_rank=max_rank, max_elements=MOST_ELEMENTS // max(math.prod(first), 1))
    )
    return {"x": operand(draw, dtype, first), "other": operand(draw, dtype, second)}


@composed
def _vectors(draw: st.DrawFn, lengths: st.SearchStrategy[int], dtype: str) -> Arguments:
    length = draw(lengths)
    batch = draw(shapes(max_rank=4, max_elements=4200 // max(length, 1)))
    args: Arguments = {"dim": draw(axes(len(batch) + 1)) if draw(one_in(2)) else -1}
    axis, broadcasts = args["dim"] % (len(batch) + 1), draw(one_in(4))
    for name in ("x", "other"):
        shape = tuple(1 if broadcasts and draw(one_in(3)) else size for size in batch)
        args[name] = operand(draw, dtype, (*shape[:axis], length, *shape[axis:]))
    return args


@composed
def _traces(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(2)):
        rows = draw(sizes(max_size=129))
        return {"x": operand(draw, dtype, (rows, rows if draw(between(0, 1)) else draw(sizes(max_size=129))))}
    shape = draw(shapes(min_rank=2, max_rank=5))
    dim1, dim2 = draw(axis_tuples(len(shape), min_size=2))[:2]
    offset = draw(diagonals(shape[dim1], shape[dim2]))
    return {"x": operand(draw, dtype, shape), "offset": offset, "dim1": dim1, "dim2": dim2}


OPS = (
    Op("tensordot", "linear", _tensordots, tensordot, (*FLOATS, "int64", *COMPLEX)),
    Op("inner", "linear", _inners, inner, DTYPES),
    Op("outer", "linear", partial(_factors, 1, 1), outer, DTYPES),
    Op("kron", "linear", partial(_factors, 0, 5), kron, DTYPES),
    Op("vecdot", "linear", partial(_vectors, sizes()), vecdot, (*FLOATS, *COMPLEX)),
    Op("cross", "linear", partial(_vectors, st.just(3)), cross, DTYPES),
    Op("trace", "linear", _traces, trace, (*FLOATS, *SIGNED, *COMPLEX)),
)
