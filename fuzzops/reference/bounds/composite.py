"""Allowances for norms, distances, losses and attention, whose formulas are not fixed."""

import math
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds

FAST_EXP_ULPS = 20
"""Fused attention kernels use a short polynomial for exp, which promises this much."""
HEADROOM = 16
"""For the upstream gradient and small constants, which a backward formula may multiply by first."""


def attribute(number: float) -> Array:
    """The error of a number that a framework holds as a float32, or computes with as one."""
    return bounds.jitter(np.array(number), "float32")


def of_power(base: Array, radius: Any, least: Any, exponent: Array, exponent_radius: Any) -> Array:
    """What a base that no kernel takes below `least`, and an exponent, pass on to a power."""
    centre, low = base**exponent, np.maximum(base - radius, least)
    moved = np.maximum(np.abs((base + radius) ** exponent - centre), np.abs(low**exponent - centre))
    moved = np.where(radius == 0, 0, moved)
    if not exponent_radius:
        return moved
    stretch = np.expm1(bounds.finite_magnitude(np.log(base)) * exponent_radius)
    return np.asarray(moved + stretch * bounds.finite_magnitude(centre))


def beside_one(dtype: str) -> float:
    """The error of a term that may be added to 1 on the way, as in log(1 + exp(z)) and 1 - sigmoid(z)."""
    return bounds.FUNCTION_ULPS * FORMATS[dtype].eps


def fast_exp(dtype: str) -> float:
    """As an error of the exponent."""
    return FAST_EXP_ULPS * FORMATS[dtypes.accumulator(dtype)].eps


def quotient_is_unsafe(weight: Any, divisor: Array, dtype: str) -> Array:
    """Whether the upstream gradient times `weight` over `divisor`, or the reciprocal, may overflow."""
    return np.asarray(HEADROOM * np.maximum(weight, 1) > divisor * FORMATS[dtype].max)


def safe_exponent(dtype: str) -> int:
    """Numbers within this power of two of 1 leave room for the products that a composite op forms."""
    # float16 has room for a square, and the wider formats for a fifth power.
    return 7 if dtype == "float16" else int(math.log2(FORMATS[dtype].max)) // 5


def safe_factor(dtype: str) -> float:
    """Products of two numbers up to this size are precise enough to be a softmax's logits."""
    return 1 / (8 * math.sqrt(FORMATS[dtype].eps))
