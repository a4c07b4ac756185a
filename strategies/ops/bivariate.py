"""Elementary functions of two operands."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.dtypes import FLOATS, FORMATS, NUMBERS, RANGES, Array, convert, next_after
from fuzzops.core.op import Op, Undefined, broadcast, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, weighted
from .._shapes import shapes
from .._tensors import INDEX_DTYPES, operand
from .formulas import any_of, detached, primitive, product, ratio, same
from .operands import Arguments, stored
from .pairs import Pairs, broadcast_operand, restricted
from .pointwise import evaluated
from .promotion import Operand, as_stored

# Past the span of float64's exponents, subnormals included.
_EXPONENT_LIMIT = 2200


def _smooth_where_finite(result: Ball, x: Ball, y: Ball) -> Ball:
    """At an infinity there is no derivative, and formulas with the same limit differ."""
    if not result.tracked:
        return result
    rough = ~(np.isfinite(x.value) & np.isfinite(y.value))
    return result.gradient_undecided(rough) if rough.any() else result


def _integer_power(x: Ball, y: Ball) -> Ball:
    if (y.value < 0).any():
        raise Undefined("an integer has no negative power")
    # The array API leaves an integer power that overflows to the implementation.
    size = np.abs(x.value.astype(np.longdouble)) ** y.value
    return Ball(x.value**y.value, x.dtype).undecided(size > RANGES[x.dtype][1])


def _power(base: Array, exponent: Array) -> Array:
    """glibc's extended-precision power of -inf is wrong for the smallest int64, and needs no precision."""
    # NumPy takes a square root for a lone exponent of 0.5, which gives NaN where the array API demands inf.
    unsigned = np.where(exponent == 0.5, np.abs(base), base)
    plain = np.power(np.asarray(unsigned, np.float64), np.asarray(exponent, np.float64))
    return np.where(np.isinf(base), plain, np.power(base, exponent))


def pow_(x: Ball, y: Ball) -> Ball:
    if not x.is_float:
        return _integer_power(x, y)
    base, exponent = detached(x), detached(y)
    # Rounding may make an exponent whole, and so give a negative base a power.
    may_be_whole = (y.radius != 0) & ~(np.abs(y.value - np.rint(y.value)) > y.radius)
    result = primitive(_power, x, y)
    # It may also make an operand 0 or 1, or an exponent even, which changes what NaN, 0 and infinity give.
    rounded = _power(as_stored(x), as_stored(y))
    is_special = ~(np.isfinite(rounded) & np.isfinite(result.value))
    differs = is_special & ~same(rounded, result.value)
    power = detached(result.undecided((x.value < 0) & may_be_whole | differs))

    def of_base(g: Ball) -> Ball:
        less = y.value - 1
        rounding = bounds.representation(less, y.dtype)
        lowered = Ball(less, y.dtype, y.radius + (0 if rounding is None else rounding))
        slope = primitive(_power, base, lowered)
        return x.gathered(product(g, exponent, slope.select(y.value != 0, 0)))

    def of_exponent(g: Ball) -> Ball:
        return y.gathered(product(g, power, base.log().select((x.value != 0) | ~(y.value > 0), 0)))

    return _smooth_where_finite(detached(power).derived((x, of_base), (y, of_exponent)), x, y)


def atan2(x: Ball, y: Ball) -> Ball:
    a, b = detached(x), detached(y)

    def scaled(g: Ball, side: Ball) -> Ball:
        square = a * a + b * b
        return any_of(ratio(g, side, square), product(g, side, square.constant(1) / square))

    return primitive(np.arctan2, x, y).derived(
        (x, lambda g: x.gathered(scaled(g, b))), (y, lambda g: y.gathered(scaled(g, -a)))
    )


def hypot(x: Ball, y: Ball) -> Ball:
    length = primitive(np.hypot, x, y)
    result = detached(length).derived(
        (x, lambda g: x.gathered(ratio(g, detached(x), length))),
        (y, lambda g: y.gathered(ratio(g, detached(y), length))),
    )
    return _smooth_where_finite(result, x, y)


def float_power(x: Operand, other: Operand, *, common: str = "float64") -> Ball:
    return pow_(*_FLOAT_POWERS.balls(x, other, common))


def _log_of_sum(x: Ball, y: Ball, function: Callable[[Array, Array], Array], unit: float) -> Ball:
    """`unit` is the natural logarithm of the base."""
    total = primitive(function, x, y)
    # The larger operand and the logarithm that is added to it may cancel.
    gap = bounds.finite_magnitude(x.value - y.value) * unit
    added = np.where(np.isfinite(x.value - y.value), np.log1p(np.exp(-gap)) / unit, 0)
    total = Ball(total.value, x.dtype, total.radius + bounds.close(added * (1 + gap), x.dtype))

    def share(g: Ball, side: Ball) -> Ball:
        exponent = detached(side) - total
        # As a logistic function it is zero once exp overflows.
        fraction = (exponent if unit == 1 else exponent * unit).exp().widened(1 / FORMATS[x.dtype].max)
        return side.gathered(g * fraction)

    result = detached(total).derived((x, lambda g: share(g, x)), (y, lambda g: share(g, y)))
    return _smooth_where_finite(result, x, y)


def logaddexp(x: Ball, y: Ball) -> Ball:
    return _log_of_sum(x, y, np.logaddexp, 1)


def logaddexp2(x: Ball, y: Ball) -> Ball:
    return _log_of_sum(x, y, np.logaddexp2, math.log(2))


def _times_logarithm(x: Ball, y: Ball, logarithm: Ball, argument: Ball) -> Ball:
    """`logarithm` is that of `argument`, which rises with `y`."""
    a = detached(x)
    # A factor that rounding may make zero hides whatever the logarithm is.
    result = (a * logarithm).select((x.value != 0) | np.isnan(y.value), 0)
    return result.derived(
        (x, lambda g: x.gathered(g * logarithm)), (y, lambda g: y.gathered(ratio(g, a, argument)))
    ).undecided((x.radius != 0) & (np.abs(x.value) <= x.radius))


def xlogy(x: Ball, y: Ball) -> Ball:
    return _times_logarithm(x, y, detached(y).log(), detached(y))


def xlog1py(x: Ball, y: Ball) -> Ball:
    return _times_logarithm(x, y, evaluated(y, np.log1p), detached(y) + 1)


def copysign(x: Ball, y: Ball) -> Ball:
    if not x.is_float:
        return x.select((x.value < 0) == (y.value < 0), -x)

    def of_magnitude(g: Ball) -> Ball:
        slope = Ball(np.sign(x.value) * np.copysign(1, y.value), x.dtype, 1.0 * (as_stored(x) == 0))
        # NaN and the infinities have no derivative.
        return x.gathered((g * slope).undecided(~np.isfinite(x.value)))

    result = Ball(np.copysign(x.value, y.value), x.dtype, x.error).derived(
        (x, of_magnitude), (y, lambda _: Ball(np.zeros(y.shape), y.dtype))
    )
    # A conversion need not keep the sign of a NaN.
    return result.undecided(np.isnan(y.value)).gradient_undecided(np.isnan(y.value))


def nextafter(x: Ball, y: Ball) -> Ball:
    a, b = convert(x.value, x.dtype), convert(y.value, x.dtype)
    moved = next_after(a, b, DTYPES[x.dtype])
    return Ball(moved.astype(x.value.dtype), x.dtype)


def heaviside(x: Ball, y: Ball) -> Ball:
    step = Ball((x.value > 0).astype(x.value.dtype), x.dtype)
    if not x.is_float:
        return y.select(x.value == 0, step)
    step = Ball(np.where(np.isnan(x.value), x.value, step.value), x.dtype)
    # NaN propagates, and has no derivative.
    slope = Ball(np.zeros(x.shape), x.dtype).undecided(np.isnan(x.value))
    return y.select(x.value == 0, step.derived((x, lambda _: slope)))


def ldexp(x: Ball, other: Ball, *, common: str | None = None) -> Ball:
    require(other.dtype in ("int32", "int64"), "the exponents must be int32 or int64")
    require(x.is_float, "the significands must be floats")
    broadcast(x.shape, other.shape)
    significand = stored(x, common)
    exponents = np.clip(other.value, -_EXPONENT_LIMIT, _EXPONENT_LIMIT).astype(np.int32)

    def scaled(ball: Ball) -> Ball:
        value = np.ldexp(ball.value, exponents)
        return Ball(value, ball.dtype, bounds.rounded(value, 0.0, ball.dtype, bounds.FUNCTION_ULPS))

    # Backward may form the power by itself.
    def pullback(g: Ball) -> Ball:
        return significand.gathered(g * scaled(g.constant(1)))

    return scaled(significand).derived((significand, pullback))


def _below(limit: int, values: Array) -> Array:
    return np.asarray(np.fmod(values, limit))


def _for_powers(draw: st.DrawFn, drawn: Arguments, dtype: str) -> Arguments:
    if dtype in FORMATS:
        # A negative base has a real power only for a whole exponent.
        if draw(one_in(2)):
            return restricted(drawn, "x", np.abs)
        return restricted(drawn, "other", np.rint) if draw(one_in(3)) else drawn
    exponents, bases = draw(weighted({(3, 0): 1, (5, 12): 2, (41, 4): 1}))
    drawn = restricted(drawn, "other", lambda values: np.abs(_below(exponents, values)))
    return restricted(drawn, "x", lambda values: _below(bases, values)) if bases else drawn


def _for_logarithms(draw: st.DrawFn, drawn: Arguments, _: str) -> Arguments:
    return drawn if draw(one_in(4)) else restricted(drawn, "other", np.abs)


def _for_log1p(draw: st.DrawFn, drawn: Arguments, _: str) -> Arguments:
    return drawn if draw(one_in(4)) else restricted(drawn, "other", lambda a: np.where(a < -1, -a, a))


def _without_nan(name: str, drawn: Arguments) -> Arguments:
    """For an operand of which only the sign counts. Zeros are the more telling."""
    return restricted(drawn, name, lambda values: np.where(values != values, np.zeros_like(values), values))


@composed
def _ldexps(draw: st.DrawFn, dtype: str) -> Arguments:
    x = operand(draw, dtype, draw(shapes()))
    other = broadcast_operand(draw, draw(INDEX_DTYPES), x.shape)
    limit = draw(weighted({16: 3, 300: 2, _EXPONENT_LIMIT: 1, 0: 1}))
    return {"x": x, "other": replace(other, restrict=(lambda n: _below(limit, n)) if limit else None)}


_FLOAT_POWERS = Pairs(numbers="either", floating=True, adjust=_for_powers)

OPS = (
    Op("float_power", "binary", _FLOAT_POWERS.strategy, float_power, broadcasts=True),
    Pairs(NUMBERS, "either", widens_late="in backward", adjust=_for_powers).op("pow", pow_),
    Pairs(NUMBERS, floating=True, widens_late="in backward").op("atan2", atan2),
    Pairs(FLOATS, widens_late="always").op("hypot", hypot),
    Pairs(FLOATS, close=True).op("logaddexp", logaddexp),
    Pairs(FLOATS, close=True).op("logaddexp2", logaddexp2),
    Pairs(NUMBERS, "either", floating=True, adjust=_for_log1p).op("xlog1py", xlog1py),
    Pairs(NUMBERS, "either", floating=True, adjust=_for_logarithms).op("xlogy", xlogy),
    Pairs(NUMBERS, "other", floating=True, adjust=lambda _, drawn, __: _without_nan("other", drawn)).op(
        "copysign", copysign
    ),
    Pairs(FLOATS, mixed=False, close=True, differentiable=False).op("nextafter", nextafter),
    Pairs(NUMBERS, mixed=False).op("heaviside", heaviside),
    Op("ldexp", "binary", _ldexps, ldexp, FLOATS, broadcasts=True),
)
