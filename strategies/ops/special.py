"""Special functions. SciPy gives them in float64, and mpmath where such a result is in dispute."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Answers, Op, require
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.pointwise import DIGAMMA_TERMS, HALF_STEP

from .._choices import composed, weighted
from .elementary import over, within_one
from .formulas import detached
from .operands import Arguments
from .piecewise import Piece, attribute, clamped, piecewise
from .pointwise import Function, Map, accepting, differentiated, evaluated, promoted, singles

Precise = Callable[..., Any]
"""From the module mpmath and its numbers for the operands to the function's value."""
AlsoRight = Callable[[Ball, Array], Array]
"""From the argument and a target's answer to where that is right, although it is not the function's value."""

_MOST_REFINED = 48
"""mpmath takes up to a millisecond for an element."""
_SINC_SERIES_LIMIT = 0.01
"""Below it, four terms of the series give the slope of sinc to float64's precision."""
ERF_SLOPE = 2 / math.sqrt(math.pi)
GAMMA_MARKS = (0, 1, 2, -1, -2, -7, 1.4616321449683623, 10)


def from_scipy(name: str, *leading: float) -> Map:
    def function(values: Array) -> Array:
        from scipy import special

        return np.asarray(getattr(special, name)(*leading, values.astype(np.float64)), values.dtype)

    return function


def refined(result: Ball, answers: Answers, precise: Precise, *operands: Ball) -> Ball:
    """`result` with mpmath's values where a float64 answer is off. Past the worst nothing is decided."""
    if not answers or result.dtype != "float64":
        return result
    import mpmath

    value = result.value.flatten()
    given = np.array([np.broadcast_to(operand.value, result.shape).reshape(-1) for operand in operands])
    excess = (np.abs(answers[0] - result.value) / result.radius).reshape(-1)
    disputed = np.flatnonzero((excess > 1) & np.isfinite(excess) & np.isfinite(given).all(0))
    disputed = disputed[np.argsort(-excess[disputed])]
    with mpmath.workdps(30):
        for place in disputed[:_MOST_REFINED]:
            numbers = (mpmath.mpf(float(number)) for number in given[:, place])
            value[place] = float(mpmath.re(precise(mpmath, *numbers)))
    unrefined = np.isin(np.arange(result.size), disputed[_MOST_REFINED:]).reshape(result.shape)
    settled = Ball(value.reshape(result.shape), result.dtype, result.error).undecided(unrefined)
    return settled.derived((result, lambda g: g))


def special_op(function: Function, precise: Precise, also_right: AlsoRight | None = None) -> Op:
    def reference(x: Ball, *, answers: Answers = None, has_gradient: bool = True) -> Ball:
        result = refined(function(x if has_gradient else detached(x)), answers, precise, x)
        if also_right is None:
            return result
        return accepting(result, answers, lambda answer: also_right(promoted(x), answer))

    return function.op("special", reference)


def _erf_pullback(g: Ball, x: Ball, _: Ball) -> Ball:
    return g * ((-(x * x)).exp() * ERF_SLOPE)


def _erfinv_terms(values: Array) -> Array:
    """Near 1 the function is so steep that the rounding of `erf(result) - x` shows."""
    return np.asarray(HALF_STEP * np.abs(values) * np.exp(from_scipy("erfinv")(values) ** 2) / ERF_SLOPE)


def _sin_pi(values: Array) -> Array:
    """Up to its sign. The argument is reduced exactly."""
    return np.asarray(np.sin(np.pi * (values - np.rint(values))))


def to_gamma_pole(values: Array) -> Array:
    return np.where(values > 0, values, np.abs(values - np.rint(values)))


def is_at_a_pole(x: Ball, answer: Array) -> Array:
    """The limits from the two sides differ, so NaN and either infinity are right."""
    return np.asarray((x.value <= 0) & (x.value == np.rint(x.value)) & ~np.isfinite(answer))


def _lgamma(values: Array) -> Array:
    """SciPy overflows at both ends of the range, where the leading term is exact."""
    size = np.abs(values)
    leading = np.where(size < 1, -np.log(size), size * (np.log(size) - 1))
    inner = np.where((size < 1e-300) | (values > 1e300), leading, from_scipy("gammaln")(values))
    return np.where(np.isinf(values), np.inf, inner)


def _lgamma_terms(values: Array) -> Array:
    """The reflection formula cancels between the poles."""
    return np.where(values < 0, 1 + np.abs(_lgamma(1 - values)), 0)


def _digamma_terms(values: Array) -> Array:
    """Reflection adds a logarithm, and a cotangent of pi times the fraction, a product that is rounded."""
    reflected = np.log1p(np.abs(values)) + np.minimum(-values, 1) * (np.pi / _sin_pi(values)) ** 2
    return np.asarray(DIGAMMA_TERMS + np.where(values < 0, reflected, 0))


def _trigamma(values: Array) -> Array:
    direct = from_scipy("zeta", 2)(np.where(values > 0, values, 1 - values))
    return np.asarray(np.where(values > 0, direct, (np.pi / _sin_pi(values)) ** 2 - direct))


def _digamma_pullback(g: Ball, x: Ball, _: Ball) -> Ball:
    """Reflection takes the sine of a rounded product."""
    moved = x.jittered().select(x.value < 0, x)
    return g * evaluated(moved, _trigamma, series=True).undecided(moved.radius > to_gamma_pole(x.value))


def _sinc(values: Array) -> Array:
    quotient = np.sin(np.pi * np.fmod(values, 2)) / np.pi / values
    return np.where(np.abs(values) < 1e-20, 1, np.where(np.isinf(values), 0, quotient))


def _sinc_pullback(g: Ball, x: Ball, _: Ball) -> Ball:
    """The quotient rule cancels near zero. A kernel must leave it before half of the digits are lost."""

    def slopes(values: Array) -> Array:
        square = (np.pi * values) ** 2
        series = -(np.pi**2) * values / 3 * (1 - square / 10 * (1 - square / 28 * (1 - square / 54)))
        quotient = (np.cos(np.pi * np.fmod(values, 2)) - _sinc(values)) / values
        return np.where(np.abs(values) < _SINC_SERIES_LIMIT, series, quotient)

    cancelling = np.minimum(2 / np.abs(x.value), FORMATS[x.dtype].eps ** -0.5)
    return g * evaluated(x, slopes, np.pi + cancelling * (x.value != 0))


# The sine is of a rounded product, so its error does not shrink with the result.
_SINC = Function("sinc", _sinc, _sinc_pullback, marks=(0, 1, -2), terms=np.ones_like, clearance=lambda _: 0.5)


def sinc(x: Ball, *, answers: Answers = None) -> Ball:
    """At an infinity the documented quotient is NaN, and its limit is zero."""
    return accepting(_SINC(x), answers, lambda answer: np.isinf(x.value) & np.isnan(answer))


def _logit(p: Ball) -> Ball:
    """The odds are rounded, which shows where their logarithm is near zero."""
    result = evaluated(p, lambda a: np.log(a / (1 - a)), 1.0)
    return differentiated(p, result, lambda g, p, _: over(g, p * (-p + 1)))


def logit(x: Ball, eps: float | None = None) -> Ball:
    x = promoted(x)
    if eps is None:
        return _logit(x)
    require(0 <= eps <= 0.5, "eps must leave an interval to clamp to")
    low, plain = attribute(x, eps), detached(x)
    high = -low + 1 if eps else x.constant(1)
    inside = Piece(_logit(clamped(plain, low, high)), x.constant(1) / (plain * (-plain + 1)))
    outside = Piece(inside.value, 0)
    return piecewise(x, outside, (low, inside), (high, outside))


def probabilities(values: Array) -> Array:
    return np.abs(within_one(values))


@composed
def _logits(draw: st.DrawFn, dtype: str) -> Arguments:
    eps = draw(weighted({None: 6, 0.25: 2, 0.1: 1, 2.0**-6: 1, 1e-3: 1, 1e-6: 1, 0.0: 1, 0.5: 1}))
    marks = (0, 0.5, 1, *((eps, 1 - eps) if eps else ()))
    return {**draw(singles(dtype, probabilities, marks)), "eps": eps}


_erf = Function("erf", from_scipy("erf"), _erf_pullback)
_erfc = Function("erfc", from_scipy("erfc"), lambda g, x, y: -_erf_pullback(g, x, y), series=True)
_erfinv = Function(
    "erfinv",
    from_scipy("erfinv"),
    lambda g, x, y: g * (y * y).exp() / ERF_SLOPE,
    within_one,
    (1, -1),
    _erfinv_terms,
    series=True,
)
digamma = Function(
    "digamma",
    from_scipy("psi"),
    _digamma_pullback,
    np.abs,
    GAMMA_MARKS,
    _digamma_terms,
    to_gamma_pole,
    True,
)
log_gamma = Function(
    "lgamma",
    _lgamma,
    lambda g, x, y: g * digamma(x),
    np.abs,
    GAMMA_MARKS,
    _lgamma_terms,
    to_gamma_pole,
    True,
)


OPS = (
    special_op(_erf, lambda mpmath, x: mpmath.erf(x)),
    special_op(_erfc, lambda mpmath, x: mpmath.erfc(min(max(x, -30), 30))),
    special_op(_erfinv, lambda mpmath, x: mpmath.erfinv(x)),
    special_op(log_gamma, lambda mpmath, x: mpmath.loggamma(x)),
    special_op(digamma, lambda mpmath, x: mpmath.digamma(x), is_at_a_pole),
    _SINC.op("special", sinc),
    Op("logit", "special", _logits, logit),
)
