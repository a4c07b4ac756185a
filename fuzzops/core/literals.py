"""Values as short Python numbers, for case files, reproducers and reports."""

import math
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS


def _float(value: float, dtype: str) -> float:
    if dtype != "float64" and math.isfinite(value):
        for digits in range(1, 10):
            short = float(f"{value:.{digits}g}")
            # Whole numbers are spelt out, so that 65504 does not read as 65500.
            if dtypes.convert(short, dtype) == value and (
                short == value or not (value.is_integer() and abs(value) < 1e9)
            ):
                return short
    return value


def shortest(values: Any, dtype: str) -> Any:
    """Nested lists of the numbers with the fewest digits that round to the same `dtype` values."""
    array = dtypes.convert(values, dtype)
    if dtype not in FORMATS:
        return array.tolist()
    if dtype in dtypes.COMPLEX:
        short = np.empty(array.shape, complex)
        short.real, short.imag = (shortest(part, dtypes.PARTS[dtype]) for part in (array.real, array.imag))
        return short.tolist()
    return (
        np.array([_float(value, dtype) for value in array.reshape(-1).tolist()]).reshape(array.shape).tolist()
    )
