"""How finely a correct kernel computes a step of its reference.

A fused kernel rounds in other places than its reference does. So whatever follows from a half-precision input
may be stored in that precision at every step, even where the reference has converted it to float32. Sums must
be kept in float32. A float16 step may overflow only where the reference's own does, and never in a norm.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtype_records import WIDE_FLOAT16
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

_FLOAT16 = FORMATS["float16"]


def working(dtype: str) -> str:
    """The dtype of the balls for a tensor. A kernel may convert float8 to bfloat16, which holds it."""
    return WIDE_FLOAT16 if dtype == "float16" else "bfloat16" if dtype in dtypes.FLOAT8 else dtype


def coarsest(names: Iterable[str]) -> str:
    """Of those that are real floats. Empty if there is none."""
    floats = (name for name in names if name in FORMATS and name not in dtypes.COMPLEX)
    return max(floats, key=lambda name: FORMATS[name].eps, default="")


def relabelled(x: Ball, dtype: str) -> Ball:
    """The same ball under another float dtype, with no rounding."""
    if x.dtype == dtype:
        return x
    return Ball(x.value, dtype, x.error).derived((x, lambda g: relabelled(g, x.dtype)))


def is_exact(x: Ball) -> bool:
    return x.error is None or not x.error.any()


def regrouped(x: Ball, dtype: str = "") -> Ball:
    """An exact operand gets one rounding, since a kernel may scale or shift it first."""
    if x.error is not None and x.error.all():
        return x
    error = np.maximum(x.radius, bounds.jitter(x.value, dtype or x.dtype))
    return Ball(x.value, x.dtype, error).derived((x, lambda g: g))


def _in_float16(x: Ball, may_overflow: bool) -> Ball:
    if x.error is None:
        return x
    error = x.error + np.where(x.error > 0, _FLOAT16.subnormal, 0)
    if may_overflow:
        # A sum may be kept in parts, of which one may overflow where the whole does not.
        beyond = (np.abs(x.value) + error > _FLOAT16.max) | bounds.terms_may_overflow(error, "float16")
        error = np.where(beyond & np.isfinite(x.value), np.inf, error)
    return Ball(x.value, x.dtype, error)


def cube_overflows(balls: Iterable[Ball]) -> Array:
    """In float16. The balls broadcast."""
    return np.asarray(reduce(np.maximum, (np.abs(x.value) for x in balls)) > _FLOAT16.max ** (1 / 3))


def stored(x: Ball, may_underflow: bool, may_overflow: bool) -> Ball:
    """A step's result. A kernel may also store its gradient in float16."""
    if x.dtype != WIDE_FLOAT16:
        return x
    narrow = _in_float16(x, may_overflow) if may_underflow else x
    # A backward may start from the result.
    lost = np.abs(x.value) > _FLOAT16.max if may_underflow and may_overflow and x.tracked else False
    return Ball(x.value, x.dtype, narrow.error).derived((x, lambda g: _in_float16(g, True).undecided(lost)))
