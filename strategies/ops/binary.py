"""Arithmetic on two operands, which broadcast."""

from dataclasses import replace
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, COMPLEX, FLOATS, FORMATS, NUMBERS, RANGES, Array, convert
from fuzzops.core.op import Op, Scalar, Undefined, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._values import scalars
from .formulas import detached, spread
from .operands import Arguments, alike, as_float
from .pairs import Pairs, restricted
from .promotion import Operand, as_stored, result_type


def _nonzero(values: Array) -> Array:
    return np.where(values == 0, values.dtype.type(1), values)


def _for_whole_division(_: st.DrawFn, drawn: Arguments, dtype: str) -> Arguments:
    if dtype not in FORMATS:
        return restricted(drawn, "other", _nonzero)
    # The result jumps with its operands, so it must not matter whether a kernel rounds a number.
    return {
        name: float(convert(given, dtype)) if isinstance(given, (int, float)) else given
        for name, given in drawn.items()
    }


_SUMMANDS = Pairs(ALL, "either")
_DIFFERENCES = Pairs((*NUMBERS, *COMPLEX), "either")
_QUOTIENTS = replace(_DIFFERENCES, floating=True)
_WHOLE_QUOTIENTS = Pairs(NUMBERS, "either", adjust=_for_whole_division)


def _times(x: Ball, y: Ball, alpha: float, given: Ball | float) -> Ball:
    """`alpha * y`, where `y` is the operand `given` after its promotion."""
    if alpha == 1:
        return y
    # Backward may scale the sum of a broadcast's terms, and an empty sum times NaN is NaN.
    term = spread(x, y.gradient_undecided(not np.isfinite(float(alpha))))[1] * alike(y, alpha)
    if not isinstance(given, Ball) or given.dtype == y.dtype or not y.is_float:
        return term
    # It may be scaled first and promoted then.
    return term.widened((as_float(detached(given)) * alpha).radius)


def add(x: Operand, other: Operand, alpha: Scalar = 1, *, common: str | None = None) -> Ball:
    a, b = _SUMMANDS.balls(x, other, common)
    return a + _times(a, b, alpha, other)


def sub(x: Operand, other: Operand, alpha: Scalar = 1, *, common: str | None = None) -> Ball:
    a, b = _DIFFERENCES.balls(x, other, common)
    return a - _times(a, b, alpha, other)


def _require_divisor(y: Ball) -> None:
    require(y.is_float or y.value.all(), "an integer is divided by zero", "divisor")


def _whole_quotient(x: Ball, y: Ball, mode: str) -> Ball:
    """`x / y` rounded down or toward zero. Its derivative is zero."""
    _require_divisor(y)
    if not x.is_float:
        if ((x.value == RANGES[x.dtype][0]) & (y.value == -1)).any():
            raise Undefined("the quotient does not fit")
        floor = x.value // y.value
        away = (x.value % y.value != 0) & ((x.value < 0) != (y.value < 0))
        return Ball(floor + away.astype(floor.dtype) if mode == "trunc" else floor, x.dtype)
    quotient = x / y
    whole = np.floor if mode == "floor" else np.trunc
    # Rounding the quotient first may carry it across a whole number, unless the division is exact.
    exact = (np.fmod(x.value, y.value) == 0) & (np.abs(quotient.value) < 0.25 / FORMATS[x.dtype].eps)
    radius = np.where(exact & (x.radius + y.radius == 0), 0, 0 if quotient.error is None else quotient.error)
    low, high = whole(quotient.value - radius), whole(quotient.value + radius)
    finite = np.isfinite(low) & np.isfinite(high)
    centre = np.where(finite, low / 2 + high / 2, quotient.value)
    centre = np.where(centre == 0, np.copysign(0.0, quotient.value), centre)
    result = Ball(centre, x.dtype, np.where(finite, high / 2 - low / 2, radius))
    # The array API allows Python's answers too: NaN for inf // 1, and -1 for -1 // inf.
    infinite = (mode == "floor") & np.where(
        np.isinf(x.value), np.isfinite(y.value), np.isinf(y.value) & (x.value * y.value < 0)
    )
    return result.undecided(infinite)


def div(
    x: Operand,
    other: Operand,
    rounding_mode: Literal["trunc", "floor"] | None = None,
    *,
    common: str | None = None,
) -> Ball:
    if rounding_mode:
        a, b = _WHOLE_QUOTIENTS.balls(x, other, common)
        return _whole_quotient(a, b, rounding_mode)
    a, b = _QUOTIENTS.balls(x, other, common)
    quotient = a / b
    if not a.is_complex:
        return quotient
    # Even a scaled complex division adds the parts of each operand, and takes a reciprocal.
    limit = FORMATS[a.dtype].max / 4
    unsafe = ~((np.abs(a.value) < limit) & (np.abs(b.value) < limit))
    unsafe |= np.abs(b.value) < bounds.underflow(a.dtype)
    flushed = np.where(unsafe, np.inf, bounds.underflow(a.dtype) / np.abs(b.value))
    return quotient.widened(flushed).gradient_undecided(unsafe)


def _rest(x: Ball, y: Ball, mode: str) -> Ball:
    """What the quotient, rounded as `mode` says, leaves over."""
    _require_divisor(y)
    divisor = Ball(as_stored(y), y.dtype)
    rest = Ball(np.fmod(as_stored(x), divisor.value), x.dtype)
    if mode == "floor":
        # fmod is exact. Adding the divisor, where the signs differ, is the only rounding.
        wraps = (rest.value != 0) & ((rest.value < 0) != (y.value < 0))
        rest = rest.select(~wraps, rest + divisor)
    if not x.is_float:
        return rest
    # The result jumps, so a rounded operand decides nothing. What is not finite has no derivative.
    rough = ~np.isfinite(rest.value)
    return detached(rest.undecided(x.radius + y.radius != 0)).derived(
        (x, lambda g: x.gathered(g.undecided(rough))),
        (y, lambda g: y.gathered((-g * _whole_quotient(x, y, mode)).undecided(rough))),
    )


@composed
def _sums(draw: st.DrawFn, pairs: Pairs, dtype: str) -> Arguments:
    drawn = pairs.draw(draw, dtype)
    common = result_type(*drawn.values())
    return drawn | {"alpha": draw(scalars(common)) if common != "bool" and draw(one_in(4)) else 1}


@composed
def _divs(draw: st.DrawFn, dtype: str) -> Arguments:
    modes = (None, None, "trunc", "floor") if dtype in FLOATS else (None, "trunc", "trunc", "trunc", "floor")
    mode = None if dtype in COMPLEX else pick(draw, modes)
    return (_WHOLE_QUOTIENTS if mode else _QUOTIENTS).draw(draw, dtype) | {"rounding_mode": mode}


OPS = (
    Op("add", "binary", lambda dtype: _sums(_SUMMANDS, dtype), add, ALL, broadcasts=True),
    Op("sub", "binary", lambda dtype: _sums(_DIFFERENCES, dtype), sub, _DIFFERENCES.dtypes, broadcasts=True),
    _SUMMANDS.op("mul", lambda x, y: x * y),
    Op("div", "binary", _divs, div, _QUOTIENTS.dtypes, broadcasts=True),
    replace(_WHOLE_QUOTIENTS, differentiable=False).op(
        "floor_divide", lambda x, y: _whole_quotient(x, y, "floor")
    ),
    _WHOLE_QUOTIENTS.op("remainder", lambda x, y: _rest(x, y, "floor")),
    replace(_WHOLE_QUOTIENTS, numbers="other").op("fmod", lambda x, y: _rest(x, y, "trunc")),
)
