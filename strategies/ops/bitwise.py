"""Ops on two integers: their bits, and their divisors."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import INTEGERS, RANGES, Array, convert, itemsize
from fuzzops.core.op import Op
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in
from .operands import Arguments
from .pairs import Pairs, restricted
from .promotion import Operand


def _for_shifts(draw: st.DrawFn, drawn: Arguments, dtype: str) -> Arguments:
    if draw(one_in(12)):
        return drawn
    return restricted(drawn, "other", lambda counts: counts % (8 * itemsize(dtype)))


def _for_divisors(draw: st.DrawFn, drawn: Arguments, _: str) -> Arguments:
    """The smallest integer has no magnitude, so Euclid's loop may not end. Hangs are slow, so it is rare."""
    if draw(one_in(8)):
        return drawn

    def raised(values: Array) -> Array:
        return np.asarray(values + (values == RANGES[values.dtype.name][0]) * (values < 0))

    return restricted(restricted(drawn, "x", raised), "other", raised)


def _for_multiples(draw: st.DrawFn, drawn: Arguments, dtype: str) -> Arguments:
    """Mostly so small that the multiple fits."""
    if draw(one_in(4)):
        return _for_divisors(draw, drawn, dtype)
    limit = np.int64(math.isqrt(RANGES[dtype][1]))

    def reduced(values: Array) -> Array:
        return np.asarray(np.fmod(values, limit))

    return restricted(restricted(drawn, "x", reduced), "other", reduced)


_BITS = Pairs((*INTEGERS, "bool"), "either")
_SHIFTS = Pairs(INTEGERS, "either", adjust=_for_shifts)


def _shifted(value: Array, counts: Ball) -> Ball:
    """As in C, a count that is negative or reaches the width gives no defined result."""
    return Ball(value, counts.dtype).undecided(
        (counts.value < 0) | (counts.value >= 8 * itemsize(counts.dtype))
    )


def left_shift(x: Ball, counts: Ball) -> Ball:
    return _shifted(x.value << counts.value, counts)


def right_shift(x: Operand, other: Operand, logical: bool = False) -> Ball:
    """A logical shift brings in zeros, and an arithmetic one copies of the sign."""
    a, counts = _SHIFTS.balls(x, other)
    view = f"uint{8 * itemsize(a.dtype)}" if logical else a.dtype
    return _shifted(convert(convert(a.value, view) >> convert(counts.value, view), a.dtype), counts)


def _magnitude(x: Ball) -> Array:
    """As uint64, which holds that of the smallest int64."""
    wrapped = x.value.astype(np.uint64)
    return np.where(x.value < 0, -wrapped, wrapped)


def gcd(x: Ball, y: Ball) -> Ball:
    divisor = np.gcd(_magnitude(x), _magnitude(y))
    # The magnitude of the smallest integer does not fit.
    return Ball(convert(divisor, x.dtype), x.dtype).undecided(divisor > RANGES[x.dtype][1])


def lcm(x: Ball, y: Ball) -> Ball:
    a, b = _magnitude(x), _magnitude(y)
    factor = a // np.maximum(np.gcd(a, b), 1)
    # As in C++, a multiple that does not fit is undefined.
    too_large = (b > 0) & (factor > np.uint64(RANGES[x.dtype][1]) // np.maximum(b, 1))
    return Ball(np.abs(convert(factor * b, x.dtype)), x.dtype).undecided(too_large)


@composed
def _right_shifts(draw: st.DrawFn, dtype: str) -> Arguments:
    return _SHIFTS.draw(draw, dtype) | {"logical": draw(one_in(5))}


OPS = (
    _BITS.op("bitwise_and", lambda x, y: Ball(x.value & y.value, x.dtype), "bitwise"),
    _BITS.op("bitwise_or", lambda x, y: Ball(x.value | y.value, x.dtype), "bitwise"),
    _BITS.op("bitwise_xor", lambda x, y: Ball(x.value ^ y.value, x.dtype), "bitwise"),
    _SHIFTS.op("bitwise_left_shift", left_shift, "bitwise"),
    Op("bitwise_right_shift", "bitwise", _right_shifts, right_shift, INTEGERS, broadcasts=True),
    Pairs(INTEGERS, adjust=_for_divisors).op("gcd", gcd),
    Pairs(INTEGERS, adjust=_for_multiples).op("lcm", lcm),
)
