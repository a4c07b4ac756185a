"""The allowances of tangents and second derivatives, whose formulas frameworks derive and do not tune."""

from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds

FORWARD_FACTOR = 8
"""A tangent has the terms of the gradient's formula, but forms them in the other order and in more steps."""
TERMS_FACTOR = 64
"""Each term of a formula has several in its derivative, and an expression for that is not simplified."""
HEADROOM = 2**10
"""How much larger than a derivative its terms may be, before they cancel."""


def moderate_size(dtype: str, order: int) -> float:
    """The quotient rule squares a divisor at each order, and multiplies by one more input."""
    return float(FORMATS[dtype].max ** (1 / (2**order + 1)))


def may_overflow(value: Array, error: Array, dtype: str) -> Array:
    return np.asarray(~(np.abs(value) + error < FORMATS[dtype].max / HEADROOM))


def of_reference(size: Array, radius: Array, dtype: str) -> Array:
    """The error of a difference of two of the reference's values, which are computed in float64."""
    return np.asarray(2 * FORMATS["float64"].eps * (size + radius / FORMATS[dtype].eps))


def of_tangent(row: Array, radius: Any, direction: Array, dtype: str, result_dtype: str) -> float:
    """The error of a row of the Jacobian times a direction, summed in any order."""
    terms, coarsest = np.abs(row * direction), max(dtype, result_dtype, key=lambda name: FORMATS[name].eps)
    passed_on = np.where(direction == 0, 0, radius * np.abs(direction)).sum()
    own = bounds.carried_term(terms.sum(), int(np.count_nonzero(terms)), coarsest)
    return float(FORWARD_FACTOR * (passed_on + own + bounds.underflow(coarsest)))


def of_narrow_sum(radius: float, terms: float, tangents: float, count: int, dtype: str) -> float:
    """What an op that may add in half precision, such as a scatter, loses of a tangent too.

    `radius` is the bound of the result, which tells what share the op may lose of its `count` terms.
    `terms` and `tangents` are the sums of their sizes.
    """
    if dtypes.accumulator(dtype) == dtype or not terms:
        return 0.0
    return float(min(radius / terms, count * FORMATS[dtype].eps) * tangents)


def of_underflow(direction: float, dtype: str) -> float:
    """A term that has underflowed is still multiplied by the direction, once for each order."""
    return float(TERMS_FACTOR * bounds.underflow(dtype) * max(direction, 1) ** 2)


def _rate(value: Array, slopes: Array) -> float:
    """How many times larger than a formula's terms their derivatives are, as far as its values tell."""
    largest = bounds.finite_magnitude(value).max(initial=0)
    return 1 + float(bounds.finite_magnitude(slopes).max(initial=0) / largest if largest else 0)


def of_derivative(value: Array, radius: Any, slopes: Array, radii: Array, step: float) -> Array:
    """The error of the derivative of a formula. Its bound stands for its terms, and changes as they do."""
    # Sums of whole numbers are exact, which says nothing of their terms.
    change = np.where(radius == 0, np.abs(radii[0] - radii[1]), np.abs(radii - radius).max(0)) / step
    return np.asarray(TERMS_FACTOR * (radii.max(0) * _rate(value, slopes) + change))


def of_second_derivative(
    value: Array, radius: Any, slopes: Array, second: Array, radii: Array, step: float, dtype: str
) -> Array:
    first = of_derivative(value, radius, slopes, radii, step) + bounds.close(slopes[0], dtype)
    return np.asarray(first * _rate(slopes, second) + TERMS_FACTOR * bounds.close(second, dtype))
