"""The regularised incomplete gamma functions, and the logarithm of the multivariate one."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, NUMBERS, Array
from fuzzops.core.op import Answers, Op, require, require_size
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.special import SERIES_REACH, of_exponent, of_series

from .._choices import composed, one_in, weighted
from .._shapes import shapes
from .._tensors import operand
from .formulas import detached, primitive, spread
from .operands import Arguments
from .pairs import Pairs, restricted
from .pointwise import accepting, promoted
from .promotion import as_stored, brought_to
from .special import log_gamma, refined
from .undefined import only_where, seldom_differentiated, unjudged

_LEAST_EXPONENT = -746
"""Its exponential is zero in float64."""
_MODERATE = 1e3
_LARGE_SHAPE, _LOWER_TAIL = 1e5, (4, 40)
"""From this shape on, and so many standard deviations below it, SciPy cuts its series short."""


def _regularised(a: Array, x: Array, upper: bool) -> Array:
    from scipy import special

    function = special.gammaincc if upper else special.gammainc
    return np.asarray(function(a.astype(np.float64), x.astype(np.float64)), np.result_type(a, x))


def _allowance(a: Array, x: Array, dtype: str) -> Array:
    """Up to about `a` the lower function is a series, and past it the upper one a continued fraction.

    Either is scaled by the exponential of terms that cancel, and the other function is its complement.
    """
    direct = np.where(x < a + SERIES_REACH, _regularised(a, x, False), _regularised(a, x, True))
    terms = a * np.log(x), -x, -log_gamma.values(a)
    slack = of_exponent(np.abs(terms[0]) + np.abs(terms[1]) + np.abs(terms[2]), dtype)
    is_certain = (sum(terms) + slack < _LEAST_EXPONENT) | ~np.isfinite(np.log(a) + np.log(x))
    deviations = (a - x) / np.sqrt(a)
    is_cut = (a > _LARGE_SHAPE) & (_LOWER_TAIL[0] < deviations) & (deviations < _LOWER_TAIL[1])
    scaling = np.where(is_cut, 1, np.where(is_certain, 0, np.fmin(direct * np.expm1(slack), 1)))
    return np.asarray(scaling + of_series(direct, dtype))


def _incomplete(a: Ball, x: Ball, upper: bool) -> Ball:
    shape, limit = detached(a), detached(x)

    def of_limit(g: Ball) -> Ball:
        density = ((shape - 1) * limit.log() - limit - log_gamma(shape)).exp()
        is_inside = (a.value > 0) & (x.value > 0) & np.isfinite(a.value + x.value)
        return x.gathered(((-g if upper else g) * density).select(is_inside, unjudged(g)))

    result = primitive(partial(_regularised, upper=upper), shape, limit)
    result = result.widened(of_series(result.value, a.dtype) + _allowance(a.value, x.value, a.dtype))
    result = result.undecided((a.value == np.inf) & (x.value == np.inf))
    return detached(result).derived((a, lambda _: unjudged(a)), (x, of_limit))


def _precise(mpmath: Any, a: Any, x: Any, upper: bool) -> Any:
    """Past the moderate sizes mpmath is slow, and SciPy is well within the bound."""
    if not (min(a, x) > 1 / _MODERATE and max(a, x) < _MODERATE):
        return float(_regularised(np.array(float(a)), np.array(float(x)), upper))
    return mpmath.gammainc(a, *((x, mpmath.inf) if upper else (0, x)), regularized=True)


def _incomplete_op(name: str, upper: bool) -> Op:
    plain = _PAIRS.op(name, partial(_incomplete, upper=upper), "special")

    def reference(x: Ball, other: Ball, *, answers: Answers = None) -> Ball:
        assert plain.reference
        result = refined(plain.reference(x, other), answers, partial(_precise, upper=upper), x, other)
        # At the ends of the shape's range the quotient is NaN, and the value is only its limit.
        is_at_an_end = np.isin(as_stored(brought_to(x, result.dtype)), (0, np.inf))
        return accepting(result, answers, lambda answer: is_at_an_end & np.isnan(answer))

    return replace(plain, reference=reference)


def _precise_mvlgamma(mpmath: Any, x: Any, p: int) -> Any:
    terms = (mpmath.loggamma(x - half / 2) for half in range(p))
    return mpmath.fsum(terms) + mpmath.log(mpmath.pi) * p * (p - 1) / 4


def mvlgamma(x: Ball, p: int, *, answers: Answers = None) -> Ball:
    """It is defined above `(p - 1) / 2`."""
    require(p >= 1, "the dimension must be positive", "count")
    require_size((*x.shape, p))
    x = promoted(x)
    column, halves = spread(x.reshape((*x.shape, 1)), x.constant(np.arange(p) / 2))
    total = log_gamma(column - halves).sum((x.ndim,)).reshape(x.shape) + math.log(math.pi) * p * (p - 1) / 4
    total = only_where(~(x.value <= (p - 1) / 2), total)
    return refined(total, answers, partial(_precise_mvlgamma, p=p), x)


def _for_incomplete(draw: st.DrawFn, drawn: Arguments, _: str) -> Arguments:
    if not draw(one_in(8)):
        # The methods change up to shapes of some hundreds.
        stretch = draw(weighted({1: 4, 5: 2, 30: 1, 250: 1}))
        for name in ("x", "other"):
            drawn = restricted(drawn, name, lambda values: np.abs(values) * stretch)
    return seldom_differentiated(draw, drawn)


@composed
def _mvlgammas(draw: st.DrawFn, dtype: str) -> Arguments:
    p = draw(weighted({2: 4, 1: 2, 3: 3, 4: 1, 5: 1, 9: 1, 17: 1}))
    least = (p - 1) / 2 if dtype in FLOATS else p // 2

    def inside(values: Array) -> Array:
        return np.asarray(np.abs(values) + least + (values == 0))

    return {"x": operand(draw, dtype, draw(shapes()), restrict=None if draw(one_in(12)) else inside), "p": p}


_PAIRS = Pairs(FLOATS, close=True, widens_late="in backward", adjust=_for_incomplete)

OPS = (
    _incomplete_op("igamma", upper=False),
    _incomplete_op("igammac", upper=True),
    Op("mvlgamma", "special", _mvlgammas, mvlgamma, NUMBERS),
)
