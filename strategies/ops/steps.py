"""Steps that the formulas of norms, distances and losses share."""

from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite, profiles

from .formulas import detached


def attribute(x: Ball, number: float, in_float32: bool) -> Ball:
    """A Python number as an operand of `x`. Some frameworks declare it as a float32."""
    constant = x.constant(number)
    return constant.widened(composite.attribute(number)) if in_float32 else constant


def loosely(x: Ball, gain: float | Array = 1) -> Ball:
    """An exact input whose gradient takes a few more roundings, and may underflow before a `gain`."""
    floor = gain * bounds.underflow(x.dtype)
    return detached(x).derived((x, lambda g: g.widened(bounds.close(g.value, g.dtype) + floor)))


def through_largest(x: Ball, row: Shape) -> Ball:
    """Logits that are shifted by their largest. The shift has no true gradient, but autograd may give it one.

    That is the rounding error of the whole row's gradient, and it lands on the largest element.
    """
    if not (profiles.is_composed() and x.tracked):
        return x
    is_largest = x.value + 2 * x.radius >= x.value.max(row, keepdims=True, initial=-np.inf)
    return detached(x).derived((x, lambda g: g.widened(np.where(is_largest, g.sum(row).radius, 0))))


def slope(x: Ball, left: int) -> Ball:
    """1 above zero and `left` below it. A rounded operand near zero may have any slope between."""
    near = np.abs(x.value) <= x.radius
    value = np.where(near, (left + 1) / 2, np.where(x.value > 0, 1, left))
    # NaN and the infinities have no derivative.
    return Ball(value, x.dtype, near * (1 - left) / 2).undecided(~np.isfinite(x.value))


def absolute(x: Ball) -> Ball:
    return Ball(np.abs(x.value), x.dtype, x.error).derived((x, lambda g: g * slope(x, -1)))


def hinge(x: Ball) -> Ball:
    error = np.where(x.value + x.radius < 0, 0, x.radius)
    return Ball(np.maximum(x.value, 0), x.dtype, error).derived((x, lambda g: g * slope(x, 0)))


def at_least(x: Ball, floor: Ball) -> Ball:
    return hinge(x - floor) + floor


def power(base: Ball, exponent: Ball, least: Any = 0.0) -> Ball:
    """Of a base that no kernel takes below `least`, however it rounds."""
    if exponent.value == 1:
        return base
    radius, value = base.radius, base.value**exponent.value
    passed_on = composite.of_power(base.value, radius, least, exponent.value, exponent.radius)
    error = bounds.rounded(value, passed_on, base.dtype, bounds.FUNCTION_ULPS, [(base.value, radius)])
    return Ball(value, base.dtype, error).derived(
        (base, lambda g: g * exponent * power(base, exponent - 1, least))
    )


def lowest(x: Ball) -> Array:
    """The least that a kernel may hold for `x`, which is not negative."""
    return np.asarray(np.maximum(x.value - x.radius, 0))


def softplus(x: Ball) -> Ball:
    floor = composite.beside_one(x.dtype)
    sigmoid = Ball(np.exp(-np.logaddexp(0, -x.value)), x.dtype, floor + x.radius / 4)
    return x.apply(lambda a: np.logaddexp(0, a), lambda g, _: g * sigmoid).widened(floor)
