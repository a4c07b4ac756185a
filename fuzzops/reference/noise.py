"""Measured noise: the tolerance for a computation that ball arithmetic cannot follow.

Rounding differently at every step is like computing with inputs that are off by a few roundings. So the
inputs are nudged, and the result may be off by a multiple of how far it follows them.
"""

import numpy as np

from fuzzops.core.dtypes import Array

LARGEST_SHARE = 0.25
"""An allowance beyond this share of a result's size would pass a wrong answer, whatever was measured."""


def nudged(values: Array, size: float, random: np.random.Generator) -> Array:
    """In float64 at least, each finite element moved up or down by `size` of itself.

    With the same draws, `-size` moves each the other way.
    """
    signs = random.choice((-1.0, 1.0), values.shape)
    return np.asarray(values + signs * size * np.where(np.isfinite(values), values, 0))


def nudged_fractions(values: Array, size: float, random: np.random.Generator) -> Array:
    """As `nudged`, for tensors of unknown meaning, in which a whole number may be a mask, size or index."""
    if values.dtype.kind not in "fc":
        return values
    return np.where(values == np.rint(values), values, nudged(values, size, random)).astype(values.dtype)


def unequal(first: Array, second: Array) -> Array:
    """Where they differ. A NaN equals a NaN."""
    return np.asarray((first != second) & ~((first != first) & (second != second)))


@np.errstate(all="ignore")
def distances(first: Array, second: Array) -> Array:
    """Of each pair of elements. A NaN is infinitely far from all but a NaN."""
    apart = np.abs(np.subtract(first, second, dtype=np.result_type(first, second, np.float64)))
    return np.where(unequal(first, second), np.where(np.isnan(apart), np.inf, apart), 0.0)
