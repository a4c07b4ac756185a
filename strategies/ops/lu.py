"""The LU factorisation with partial pivoting."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers, Op
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, one_in
from .conditioning import conditioned, extremes, in_range, normwise, require_matrices
from .matrices import DTYPES, REGULAR, independent_columns, matrices, stack_shape, transposed
from .operands import Arguments


def _eliminated(stack: Array, preferred: Array) -> tuple[Array, Array, Array]:
    """The packed factors, the pivots and the order of the rows. A preferred pivot wins a near tie."""
    packed, pivots, matrices = stack.copy(), preferred.copy(), np.arange(len(stack))
    order = np.tile(np.arange(stack.shape[1]), (len(stack), 1))
    for step in range(pivots.shape[1]):
        # LAPACK compares complex numbers by this sum, which is within a factor of √2 of the modulus.
        size = np.abs(packed[:, step:, step].real) + np.abs(packed[:, step:, step].imag)
        near = (1 - linalg.FIRST_ORDER_LIMIT) / (math.sqrt(2) if packed.dtype.kind == "c" else 1)
        wanted = np.clip(preferred[:, step] - step, 0, size.shape[1] - 1)
        takes = (preferred[:, step] >= step) & (size[matrices, wanted] >= near * size.max(1))
        rows = pivots[:, step] = step + np.where(takes, wanted, size.argmax(1))
        for array in (packed, order):
            array[matrices, step], array[matrices, rows] = array[matrices, rows], array[matrices, step]
        below = slice(step + 1, None)
        packed[:, below, step] /= packed[:, step, step, None]
        packed[:, below, below] -= packed[:, below, step, None] * packed[:, None, step, below]
    return packed, pivots, order


def lu_factor(x: Ball, *, answers: Answers = None) -> tuple[Ball, Ball]:
    """L and U in one matrix, and the rows that were swapped, from 1. The derivative is for square ones."""
    require_matrices(x, square=False)
    *batch, rows, columns = x.shape
    values, count, total = in_range(x), min(rows, columns), math.prod(batch)
    conditioned(values[..., :count], share := linalg.direct(max(rows, columns), x.dtype))
    preferred = (
        answers[1].astype(np.int64).reshape(total, count) - 1 if answers else np.full((total, count), -1)
    )
    packed, pivots, order = _eliminated(values.reshape(total, rows, columns), preferred)
    packed = packed.reshape(x.shape)
    lower, upper = np.tril(packed[..., :count], -1) + np.eye(rows, count), np.triu(packed[..., :count, :])
    whole, of_lower, of_upper, lower_corner, upper_corner = (
        extremes(np.linalg.svd(matrix, compute_uv=False))
        for matrix in (values, lower, upper, lower[..., :count, :], upper[..., :count])
    )
    gain = 1 / (lower_corner[1] * upper_corner[1])
    relative, below = share * whole[0] * gain, np.tri(rows, columns, -1, dtype=bool)

    def formula(g: Array) -> Array:
        left, right = transposed(lower), transposed(upper)
        middle = np.where(below, left @ (g * below), (g * ~below) @ right)
        swapped = np.linalg.solve(left, middle) @ np.linalg.inv(right)
        return np.take_along_axis(swapped, order.argsort(1).reshape((*batch, rows, 1)), -2)

    factors = Ball(packed, x.dtype, relative * np.where(below, of_lower[0], of_upper[0]))
    if rows == columns:
        factors = factors.derived(
            (x, normwise(x.dtype, formula, gain * (of_lower[0] + of_upper[0]), relative))
        )
    return factors, Ball((pivots + 1).astype(np.int32).reshape((*batch, count)), "int32")


@composed
def factorised(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = stack_shape(draw, square=draw(one_in(2)))
    smooth = tuple(REGULAR) if shape[-1] == shape[-2] else ()
    return {"x": matrices(draw, dtype, shape, independent_columns, smooth=smooth)}


OPS = (Op("lu_factor", "linalg", factorised, lu_factor, DTYPES),)
