"""The weights with which pixels are blended at a coordinate between them.

Pixel `i` lies at the coordinate `i`. A stencil has a tap to spare, since the rounding of a coordinate that
is nearly whole can bring in the neighbour on either side.
"""

from collections.abc import Callable

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import resampling

SHARP, SMOOTH = -0.75, -0.5
"""The parameter of Keys' cubic kernel: the frameworks' own, and Pillow's, which antialiasing follows."""


def taps_around(coordinates: Array, radius: int) -> Array:
    """The taps lie along a new last axis."""
    return np.asarray(np.rint(coordinates).astype(np.int64)[..., None] + np.arange(-radius, radius + 1))


def weights(
    distances: Array, slack: Array, dtype: str, cubic: bool, rounding: float, a: float = SHARP
) -> Ball:
    """The kernel at `distances`, which may be off by `slack`. Its evaluation adds `rounding`."""
    t = np.abs(distances)
    if cubic:
        near, far = ((a + 2) * t - (a + 3)) * t * t + 1, a * (t - 1) * (t - 2) ** 2
        value = np.where(t <= 1, near, np.where(t < 2, far, 0))
    else:
        value = np.maximum(1 - t, 0)
    error = slack * (resampling.CUBIC_SLOPE if cubic else 1) + rounding
    return Ball(value, dtype, np.where(t <= 1 + cubic + slack, error, 0))


def slopes(distances: Array, slack: Array, dtype: str, cubic: bool) -> Ball:
    """The derivatives of the weights. Near a kink they span both of its sides."""
    t, a = np.abs(distances), SHARP
    if cubic:
        near, far = (3 * (a + 2) * t - 2 * (a + 3)) * t, a * (t - 2) * (3 * t - 4)
        value = np.sign(distances) * np.where(t <= 1, near, np.where(t < 2, far, 0))
        error = slack * resampling.CUBIC_CURVATURE + resampling.of_weight(dtype, cubic)
        return Ball(value, dtype, np.where(t <= 2 + slack, error, 0))
    left, right = (-np.sign(d) * (np.abs(d) < 1) for d in (distances - slack, distances + slack))
    return Ball((left + right) / 2, dtype, np.abs(left - right) / 2)


def blended(
    x: Ball, blend: Callable[[Ball], Ball], touched: Callable[[Array], Array], answers: Answers
) -> Ball:
    """`blend(x)`, where `x` need not be finite. `touched` tells which results have a tap in a mask.

    A kernel may skip a tap of weight zero or multiply by it, and may subtract one infinity from another. So
    next to a NaN or an infinity any result that is not finite is right, and one is due if it has weight.
    """
    unsafe = resampling.difference_is_unsafe(x.value, x.dtype)
    if not unsafe.any():
        return blend(x)
    finite = np.isfinite(x.value)
    result = blend(Ball(np.where(finite, x.value, 0), x.dtype).derived((x, lambda g: g)))
    share = blend(Ball((~finite).astype(x.value.dtype), x.dtype))
    replaced = np.abs(share.value) > share.radius
    value = np.where(
        replaced, blend(Ball(np.where(np.isinf(x.value), np.sign(x.value), 0), x.dtype)).value, 0
    )
    value = value * np.inf
    if answers:
        theirs = answers[0].reshape(result.shape)
        excused = touched(unsafe) & ~np.isfinite(theirs)
        value, replaced = np.where(excused, theirs, value), replaced | excused
    spoilt = Ball(np.where(replaced, value, result.value), x.dtype, np.where(replaced, 0, result.radius))
    return spoilt.derived((result, lambda g: g))
