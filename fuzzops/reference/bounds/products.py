"""Allowances for products whose factors a kernel may take in any order, and for distances."""

import math
from collections.abc import Sequence

import numpy as np

from fuzzops.core.dtypes import COMPLEX, FORMATS, Array, accumulator
from fuzzops.reference import bounds
from fuzzops.reference.bounds import profiles


def scaled_first(values: Array, scale: float, dtype: str) -> Array:
    """The error of a matrix that a kernel multiplies by `scale` ahead of the product."""
    size = bounds.finite_magnitude(values) * abs(scale)
    lost = bounds.underflow(dtype) / abs(scale) if scale else 0.0
    error = bounds.jitter(values, dtype) + np.where((size > 0) & (size < FORMATS[dtype].tiny), lost, 0)
    return np.where(size > FORMATS[dtype].max, np.inf, error)


def adds_exactly(values: Array, error: Array | None, dtype: str) -> bool:
    """Whether an exact sum of whole numbers stays exact when it starts from `values`."""
    return bounds.all_whole(values, error) and bool((np.abs(values) <= 1 / FORMATS[dtype].eps).all())


def contracted(
    values: Array, magnitude: Array, reach: Array, terms: int, factors: int, dtype: str, whole: bool
) -> Array:
    """The error of sums of products, formed two operands at a time with each step stored in `dtype`.

    `reach` is like `magnitude` with every factor raised to at least 1. No partial result exceeds it,
    nor does what multiplies a partial result that has underflowed.
    """
    roundings = bounds.COMPLEX_FACTOR if dtype in COMPLEX else 1
    steps = roundings * (factors - 1) * FORMATS[dtype].eps * magnitude
    if whole:
        steps = np.where(magnitude <= 1 / FORMATS[dtype].eps, 0, steps)
    steps = steps + (factors - 1) * (
        bounds.underflow(dtype) * reach + 2 * profiles.of_factor(magnitude, dtype)
    )
    return bounds.summed(values, magnitude, steps, terms * roundings, dtype, accumulator(dtype), whole)


def regrouping_is_unsafe(reach: Array, operands: Sequence[Array], dtype: str) -> Array:
    """Whether a sum that is taken ahead of a product may be infinite, or be empty and meet a NaN."""
    limit = FORMATS[dtype].max / 2
    if all(operand.size for operand in operands):
        return np.asarray(reach > limit)
    return np.asarray(not math.prod(np.abs(operand).sum() + 1 for operand in operands) <= limit)


def of_power_sum(sums: Array, terms: int, p: float, dtype: str) -> Array:
    """The error of sums of `abs(a - b) ** p`. Given `(abs(a) + abs(b)) ** 2`, that of the expanded square."""
    own = (terms / 2 + p + bounds.FUNCTION_ULPS) * bounds.jitter(sums, dtype)
    error = own + 4 * terms * bounds.underflow(dtype) ** min(p, 1)
    return np.where(sums + error > FORMATS[dtype].max, np.inf, error)


def of_root(sums: Array, error: Array, p: float, dtype: str) -> Array:
    """The exponent `1 / p` is itself rounded, which costs in proportion to the result's logarithm."""
    root = sums ** (1 / p)
    moved = np.maximum((sums + error) ** (1 / p) - root, root - np.maximum(sums - error, 0) ** (1 / p))
    exponent = bounds.finite_magnitude(np.log(root)) * bounds.jitter(root, dtype)
    return np.where(np.isnan(sums), 0, np.nan_to_num(moved + exponent, nan=np.inf, posinf=np.inf)) + (
        bounds.close(root, dtype)
    )


def of_slope(slopes: Array, drift: Array, p: float, dtype: str) -> Array:
    """The error of `(difference / distance) ** (p - 1)`, where the distance is off by the share `drift`."""
    relative = 2 * max(abs(p - 1), 1) * (drift + 2 * bounds.FUNCTION_ULPS * FORMATS[dtype].eps)
    return np.where(drift < 1 / 8, relative * np.abs(slopes) + bounds.underflow(dtype) ** 0.5, np.inf)
