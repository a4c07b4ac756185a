"""`L @ D @ L^T` of symmetric or Hermitian matrices, packed as by LAPACK's sytrf for the lower triangle.

D has blocks of one or two rows. Each step swaps the last row of its block with the pivot's, in what is
left of the matrix, and stores its multipliers below the block.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers, Op, Selector, Undefined, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, one_in
from . import matrices as recipes
from .conditioning import conditioned, in_range, norm, require_matrices
from .matrices import DTYPES, matrices, right_side, stack_shape
from .operands import Arguments
from .pivots import pivots_of, require_pivots
from .solving import require_system, solved, system_shapes

# Bunch and Kaufman's threshold, which makes the growth of the elements least.
_THRESHOLD = (1 + math.sqrt(17)) / 8


def _mirror(values: Array, hermitian: bool) -> Array:
    return recipes.transposed(values) if hermitian else values.swapaxes(-1, -2)


def _chosen(rest: Array) -> tuple[int, int]:
    """The width of the next block, and the row to swap into it."""
    size = np.abs(rest.real) + np.abs(rest.imag)
    row = int(size[:, 0].argmax())
    if size[0, 0] >= _THRESHOLD * size[row, 0]:
        return 1, 0
    beside = np.delete(size[row], row).max()
    if size[0, 0] * beside >= _THRESHOLD * size[row, 0] ** 2:
        return 1, 0
    return (1 if size[row, row] >= _THRESHOLD * beside else 2), row


def _swapped(count: int, width: int, row: int) -> Array:
    order = np.arange(count)
    order[[width - 1, row]] = row, width - 1
    return order


def _is_stable(rest: Array, width: int, row: int) -> bool:
    if not width - 1 <= row < len(rest):
        return False
    order = _swapped(len(rest), width, row)
    rest = rest[order][:, order]
    if not np.linalg.det(block := rest[:width, :width]):
        return False
    update = rest[width:, :width] @ np.linalg.solve(block, rest[:width, width:])
    return bool(np.abs(update).max(initial=0) <= linalg.PIVOT_GROWTH * np.abs(rest).max())


def _eliminated(rest: Array, preferred: Array | None, share: float) -> tuple[Array, Array, Array]:
    """The packed factors of one matrix, their error, and the pivots. Any stable pivot may be preferred."""
    packed, error, pivots = np.zeros_like(rest), np.zeros(rest.shape), np.zeros(len(rest), np.int32)
    # How each row that is left was combined from the matrix's own, and so from those of the backward error.
    origins, step, backward = np.eye(len(rest)), 0, 0.0
    while len(rest):
        width, row = _chosen(rest)
        if preferred is not None:
            theirs = 1 if preferred[step] > 0 else 2, abs(int(preferred[step])) - 1 - step
            width, row = theirs if theirs != (width, row) and _is_stable(rest, *theirs) else (width, row)
        order, end = _swapped(len(rest), width, row), step + width
        rest, origins = rest[order][:, order], origins[order]
        backward, weights = max(backward, share * norm(rest).item()), norm(origins, (-1,))
        inverse = np.linalg.inv(rest[:width, :width])
        multipliers = rest[width:, :width] @ inverse
        origins = origins[width:] - multipliers @ origins[:width]
        drift = backward * norm(weights[:width]) * norm(inverse)
        if not drift * norm(weights[:width]) < linalg.FIRST_ORDER_LIMIT:
            raise Undefined("a pivot is nearly singular")
        packed[step:, step:end] = np.concatenate([np.tril(rest[:width, :width]), multipliers])
        error[step:end, step:end] = np.tril(backward * weights[:width] * weights[:width].T)
        error[end:, step:end] = drift * norm(origins, (-1,))
        pivots[step:end] = (step + row + 1) * (1 if width == 1 else -1)
        rest, step = rest[width:, width:] - multipliers @ rest[:width, width:], end
    return packed, error, pivots


def ldl_factor(x: Ball, hermitian: bool = False, *, answers: Answers = None) -> tuple[Ball, Ball]:
    require_matrices(x)
    is_symmetric = np.array_equal(x.value, _mirror(x.value, hermitian), equal_nan=True)
    require(is_symmetric, "the matrix must be symmetric, or Hermitian if that is said")
    conditioned(values := in_range(x), share := linalg.direct(x.shape[-1], x.dtype))
    packed, error, pivots = np.zeros_like(values), np.zeros(x.shape), np.zeros(x.shape[:-1], np.int32)
    for place in np.ndindex(x.shape[:-2]):
        preferred = answers[1][place] if answers else None
        packed[place], error[place], pivots[place] = _eliminated(values[place], preferred, share)
    return Ball(packed, x.dtype, error), Ball(pivots, "int32")


def _blocks(pivots: list[int]) -> Iterator[tuple[int, int, int]]:
    """Where each starts and ends, and the row that was swapped into it."""
    step = 0
    while step < len(pivots):
        end, row = step + (1 if pivots[step] > 0 else 2), abs(pivots[step]) - 1
        require(end <= len(pivots) and pivots[end - 1] == pivots[step], "negative pivots come in pairs")
        require(row >= end - 1, "a pivot names a row that is done")
        yield step, end, row
        step = end


def ldl_solve(x: Ball, pivots: Selector, other: Ball, hermitian: bool = False) -> Ball:
    """`x` and `pivots` are the results of `ldl_factor`."""
    require_pivots(x, pivots)
    rows = np.abs(pivots.value)
    require(((rows >= 1) & (rows <= x.shape[-2])).all(), "a pivot is out of range", "index")
    blocks = {place: list(_blocks(pivots.value[place].tolist())) for place in np.ndindex(x.shape[:-2])}
    require_system(x, other)
    packed = in_range(x)
    if hermitian and packed.diagonal(0, -2, -1).imag.any():
        raise Undefined("the diagonal of a Hermitian matrix is real")
    lower, middle = np.zeros_like(packed) + np.eye(x.shape[-1]), np.zeros_like(packed)
    for place, steps in blocks.items():
        for step, end, row in steps:
            block, factor = np.tril(packed[place][step:end, step:end]), lower[place]
            if abs(block[-1, 0]) < linalg.safe_range(x.dtype)[0] * np.abs(block).max():
                raise Undefined("no factorisation makes one block of two that are apart")
            middle[place][step:end, step:end] = block + _mirror(np.tril(block, -1), hermitian)
            factor[:, [end - 1, row]] = factor[:, [row, end - 1]]
            factor[:, step:end] += factor[:, end:] @ packed[place][end:, step:end]
    solution = Ball(other.value, x.dtype)
    for matrix in (lower, middle, _mirror(lower, hermitian)):
        solution = solved(Ball(matrix, x.dtype), solution)
    return solution


def _symmetric(hermitian: bool, rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """A small diagonal needs blocks of two."""
    values = recipes.hermitian(rng, shape, dtype, kind)
    if not hermitian:
        values = np.tril(values) + _mirror(np.tril(values, -1), False)
    return np.asarray(values * (1 - np.eye(shape[-1]) * rng.choice((0, 0, 0.9, 1))))


def _packed(hermitian: bool, rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    diagonal = rng.uniform(0.5, 2, shape) * np.sign(recipes.general(rng, shape, dtype, "dense"))
    lower = np.tril(recipes.triangular(rng, shape, dtype, kind, upper=False, diagonal="unit"), -1)
    return np.asarray(lower + np.eye(shape[-1]) * (diagonal.real if hermitian else diagonal))


@composed
def _factorised(draw: st.DrawFn, dtype: str) -> Arguments:
    build = partial(_symmetric, hermitian := draw(one_in(2)))
    return {"x": matrices(draw, dtype, stack_shape(draw), build, smooth=()), "hermitian": hermitian}


@composed
def _systems(draw: st.DrawFn, dtype: str) -> Arguments:
    (shape, sides), hermitian = system_shapes(draw), draw(one_in(2))
    return {
        "x": matrices(draw, dtype, shape, partial(_packed, hermitian), smooth=(), scaled=False),
        "pivots": pivots_of(draw, shape, has_blocks=True),
        "other": replace(right_side(draw, dtype, sides), differentiable=False),
        "hermitian": hermitian,
    }


OPS = (
    Op("ldl_factor", "linalg", _factorised, ldl_factor, DTYPES),
    Op("ldl_solve", "linalg", _systems, ldl_solve, DTYPES),
)
