"""The allowances of pointwise functions and activations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference.bounds import (
    FUNCTION_ULPS,
    finite_magnitude,
    jitter,
    profiles,
    representation,
    rounded,
)

SERIES_ULPS = 16
"""Of the accumulator. CUDA lists up to 8 for erfc, erfinv and lgamma, and Cephes 13 for its Bessel series."""
HALF_STEP = 1 / (2 * (FUNCTION_ULPS + SERIES_ULPS))
"""Scales a special function's terms to half an ulp of them. Newton's method for erfinv sees no finer."""
DIGAMMA_TERMS = 2.5
"""The recurrence climbs to 10, and subtracts from the logarithm there. That cancels near the root."""
GAUSSIAN_TAIL = 10
"""Past this `1 + erf` and `1 + tanh` in gelu are 0 or 2 in any dtype, so their error stops growing with x."""
EXPONENTIAL_TAIL = 40
"""Past this `1 + exp(-x)` is 1 in any dtype."""


def of_argument(function: Callable[[Array], Array], x: Array, radius: Any) -> Array:
    """How far a function moves with its argument. A single smooth turn lies within what the ends show."""
    centre = function(x)

    def moved(end: Array) -> Array:
        same = (end == centre) | (np.isnan(end) & np.isnan(centre))
        return np.where(same, 0, np.abs(end - centre))

    return np.asarray(np.maximum(moved(function(x - radius)), moved(function(x + radius))))


def of_function(values: Array, passed_on: Any, terms: Any, dtype: str, series: bool) -> Array:
    """A few ulps of the result, and of the `terms` that cancel in the function's accepted formula."""
    ulps = FUNCTION_ULPS * FORMATS[dtype].eps
    of_series = SERIES_ULPS * FORMATS[dtypes.accumulator(dtype)].eps if series else 0.0
    if series:
        passed_on = passed_on + of_series * finite_magnitude(values)
    if terms is not None:
        size = finite_magnitude(terms)
        passed_on = passed_on + (ulps + of_series) * size + profiles.of_function(size, dtype)
    return rounded(values, passed_on, dtype, FUNCTION_ULPS)


def of_attribute(value: Array, dtype: str) -> Array | None:
    """Frameworks declare an activation's parameters as float32, whatever the tensor's dtype."""
    return representation(value, "float32" if dtype == "float64" else dtype)


def of_scaling(scaled: Array, dtype: str) -> Array:
    """The error of a product with a power of ten. There is none where the dtype holds the product."""
    return np.where(dtypes.convert(scaled, dtype) == scaled, 0, 2 * jitter(scaled, dtype))
