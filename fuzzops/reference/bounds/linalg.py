"""Allowances for linear algebra. They are norm-wise: every element of a matrix gets the same one.

A stable algorithm returns the exact result for a matrix that is off by a small share of its norm,
the backward error. The condition number turns that into the error of the result. The reference works
in float64 at best, so the shares are twice what one algorithm needs.
"""

import numpy as np

from fuzzops.core.dtypes import COMPLEX, FORMATS, Array
from fuzzops.reference import bounds

DIRECT_ULPS = (8, 2)
"""For elimination, substitution and reflections: a constant, and so many more for each row."""
ITERATIVE_ULPS = (128, 4)
"""LAPACK's SVD neglects what is below 49 eps in float64, and Jacobi sweeps on a GPU round often."""
GRADIENT_FACTOR = 4
"""A backward formula uses the stored factors several times."""
FIRST_ORDER_LIMIT = 1 / 32
"""Past this relative error, perturbation bounds no longer hold."""
PIVOT_SPREAD = 2.0**16
"""How far a product of some pivots may lie outside the products of singular values."""
POLYNOMIAL_NORM = 4
"""A matrix is halved until its norm is about this, before a polynomial stands in for its exponential."""
PIVOT_GROWTH = 8
"""Times the largest element: the most that a step may subtract. Bunch and Kaufman's rule keeps below 6."""


def _share(ulps: tuple[int, int], size: int, dtype: str) -> float:
    return (ulps[0] + ulps[1] * size * (bounds.COMPLEX_FACTOR if dtype in COMPLEX else 1)) * FORMATS[
        dtype
    ].eps


def direct(size: int, dtype: str) -> float:
    """The backward error of LU, Cholesky, QR and triangular solves, and that of a matrix product."""
    return _share(DIRECT_ULPS, size, dtype)


def iterative(size: int, dtype: str) -> float:
    """The backward error of an eigenvalue or singular value decomposition."""
    return _share(ITERATIVE_ULPS, size, dtype)


def safe_range(dtype: str) -> tuple[float, float]:
    """Magnitudes of which a product or quotient of three neither overflows nor underflows."""
    return FORMATS[dtype].tiny ** 0.25, FORMATS[dtype].max ** 0.25


def of_determinant(singular: Array, share: float, dtype: str) -> Array:
    """The error of the product of singular values, which a kernel may form as the exp of a sum of logs."""
    moved = singular + share * singular.max(-1, keepdims=True, initial=0)
    logs = bounds.finite_magnitude(np.log(moved)).sum(-1)
    error = moved.prod(-1) * (1 + share * logs) - singular.prod(-1) + bounds.underflow(dtype)
    spread = np.broadcast_to([PIVOT_SPREAD, 1 / PIVOT_SPREAD], (*moved.shape[:-1], 2))
    unsafe = bounds.product_is_unsafe(np.concatenate([moved, spread], -1), (-1,), dtype)
    return np.where(unsafe[..., 0], np.inf, error)


def of_balancing(values: Array) -> Array:
    """A general eigensolver first scales rows and columns alike. Undoing that magnifies its errors."""
    size = np.abs(values) * (1 - np.eye(values.shape[-1]))
    rows, columns = size.sum(-1), size.sum(-2)
    ratios = np.where((rows > 0) & (columns > 0), np.maximum(rows / columns, columns / rows), 1)
    return np.asarray(np.sqrt(ratios.max(-1, initial=1))[..., None, None])


def of_exponential(norm: Array, rate: Array, size: int, dtype: str) -> Array:
    """The error of scaling and squaring, as a share of `exp(rate)`, which bounds the exponential's norm.

    Each squaring doubles it. The terms of a Taylor polynomial cancel as far as `rate` is below `norm`, and
    those of a Padé denominator where the result grows.
    """
    power = np.maximum(norm / POLYNOMIAL_NORM, 1)
    taylor = direct(size, dtype) * (1 + norm) * np.exp((norm - rate) / power)
    return np.asarray(taylor + bounds.FUNCTION_ULPS * FORMATS[dtype].eps * power * np.exp(norm / power))


def any_finite(dtype: str) -> float:
    """For an element that is free. Unlike an infinite bound, it leaves the case decided."""
    return FORMATS[dtype].max / 8
