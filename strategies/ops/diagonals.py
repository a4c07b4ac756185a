"""Ops that read or write a diagonal."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array
from fuzzops.core.op import Axis, Op, Scalar, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axis_tuples, diagonals
from .._choices import between, composed, one_in
from .._shapes import MOST_ELEMENTS, shapes, sizes
from .._tensors import operand
from .operands import Arguments
from .placing import fill_values, picked, places_of, written
from .selectors import distinct_axes


def _diagonal_places(shape: Shape, offset: int, dim1: int, dim2: int) -> Array:
    require(len(shape) >= 2, "a diagonal needs two axes", "rank")
    rows, columns = distinct_axes(len(shape), (dim1, dim2))
    return places_of(shape).diagonal(max(-shape[rows], min(offset, shape[columns])), rows, columns)


def diagonal(x: Ball, offset: int = 0, dim1: Axis = 0, dim2: Axis = 1) -> Ball:
    return picked(x, _diagonal_places(x.shape, offset, dim1, dim2))


def diag_embed(x: Ball, offset: int = 0, dim1: Axis = -2, dim2: Axis = -1) -> Ball:
    require(x.ndim, "x must have an axis")
    square, batch = distinct_axes(x.ndim + 1, (dim1, dim2)), iter(x.shape)
    shape = tuple(x.shape[-1] + abs(offset) if axis in square else next(batch) for axis in range(x.ndim + 1))
    require_size(shape)
    places = _diagonal_places(shape, offset, dim1, dim2)

    def embedded(array: Array) -> Array:
        result = np.zeros(shape, array.dtype)
        result.reshape(-1)[places] = array
        return result

    return x.move(embedded)


def diagflat(x: Ball, offset: int = 0) -> Ball:
    return diag_embed(x.reshape((x.size,)), offset)


def diagonal_scatter(x: Ball, src: Ball, offset: int = 0, dim1: Axis = 0, dim2: Axis = 1) -> Ball:
    places = _diagonal_places(x.shape, offset, dim1, dim2)
    require(src.size == places.size or src.size == 1, "src must have the size of the diagonal", "shape")
    require(src.shape == places.shape, "src must have the shape of the diagonal")
    return written(x, places, src)


def fill_diagonal(x: Ball, value: Scalar, wrap: bool = False, offset: int = 0) -> Ball:
    """With `wrap`, the diagonal of a tall matrix leaves out a row and starts again."""
    require(x.ndim >= 2, "a diagonal needs two axes", "rank")
    require(not offset or (x.ndim == 2 and not wrap), "only a matrix that does not wrap takes an offset")
    if x.ndim > 2:
        require(len(set(x.shape)) == 1, "above two axes, all must have one length")
        return written(x, places_of(x.shape)[(np.arange(x.shape[0]),) * x.ndim], value)
    if wrap:
        return written(x, np.arange(0, x.size, x.shape[1] + 1), value)
    return written(x, _diagonal_places(x.shape, offset, 0, 1), value)


def _planes(draw: st.DrawFn, rank: int) -> Arguments:
    """Two axes, or else the op's own."""
    if draw(one_in(4)):
        return {}
    return dict(zip(("dim1", "dim2"), draw(axis_tuples(rank, min_size=2)), strict=False))


@composed
def _diagonals(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2))
    plane = {"dim1": 0, "dim2": 1} | _planes(draw, len(shape))
    offset = draw(diagonals(shape[plane["dim1"]], shape[plane["dim2"]]))
    return {"x": operand(draw, dtype, shape), "offset": offset, **plane}


@composed
def _diagonal_scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_diagonals(dtype))
    # Outside the matrix there is nothing to write.
    rows, columns = (max(args["x"].shape[args[dim]] - 1, 0) for dim in ("dim1", "dim2"))
    args["offset"] = args["offset"] if draw(one_in(4)) else draw(between(-rows, columns))
    places = _diagonal_places(args["x"].shape, args["offset"], args["dim1"], args["dim2"])
    return {**args, "src": operand(draw, dtype, places.shape)}


@composed
def _embeddings(draw: st.DrawFn, dtype: str) -> Arguments:
    length, offset = draw(sizes(max_size=65)), draw(diagonals(5, 5, allow_far=False))
    batch = draw(shapes(max_rank=5, max_elements=1 + MOST_ELEMENTS // (length + abs(offset) + 1) ** 2))
    return {"x": operand(draw, dtype, (*batch, length)), "offset": offset, **_planes(draw, len(batch) + 2)}


@composed
def _flat_diagonals(draw: st.DrawFn, dtype: str) -> Arguments:
    x = operand(draw, dtype, draw(shapes(max_elements=65)))
    return {"x": x, "offset": draw(diagonals(9, 9, allow_far=False))}


@composed
def _diagonal_fills(draw: st.DrawFn, dtype: str) -> Arguments:
    cube = draw(one_in(5))
    shape = (draw(between(0, 5)),) * draw(between(3, 4)) if cube else draw(shapes(min_rank=2, max_rank=2))
    wrap = draw(one_in(3))
    offset = draw(diagonals(*shape, allow_far=False)) if not (cube or wrap) and draw(one_in(3)) else 0
    value = draw(fill_values(dtype))
    return {"x": operand(draw, dtype, shape), "value": value, "wrap": wrap, "offset": offset}


OPS = (
    Op("diagonal", "diagonals", _diagonals, diagonal, ALL),
    Op("diag_embed", "diagonals", _embeddings, diag_embed, ALL),
    Op("diagflat", "diagonals", _flat_diagonals, diagflat, ALL),
    Op("diagonal_scatter", "diagonals", _diagonal_scatters, diagonal_scatter, ALL),
    Op("fill_diagonal", "diagonals", _diagonal_fills, fill_diagonal, ALL),
)
