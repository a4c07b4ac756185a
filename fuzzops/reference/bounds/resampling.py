"""Allowances for ops that read an image between its pixels, or scatter onto it."""

from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array

COORDINATE_ULPS = 2
"""A coordinate takes up to four roundings: a ratio, its inverse, a product and a shift."""
CUBIC_ULPS = 12
"""The terms of the cubic weights' polynomials are as large as 15, and cancel."""
CUBIC_SLOPE, CUBIC_CURVATURE = 1.5, 5
"""The cubic kernels' first and second derivatives are no larger."""


def of_coordinate(magnitude: Any, dtype: str) -> Array:
    """The error of a coordinate that is computed in `dtype` from terms of this size."""
    return np.asarray(COORDINATE_ULPS * FORMATS[dtype].eps * np.abs(magnitude))


def of_weight(dtype: str, cubic: bool) -> float:
    """It is absolute, since one weight is often formed as 1 minus another."""
    return FORMATS[dtype].eps * (CUBIC_ULPS if cubic else 1)


def difference_is_unsafe(values: Array, dtype: str) -> Array:
    """Interpolating as `a + t * (b - a)` overflows before the result does. True of NaN too."""
    return np.asarray(~(np.abs(values) < FORMATS[dtypes.accumulator(dtype)].max / 4))


def scattered(magnitude: Array, terms: int, dtype: str) -> Array:
    """What a sum adds if a half type's terms are stored, and then added in that type."""
    return np.asarray(terms * (FORMATS[dtype].eps / 2 * magnitude + FORMATS[dtype].subnormal))
