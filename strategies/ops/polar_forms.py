"""Numbers as a size and a direction, or as a mantissa and an exponent."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, COMPLEX, FLOATS, convert
from fuzzops.core.op import Op, broadcast
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in
from .._shapes import draw_broadcastable, shapes
from .._tensors import operand
from .complex_parts import as_complex, real
from .formulas import detached, guarded_if_empty, spread
from .operands import Arguments, alike
from .pointwise import around, singles
from .promotion import COMPLEX_OF
from .unary import abs_
from .undefined import only_where, unjudged


def frexp(x: Ball, *, exponent_dtype: str = "int32") -> tuple[Ball, Ball]:
    """As in C: a mantissa is zero or from 0.5 to below 1, and NaN and the infinities have any exponent."""
    mantissa, exponent = np.frexp(x.value)
    is_special = ~np.isfinite(x.value)

    def pullback(g: Ball) -> Ball:
        power = np.ldexp(np.ones_like(x.value), exponent)
        share = g / Ball(power, x.dtype, bounds.close(power, x.dtype))
        return share.select(~is_special & (x.value != 0), unjudged(g))

    exponents = Ball(convert(exponent, exponent_dtype), exponent_dtype).undecided(is_special)
    return Ball(mantissa, x.dtype).derived((x, pullback)), exponents


def sgn(x: Ball) -> Ball:
    """For real numbers it is `sign`."""
    direction = only_where(np.isfinite(x.value) & (x.value != 0), x / as_complex(abs_(x)))
    return direction.select(x.value != 0, 0)


def polar(x: Ball, angle: Ball) -> Ball:
    """As `std::polar`, it is undefined for a negative size. Nor are NaN and the infinities judged."""
    broadcast(x.shape, angle.shape)
    x, angle = spread(*guarded_if_empty([x, alike(x, angle)]))
    dtype, value = COMPLEX_OF[x.dtype], np.cos(angle.value) + 1j * np.sin(angle.value)
    unit = Ball(value, dtype, bounds.close(value, dtype))
    turned = Ball(1j * value, dtype, unit.error).conj()
    result = as_complex(x) * detached(unit).derived((angle, lambda g: real(g * turned)))
    return only_where((x.value >= 0) & np.isfinite(x.value) & np.isfinite(angle.value), result)


def isreal(x: Ball) -> Ball:
    return Ball(x.value.imag == 0, "bool")


@composed
def _polars(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    first, second = (shape, draw_broadcastable(draw, shape))[:: -1 if draw(one_in(2)) else 1]
    x = operand(draw, dtype, first, restrict=None if draw(one_in(10)) else np.abs)
    return {"x": x, "angle": operand(draw, dtype, second)}


OPS = (
    Op("frexp", "unary", around(0, 1, -2, 0.5, 2**10, 2**-12), frexp, FLOATS),
    Op("sgn", "complex", singles, sgn, COMPLEX),
    Op("polar", "complex", _polars, polar, tuple(COMPLEX_OF), broadcasts=True),
    Op("isreal", "complex", singles, isreal, ALL, favours=COMPLEX),
)
