"""Inverses and linear systems of tensors, whose leading axes are the rows of a square matrix."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Axis, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axis_tuples
from .._choices import between, composed, one_in, shuffled
from .._shapes import shapes
from .matrices import DTYPES, Matrices, general, matrices, right_side
from .operands import Arguments, axis_of
from .solving import inv, solve


def _as_square(x: Ball, leading: int) -> Ball:
    rows, columns = math.prod(x.shape[:leading]), math.prod(x.shape[leading:])
    require(rows == columns, "the leading and the other axes must have as many elements", "shape")
    return x.reshape((rows, columns))


def tensorinv(x: Ball, ind: int = 2) -> Ball:
    require(ind > 0, "ind must be positive", "count")
    require(ind <= x.ndim, "there are not so many axes")
    return inv(_as_square(x, ind)).reshape(x.shape[ind:] + x.shape[:ind])


def tensorsolve(x: Ball, other: Ball, dims: tuple[Axis, ...] | None = None) -> Ball:
    """The axes `dims` of `x` are first moved to its end."""
    require(x.ndim and x.ndim >= other.ndim, "x must have the axes of other")
    axes = [axis_of(x, dim) for dim in dims or ()]
    require(len(set(axes)) == len(axes), "an axis is repeated")
    moved = x.move(lambda a: np.moveaxis(a, axes, range(-len(axes), 0)))
    require(moved.size == other.size**2, "there must be as many equations as unknowns", "shape")
    require(moved.shape[: other.ndim] == other.shape, "other must have the leading axes of x")
    solution = solve(_as_square(moved, other.ndim), other.reshape((other.size,)))
    return solution.reshape(moved.shape[other.ndim :])


def _sides(draw: st.DrawFn) -> tuple[Shape, Shape]:
    """Two shapes of as many elements."""
    rows = draw(shapes(min_rank=1, max_rank=3, max_size=17, max_elements=36))
    columns, merged = shuffled(draw, rows), draw(between(0, len(rows)))
    return rows, (*columns[merged:], math.prod(columns[:merged])) if draw(one_in(2)) else tuple(columns)


def _folded(whole: Shape, dims: Shape, rng: Generator, _: Shape, dtype: str, kind: str) -> Array:
    size = math.isqrt(math.prod(whole))
    return np.moveaxis(general(rng, (size, size), dtype, kind).reshape(whole), range(-len(dims), 0), dims)


def _regular(draw: st.DrawFn, dtype: str, whole: Shape, dims: Shape = ()) -> Matrices:
    """Tensors that have the shape `whole` once `dims` are at the end."""
    shape = np.moveaxis(np.empty(whole, bool), range(-len(dims), 0), dims).shape
    return matrices(draw, dtype, shape, partial(_folded, whole, dims))


@composed
def _inverses(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, columns = _sides(draw)
    return {"x": _regular(draw, dtype, rows + columns), "ind": len(rows)}


@composed
def _systems(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, columns = _sides(draw)
    dims = draw(axis_tuples(len(rows + columns))) if draw(one_in(2)) else None
    x = _regular(draw, dtype, rows + columns, dims or ())
    return {"x": x, "other": right_side(draw, dtype, rows), "dims": dims}


OPS = (
    Op("tensorinv", "linalg", _inverses, tensorinv, DTYPES),
    Op("tensorsolve", "linalg", _systems, tensorsolve, DTYPES),
)
