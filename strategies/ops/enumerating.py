"""Ops that list coordinates, or tuples of elements."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import DType, Op, Position, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import diagonals
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes, sizes
from .._tensors import index_operand, operand
from .joining import stack
from .operands import Arguments
from .placing import picked
from .repeating import meshgrid
from .selectors import indices_of

_INDICES = ("int64", "int32")
_LONGEST_TUPLE = 8
# Kernels lay out every tuple of positions, and then select the ordered ones.
_LONGEST_BY_TUPLE = {1: 4097, 2: 65, 3: 17, 4: 9, 5: 5}


def _triangle_indices(lower: bool) -> Callable[..., Ball]:
    def reference(row: int, col: int, offset: Position = 0, dtype: DType = "int64") -> Ball:
        require_size((row, col))
        diagonal = np.arange(col) - np.arange(row)[:, None]
        inside = diagonal <= offset if lower else diagonal >= offset
        return Ball(np.array(inside.nonzero(), dtype), dtype)

    return reference


def unravel_index(x: Ball, shape: Shape, *, keeps_dtype: bool = False) -> tuple[Ball, ...]:
    require(shape, "there must be an axis")
    require(min(shape) >= 0, "a size is negative", "count")
    require(0 < math.prod(shape) < 2**63, "the shape holds nothing, or more than an index can count")
    rest, coordinates = indices_of(x, math.prod(shape)), []
    dtype = x.dtype if keeps_dtype else "int64"
    for size in reversed(shape):
        rest, coordinate = np.divmod(rest, size)
        coordinates.append(Ball(coordinate.astype(dtype), dtype))
    return tuple(reversed(coordinates))


def combinations(x: Ball, r: int = 2, with_replacement: bool = False) -> Ball:
    require(x.ndim == 1, "x must be a vector", "rank")
    require(r >= 0, "r is negative", "count")
    require(1 <= r <= _LONGEST_TUPLE, "r is zero, or too large")
    require_size((x.size,) * r)
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    return picked(x, np.array(list(choose(range(x.size), r)), np.int64).reshape(-1, r))


def cartesian_prod(tensors: tuple[Ball, ...]) -> Ball:
    """That of one vector is the vector."""
    require(all(tensor.ndim <= 1 for tensor in tensors), "the tensors must be vectors", "rank")
    require(all(tensor.ndim for tensor in tensors), "a tensor is 0-d")
    columns = tuple(grid.reshape((grid.size,)) for grid in meshgrid(tensors))
    require_size((columns[0].size, len(columns)))
    return stack(columns, 1) if len(columns) > 1 else columns[0]


@composed
def _triangles(draw: st.DrawFn, dtype: str) -> Arguments:
    row, col = draw(shapes(min_rank=2, max_rank=2, max_elements=66000))
    return {"row": row, "col": col, "offset": draw(diagonals(row, col)), "dtype": dtype}


@composed
def _flat_indices(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, min_size=1))
    # No tensor has the shape, so it may be as large as an index can count.
    if dtype == "int64" and draw(one_in(3)):
        shape = (*shape, pick(draw, (2**16, 2**17 + 1, 2**31, 2**40 + 1)))
    x = index_operand(draw, draw(shapes(max_rank=4)), math.prod(shape))
    return {"x": replace(x, dtype=dtype), "shape": shape}


@composed
def _combinations(draw: st.DrawFn, dtype: str) -> Arguments:
    r = draw(weighted({2: 6, 3: 4, 1: 2, 4: 2, 5: 1}))
    length = draw(sizes(max_size=_LONGEST_BY_TUPLE[r])) if draw(one_in(2)) else r + draw(between(0, 2))
    return {"x": operand(draw, dtype, (length,)), "r": r, "with_replacement": draw(one_in(2))}


@composed
def _factors(draw: st.DrawFn, dtype: str) -> Arguments:
    lengths = draw(shapes(min_rank=1, max_rank=6, max_elements=2100))
    return {"tensors": tuple(operand(draw, dtype, (length,)) for length in lengths)}


OPS = (
    Op("tril_indices", "creation", _triangles, _triangle_indices(lower=True), _INDICES),
    Op("triu_indices", "creation", _triangles, _triangle_indices(lower=False), _INDICES),
    Op("unravel_index", "indexing", _flat_indices, unravel_index, _INDICES),
    Op("combinations", "repeating", _combinations, combinations, ALL),
    Op("cartesian_prod", "repeating", _factors, cartesian_prod, ALL),
)
