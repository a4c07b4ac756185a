"""Allowances for powers, sums of exponentials, running products and quantiles."""

from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds

POSITION_ULPS = 2
"""A quantile's position is rounded when q is stored, and again when it is scaled by the length."""


def of_rounded_exponent(powers: Array, exponent: float, dtype: str) -> Any:
    """What a power loses if its exponent is rounded, or if it is formed as exp(exponent * log(base))."""
    if exponent in (0.5, 2):
        return 0.0
    size = bounds.finite_magnitude(powers)
    return bounds.jitter(size, dtypes.accumulator(dtype)) * np.abs(np.log(np.where(size == 0, 1, size)))


def log_summed(values: Array, terms: Any, dtype: str) -> Array:
    """The error of logarithms of sums of exponentials, also if they are built up one term at a time.

    Each step is rounded relative to the result so far, and to 1 for the logarithm that it adds.
    """
    steps = terms * FORMATS[dtypes.accumulator(dtype)].eps + bounds.FUNCTION_ULPS * FORMATS[dtype].eps
    return np.where(np.isfinite(values), steps * (np.abs(values) + 1 + np.log(np.maximum(terms, 1))), 0)


def running_product(products: Array, factors: Array, axis: int, dtype: str) -> Array:
    """The error of the running `products` of `factors`, where any run of them may be multiplied first."""
    size = bounds.finite_magnitude(factors)
    logs = np.log2(np.where(size == 0, 1, size)).cumsum(axis)
    rise = np.maximum.accumulate(logs - np.minimum(np.minimum.accumulate(logs, axis), 0), axis)
    fall = np.minimum.accumulate(logs - np.maximum(np.maximum.accumulate(logs, axis), 0), axis)
    terms, form = np.ones(factors.shape).cumsum(axis), FORMATS[dtype]
    underflows = fall < np.log2(form.tiny) + 3
    # What a run loses to underflow is scaled by the runs before and after it.
    lost = np.where(underflows, np.exp2(2 * rise + np.log2(terms * bounds.underflow(dtype))), 0)
    error = np.expm1((terms + 1) * form.eps) * np.abs(products) + lost
    finite = np.isfinite(products)
    unsafe = ((rise > np.log2(form.max) - 1) & (terms > 1)) | (underflows & ~finite)
    return np.where(unsafe, np.inf, np.where(finite, error, 0))


def of_position(q: Array, length: int, dtype: str) -> Array:
    """How far from q * (length - 1) a kernel may place a quantile."""
    position = q * (length - 1)
    exact = (dtypes.convert(q, "float32") == q) & (dtypes.convert(position, "float32") == position)
    return np.where(exact, 0, POSITION_ULPS * bounds.jitter(position, dtype))
