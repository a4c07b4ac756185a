"""Pointwise ops of one operand that need no approximation: signs, rounding and predicates."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, COMPLEX, FORMATS, INTEGERS, NUMBERS, PARTS, REAL, Array
from fuzzops.core.op import Op, Scalar, require
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.pointwise import of_scaling

from .._choices import composed, one_in, weighted
from .._values import scalars
from .formulas import detached
from .operands import Arguments, alike
from .piecewise import Piece, piecewise, spanning
from .pointwise import Map, around, evaluated, recentred, singles

_MOST_DECIMALS = 22
"""The last power of ten that float64 holds."""
_STEPS = (0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 2**10 - 0.5, 2**22 + 0.5, 2**23, -(2**31), 2**52, 2**63)


def abs_(x: Ball) -> Ball:
    if not x.is_complex:
        return piecewise(x, Piece(recentred(-x, np.abs(x.value)), -1), (0, Piece(x, 1)))
    modulus = evaluated(x, np.abs)

    def pullback(g: Ball) -> Ball:
        direction = (detached(x) / Ball(modulus.value + 0j, x.dtype, modulus.error)).select(x.value != 0, 0)
        return Ball(g.value + 0j, x.dtype, g.error) * direction.widened(x.value == 0)

    return Ball(modulus.value, PARTS[x.dtype], modulus.error).derived((x, pullback))


def neg(x: Ball) -> Ball:
    return -x


def square(x: Ball) -> Ball:
    plain = detached(x)
    # A complex product with an infinity has no specified parts.
    result = (plain * plain).undecided(x.is_complex and ~np.isfinite(x.value))
    return result.derived((x, lambda g: g * (plain * 2).conj()))


def _stepped(x: Ball, step: Map) -> Ball:
    """A rising step function, which leaves integers alone. Its derivative is zero."""
    if not x.is_float:
        return x
    result = Ball(step(x.value), x.dtype)
    if x.error is not None:
        low, high = (Ball(step(x.value + side * x.radius), x.dtype) for side in (-1, 1))
        result = spanning(low, high).select(low.value < high.value, result)
    return result.derived(
        (x, lambda g: Ball(np.zeros_like(g.value), g.dtype).undecided(~np.isfinite(x.value)))
    )


def sign(x: Ball) -> Ball:
    """NaN gives NaN, as the array API says."""
    if not x.is_float:
        return x if x.dtype == "bool" else Ball(np.sign(x.value), x.dtype, x.error)
    return _stepped(x, np.sign)


def floor(x: Ball) -> Ball:
    return _stepped(x, np.floor)


def ceil(x: Ball) -> Ball:
    return _stepped(x, np.ceil)


def trunc(x: Ball) -> Ball:
    return _stepped(x, np.trunc)


def round_(x: Ball, decimals: int = 0) -> Ball:
    """Halves go to the even neighbour. With `decimals` it scales, rounds and scales back."""
    if not decimals:
        return _stepped(x, np.rint)
    require(x.is_float and abs(decimals) <= _MOST_DECIMALS, "the decimals must suit a float")
    power = x.constant(10.0 ** abs(decimals))
    scaled = x * power if decimals > 0 else x / power
    if x.error is None and power.error is None and decimals > 0:
        scaled = Ball(scaled.value, x.dtype, of_scaling(scaled.value, x.dtype)).derived((x, lambda g: g))
    # torch.round and numpy.round document this scaling, and torch that it may overflow.
    unsafe = ~np.isfinite(scaled.radius + power.radius) | (np.isinf(scaled.value) & np.isfinite(x.value))
    whole = _stepped(scaled, np.rint)
    return (whole / power if decimals > 0 else whole * power).undecided(unsafe)


def frac(x: Ball) -> Ball:
    whole = trunc(detached(x))
    result = Ball(x.value - whole.value, x.dtype, None if x.error is None else x.radius + whole.radius)
    # NaN and the infinities have no derivative.
    return result.derived((x, lambda g: g.undecided(~np.isfinite(x.value))))


def nan_to_num(
    x: Ball, nan: Scalar = 0.0, posinf: Scalar | None = None, neginf: Scalar | None = None
) -> Ball:
    if not x.is_float:
        return x
    largest = FORMATS[x.dtype].max
    high, low = (largest if posinf is None else posinf), (-largest if neginf is None else neginf)
    replacement = alike(x, nan).select(np.isnan(x.value), alike(x, high).select(x.value > 0, alike(x, low)))
    return x.select(np.isfinite(x.value), replacement)


def _predicate(test: Map) -> Callable[[Ball], Ball]:
    def reference(x: Ball) -> Ball:
        result = Ball(test(x.value), "bool")
        if x.error is None:
            return result
        # The operand may have overflowed in an earlier call.
        return result.undecided(~np.isfinite(x.radius))

    return reference


def _may_be_zero(x: Ball) -> Array:
    return np.asarray((x.radius > 0) & (np.abs(x.value) <= x.radius))


def signbit(x: Ball) -> Ball:
    """Conversions need not keep the sign of a NaN."""
    bits = np.signbit(x.value) if x.is_float else x.value < 0
    return Ball(bits, "bool").undecided(np.isnan(x.value) | _may_be_zero(x))


def logical_not(x: Ball) -> Ball:
    # A rounded operand may be zero or not.
    return Ball(x.value == 0, "bool").undecided(_may_be_zero(x))


def bitwise_not(x: Ball) -> Ball:
    return Ball(~x.value, x.dtype, x.error)


@composed
def _rounds(draw: st.DrawFn, dtype: str) -> Arguments:
    decimals = draw(weighted({0: 8, 1: 2, 2: 2, -1: 2, 3: 1, -2: 1, 4: 1, 10: 1})) if dtype in FORMATS else 0
    marks = tuple(step / 10**decimals for step in _STEPS)
    return {**draw(singles(dtype, None, marks)), "decimals": decimals}


@composed
def _replacements(draw: st.DrawFn, dtype: str) -> Arguments:
    given = [name for name in ("nan", "posinf", "neginf") if dtype in FORMATS and draw(one_in(2))]
    return {**draw(singles(dtype)), **{name: draw(scalars(dtype)) for name in given}}


OPS = (
    Op("abs", "unary", singles, abs_, (*NUMBERS, *COMPLEX)),
    Op("neg", "unary", singles, neg, (*NUMBERS, *COMPLEX)),
    Op("square", "unary", singles, square, (*NUMBERS, *COMPLEX)),
    Op("sign", "unary", singles, sign),
    Op("signbit", "unary", singles, signbit),
    *(Op(step.__name__, "unary", around(*_STEPS), step, NUMBERS) for step in (floor, ceil, trunc, frac)),
    Op("round", "unary", _rounds, round_, NUMBERS),
    Op("nan_to_num", "unary", _replacements, nan_to_num),
    *(
        Op(name, "unary", singles, _predicate(getattr(np, name)), ALL)
        for name in ("isnan", "isinf", "isfinite")
    ),
    *(Op(name, "unary", singles, _predicate(getattr(np, name)), REAL) for name in ("isposinf", "isneginf")),
    Op("logical_not", "unary", singles, logical_not, ALL),
    Op("bitwise_not", "unary", singles, bitwise_not, (*INTEGERS, "bool")),
)
