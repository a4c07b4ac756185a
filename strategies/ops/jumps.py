"""Rounding to a grid, of a value that has an error already."""

from collections.abc import Callable

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.reference.ball import Ball

from .formulas import same


def stepped(x: Ball, rounding: Callable[[Array], Array]) -> Ball:
    """Exact, but where the error of `x` spans a jump of `rounding`, which is monotonic. No gradient."""
    value = np.asarray(rounding(x.value))
    if x.error is None:
        return Ball(value, x.dtype)
    ends = (rounding(x.value + side * x.radius) for side in (-1, 1))
    below, above = (np.where(same(end, value), 0, np.abs(end - value)) for end in ends)
    error = np.maximum(below, above)
    return Ball(value, x.dtype, np.where(np.isfinite(error + x.radius), error, np.inf))
