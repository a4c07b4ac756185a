"""What the references of linear algebra share: checks, norms, and results with a norm-wise bound.

Quantities that hold for a whole matrix keep two axes of length 1, so that they broadcast against it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzops.core.dtypes import PARTS, Array
from fuzzops.core.op import Undefined, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, Pullback
from fuzzops.reference.bounds import linalg

from .matrices import transposed


def require_matrices(x: Ball, square: bool = True) -> None:
    require(x.ndim >= 2, "a matrix needs two axes", "rank")
    require(not square or x.shape[-1] == x.shape[-2], "the matrix must be square", "shape")


def real_dtype(x: Ball) -> str:
    return PARTS.get(x.dtype, x.dtype)


def double(values: Array) -> Array:
    """LAPACK has no extended precision."""
    return np.asarray(values, np.complex128 if values.dtype.kind == "c" else np.float64)


def in_range(x: Ball) -> Array:
    """The values of matrices for which libraries promise a result."""
    size = np.abs(x.value).max((-2, -1), initial=0)
    low, high = linalg.safe_range(x.dtype)
    if not ((size == 0) | ((low <= size) & (size <= high))).all():
        raise Undefined("a matrix is not finite, or its scale is extreme")
    return double(x.value)


def norm(values: Any, axes: tuple[int, ...] = (-2, -1)) -> Array:
    return np.asarray(np.sqrt((np.abs(values) ** 2).sum(axes, keepdims=True)))


def extremes(singular: Array) -> tuple[Array, Array]:
    """The largest and the smallest of each row of singular values."""
    return singular.max(-1, initial=0)[..., None, None], singular.min(-1, initial=np.inf)[..., None, None]


def conditioned(values: Array, share: float) -> tuple[Array, Array]:
    """The relative error that the backward error `share` causes, and the norm of the inverse."""
    largest, smallest = extremes(np.linalg.svd(values, compute_uv=False))
    relative = share * largest / smallest
    if not (relative < linalg.FIRST_ORDER_LIMIT).all():
        raise Undefined("a matrix is singular, or nearly so")
    return relative, 1 / smallest


def normwise(dtype: str, formula: Callable[[Array], Array], gain: Any, relative: Any) -> Pullback:
    """The pullback by a linear `formula` whose norm is at most `gain`, from factors off by `relative`."""

    def pullback(g: Ball) -> Ball:
        own = linalg.GRADIENT_FACTOR * relative * norm(g.value)
        error = gain * (own if g.error is None else own + norm(g.radius)) + bounds.underflow(dtype)
        return Ball(formula(double(g.value)), dtype, np.where(np.isnan(error), np.inf, error))

    return pullback


def is_hermitian(values: Array) -> bool:
    return np.array_equal(values, transposed(values), equal_nan=True)


def among_hermitian(x: Ball) -> Ball:
    """`x` as an input that stays Hermitian, so that only that part of its gradient is fixed."""

    def pullback(g: Ball) -> Ball:
        free = g.value if x.claimed is None else np.nan_to_num(x.claimed, posinf=0, neginf=0)
        value = (g.value + transposed(g.value) + free - transposed(free)) / 2
        # The op is defined only on Hermitian matrices.
        return Ball(value, x.dtype, g.radius).undecided(not is_hermitian(x.value))

    return Ball(x.value, x.dtype).derived((x, pullback))


def rotation(basis: Array, answer: Array, groups: Array) -> Array:
    """The unitary matrix that brings `basis` nearest to `answer`, and mixes only columns of one group."""
    together = groups[..., :, None] == groups[..., None, : answer.shape[-1]]
    overlap = transposed(basis) @ double(np.where(np.abs(answer) < 2, answer, 0))
    left, _, right = np.linalg.svd(overlap * together, full_matrices=False)
    return np.asarray((left @ right) * together)
