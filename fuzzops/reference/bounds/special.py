"""The allowances of special functions, orthogonal polynomials and window functions."""

from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference.bounds import finite_magnitude, jitter
from fuzzops.reference.bounds.pointwise import HALF_STEP, SERIES_ULPS

PHASE_ULPS = 2
"""The phase of a wave, or the exponent of a decay, is formed in up to four roundings."""
LOST_PHASE = 1e20
"""Past this a rounded phase says nothing in any dtype, so the error stops growing with it."""
AIRY_SERIES_LIMIT = 2.5
"""Up to about here Ai is a difference of two power series, whose size is near 1."""
EXPONENT_ULPS = 4
"""Of the terms of `a log x - x - lgamma a`, whose exponential scales an incomplete gamma function."""
SERIES_REACH = 1.5
"""How far x may be past `a` where a kernel still takes the series. The usual limits are 1 and 1.1."""
RECURRENCE_ULPS = 3
"""Of the terms of one step of a three-term recurrence, which has up to six roundings."""
POSITION_ULPS = 2
"""Of a window's length. A place may be counted from either end or from the middle, by a rounded step."""


def phase_terms(amplitude: Array, phase: Array) -> Array:
    """The `terms` of a function that is a series times a sine or an exponential."""
    return np.asarray(amplitude * (1 + 2 * PHASE_ULPS * HALF_STEP * np.minimum(phase, LOST_PHASE)))


def of_series(size: Array, dtype: str, more_ulps: Any = 0) -> Array:
    """The error of a series whose terms add up to `size`."""
    return np.asarray(jitter(size, dtypes.accumulator(dtype)) * (SERIES_ULPS + finite_magnitude(more_ulps)))


def of_exponent(terms: Array, dtype: str) -> Array:
    return np.asarray(EXPONENT_ULPS * FORMATS[dtypes.accumulator(dtype)].eps * terms)
