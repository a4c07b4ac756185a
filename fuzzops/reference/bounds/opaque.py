"""Allowances for a computation whose steps are unknown: it is only ever seen from outside."""

from collections.abc import Iterable

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds, noise
from fuzzops.reference.bounds import composite

NUDGES = 4
"""How often the inputs are moved, to see how far the result follows."""
MOVEMENT_FACTOR = 8
"""A few samples understate the worst movement, and a kernel rounds more than once."""
GRADIENT_TOLERANCE = 1e-2
"""An unknown backward formula may cancel terms that no sample shows, so only gross errors count."""
WELL_CONDITIONED = 1e-4
"""Such a gradient is judged only where the result follows nudged inputs less than this, relatively."""


def nudged(values: Array, dtype: str, seed: int, place: int) -> Array:
    """Each element moved by one rounding, up or down in a pattern that `seed` and the input's `place` fix."""
    return noise.nudged(values, FORMATS[dtype].eps, np.random.default_rng(seed + 7 * place))


def largest(arrays: Iterable[Array]) -> float:
    return max((float(bounds.finite_magnitude(array).max(initial=0)) for array in arrays), default=0.0)


def is_extreme(values: Array, dtype: str) -> bool:
    """Whether an unknown formula may leave the range of `dtype` on its way."""
    limit = 2.0 ** composite.safe_exponent(dtype)
    size = float(np.abs(values).max(initial=0))
    return not (size == 0 or 1 / limit <= size <= limit)


def backward_is_unsafe(values: Array, dtype: str) -> bool:
    """Whether an unknown backward formula may leave the range at any of an input's elements."""
    limit, sizes = 2.0 ** composite.safe_exponent(dtype), np.abs(values)
    least = FORMATS[dtype].tiny if dtype == "float16" else 1 / limit
    return not ((sizes == 0) | ((least <= sizes) & (sizes <= limit))).all()


def is_crowded(values: Array) -> bool:
    """Whether elements lie far closer together than chance puts them.

    They may then be a tie, or the result may hinge on their gap. A finite difference sees neither.
    """
    sizes = np.sort(np.abs(values), axis=None)
    return sizes.size > 1 and bool(np.diff(sizes).min() * sizes.size**2 <= sizes[-1] / 8)


def tolerance(values: Array, dtype: str, scale: float) -> Array:
    """What frameworks customarily test with, but relative to the largest element and to `scale`.

    Any element may be what is left of terms of that size.
    """
    rtol, atol = bounds.CUSTOMARY[dtypes.PARTS.get(dtype, dtype)]
    error = rtol * largest([values]) + atol * max(scale, 1)
    return np.where(np.isfinite(values), error, np.inf)


def movement(values: Array, others: Iterable[Array]) -> Array:
    """The error that goes with `others`, which are what the result became with nudged inputs."""
    error = np.zeros(values.shape)
    for other in others:
        if other.shape != values.shape:
            return np.full(values.shape, np.inf)
        moved = np.abs(dtypes.wide(other) - values)
        error = np.maximum(error, np.nan_to_num(moved, nan=np.inf, posinf=np.inf))
    return np.asarray(MOVEMENT_FACTOR * error)
