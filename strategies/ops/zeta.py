"""Hurwitz's zeta function, and the polygamma functions, which are multiples of it.

The frameworks and SciPy have all taken it from Cephes, so it is summed here.
"""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, NUMBERS, Array
from fuzzops.core.op import Answers, Op, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.special import of_series

from .._choices import composed, weighted
from .formulas import detached, primitive, product
from .operands import Arguments
from .pairs import Pairs, restricted
from .pointwise import accepting, differentiated, promoted, singles
from .promotion import Operand
from .special import GAMMA_MARKS, digamma, is_at_a_pole, to_gamma_pole
from .undefined import seldom_differentiated, unjudged

_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)
_DIRECT_TERMS = 12
"""After so many, Euler and Maclaurin's formula with those numbers gives the rest to float64's precision."""
_HIGHEST_ORDER = 169
"""The factorial in its derivative is the last that float64 holds."""


def _series(x: Array, q: Array) -> Array:
    """For x > 1 and q > 0."""
    start = q + _DIRECT_TERMS
    rest, factor = 1 / (x - 1) + 0.5 / start, x / start / start / 2
    for place, number in enumerate(_BERNOULLI, 1):
        rest = rest + number * factor
        rising = (x + 2 * place - 1) / start * (x + 2 * place) / start
        factor = factor * rising / ((2 * place + 1) * (2 * place + 2))
    scale = start ** (1 - x)
    total = np.where(scale == 0, 0, scale * rest)
    for step in reversed(range(_DIRECT_TERMS)):
        total = total + (q + step) ** -x
    return total


def _summed(x: Array, q: Array, signed: bool = True) -> Array:
    """Without `signed`, the sum of the terms' sizes. A negative base has only whole powers."""
    x, q = np.broadcast_arrays(x, q)
    total = np.array(_series(x, np.abs(q)))
    if (negative := q < 0).any():
        power, start = x[negative], q[negative]
        sign = np.where(signed & (power % 2 == 1), -1, 1)
        above, below = _series(power, start - np.floor(start)), _series(power, np.ceil(start) - start)
        reflected = above + sign * below - sign * _series(power, 1 - start)
        total[negative] = np.where((power == np.rint(power)) & np.isfinite(start), reflected, np.nan)
    return np.where(x < 1, np.nan, np.where((x == 1) | (to_gamma_pole(q) == 0), np.inf, total))


def _hurwitz(x: Ball, q: Ball, factor: float = 1) -> Ball:
    """Times `factor`, and with no derivative. Each power's base is rounded, and a negative q adds terms."""
    result = primitive(lambda a, b: factor * _summed(a, b), x, q)
    is_negative = q.value < 0
    size = abs(factor) * _summed(x.value, q.value, False) if is_negative.any() else result.value
    error = of_series(size, x.dtype, (x.value + np.maximum(-q.value, 0)) / 2)
    # Rounding may carry q past a pole, or make x whole.
    is_unsure = ((q.radius > 0) & (q.radius >= to_gamma_pole(q.value))) | (is_negative & (x.radius > 0))
    may_cancel = is_negative & (x.value % 2 == 1) & (to_gamma_pole(q.value) > 0)
    may_cancel &= size > FORMATS[x.dtype].max
    return result.widened(np.where(np.isfinite(result.value), error, 0)).undecided(is_unsure | may_cancel)


def zeta(x: Operand, other: Operand, *, answers: Answers = None) -> Ball:
    """The sum of `(k + other) ** -x`. It is NaN for x below 1, where it diverges."""
    power, q = _PAIRS.balls(x, other)

    def of_start(g: Ball) -> Ball:
        more = power.value + 1
        rounding = bounds.representation(more, power.dtype)
        raised = Ball(more, power.dtype, power.radius + (0 if rounding is None else rounding))
        share = product(-g, detached(power), _hurwitz(raised, detached(q)))
        has_none = ~(np.isfinite(result.value) & np.isfinite(power.value + q.value))
        return q.gathered(share.undecided(has_none))

    result = _hurwitz(detached(power), detached(q))
    result = detached(result).derived((power, lambda _: unjudged(power)), (q, of_start))
    return accepting(
        result, answers, lambda answer: is_at_a_pole(q, answer) | (power.value == 1) & ~np.isfinite(answer)
    )


def _polygamma(x: Ball, n: int) -> Ball:
    """The factorial may be the exponential of its logarithm. Trigamma reflects by a rounded product."""
    if n == 1:
        x = x.jittered().select((x.value < 0) & (to_gamma_pole(x.value) > 0), x)
    result = _hurwitz(x.constant(n + 1), detached(x), (-1) ** (n + 1) * float(math.factorial(n)))
    return result.widened(bounds.close(result.value, x.dtype) * math.lgamma(n + 1))


def polygamma(x: Ball, n: int, *, answers: Answers = None) -> Ball:
    require(n >= 0, "the order is negative", "count")
    require(n <= _HIGHEST_ORDER, "the order's factorial is past float64")
    x = promoted(x)
    result = (
        differentiated(x, _polygamma(x, n), lambda g, x, y: g * _polygamma(x, n + 1)) if n else digamma(x)
    )
    return accepting(result, answers, lambda answer: is_at_a_pole(x, answer))


def _for_zeta(draw: st.DrawFn, drawn: Arguments, _: str) -> Arguments:
    form = draw(weighted({"positive": 6, "whole": 2, "any": 1}))
    if form == "positive":
        drawn = restricted(restricted(drawn, "x", lambda a: np.abs(a) + 1), "other", np.abs)
    elif form == "whole":
        drawn = restricted(drawn, "x", lambda a: np.abs(np.rint(a)) + 2)
    return seldom_differentiated(draw, drawn)


@composed
def _polygammas(draw: st.DrawFn, dtype: str) -> Arguments:
    n = draw(weighted({1: 6, 2: 4, 0: 2, 3: 3, 4: 1, 5: 1, 10: 1, 20: 1, 40: 1}))
    return {**draw(singles(dtype, np.abs, GAMMA_MARKS)), "n": n}


_PAIRS = Pairs(NUMBERS, "either", floating=True, adjust=_for_zeta)

OPS = (
    Op("zeta", "special", _PAIRS.strategy, zeta, NUMBERS, broadcasts=True),
    Op("polygamma", "special", _polygammas, polygamma),
)
