"""Pointwise ops of two operands, which broadcast."""

from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import FORMATS, NUMBERS, RANGES, Array, convert
from fuzzops.op import Op, Scalar, Undefined, broadcast, require

from .._choices import one_in
from .._shapes import broadcastable_shapes, shapes
from .._tensors import operand
from .._values import scalars
from .operands import Arguments, alike, as_float


def _second(x: Ball, other: Ball | float) -> Ball:
    second = alike(x, other)
    broadcast(x.shape, second.shape)
    return second


def add(x: Ball, other: Ball | Scalar, alpha: Scalar = 1) -> Ball:
    second = _second(x, other)
    if alpha == 1:
        return x + second
    # Broadcast first: backward may then scale each term before it sums them, which overflows sooner.
    # It may as well scale the sum, and an empty sum times NaN is NaN.
    second = second.gradient_undecided(not np.isfinite(float(alpha)))
    spread = second.move(lambda a: np.broadcast_to(a, np.broadcast_shapes(x.shape, a.shape)))
    return x + spread * alike(x, alpha)


def mul(x: Ball, other: Ball | Scalar) -> Ball:
    return x * _second(x, other)


def _divisor(x: Ball, other: Ball | float) -> Ball:
    second = _second(x, other)
    require(x.is_float or second.value.all(), "an integer is divided by zero", "divisor")
    return second


def _whole_quotient(x: Ball, y: Ball, mode: str) -> Ball:
    """`x / y` rounded down or toward zero. Its derivative is zero."""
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
    radius = np.where(exact & (y.radius == 0), 0, quotient.error if quotient.error is not None else 0)
    low, high = whole(quotient.value - radius), whole(quotient.value + radius)
    finite = np.isfinite(low) & np.isfinite(high)
    centre = np.where(finite, low / 2 + high / 2, quotient.value)
    result = Ball(centre, x.dtype, np.where(finite, high / 2 - low / 2, radius))
    # For an infinite operand Python's floor division and floor(x / y) differ, and both are in use.
    infinite = (np.isinf(x.value) | np.isinf(y.value)) & (mode == "floor")
    return result.undecided(infinite)


def div(x: Ball, other: Ball | Scalar, rounding_mode: Literal["trunc", "floor"] | None = None) -> Ball:
    if rounding_mode:
        return _whole_quotient(x, _divisor(x, other), rounding_mode)
    y = as_float(_second(x, other))
    # Backward may divide an empty sum by the divisor, where there is no term to divide.
    return as_float(x) / y.gradient_undecided(not x.size and ~(np.abs(y.value) > 0))


def remainder(x: Ball, other: Ball | Scalar, *, like_fmod: bool = False) -> Ball:
    """With the sign of the divisor, or with `like_fmod` that of `x`."""
    y = _divisor(x, other)
    rest = Ball(np.fmod(x.value, y.value), x.dtype)
    wraps = (rest.value != 0) & ((rest.value < 0) != (y.value < 0)) & (not like_fmod)
    # fmod is exact. Adding the divisor, where the signs differ, is the only rounding.
    result = rest.select(~wraps, rest + y).undecided(y.radius != 0)
    if not x.is_float:
        return result
    quotient = _whole_quotient(x, y, "trunc" if like_fmod else "floor")
    smooth = np.isfinite(result.value)
    return Ball(result.value, x.dtype, result.error).derived(
        (x, lambda g: x.gathered(g.undecided(~smooth))),
        (y, lambda g: y.gathered((-g * quotient).undecided(~smooth))),
    )


def maximum(x: Ball, other: Ball) -> Ball:
    y = _second(x, other)
    value = np.maximum(x.value, y.value)
    tied = x.value == y.value

    def share_of_x(g: Ball) -> Ball:
        """At a tie any split of the gradient is right, so the target's own is taken where it shows."""
        share, slack = np.full(g.shape, 0.5), 0.5
        if x.claimed is not None and x.claimed.shape == g.shape:
            share, slack = x.claimed / g.value, FORMATS[x.dtype].eps
        elif y.claimed is not None and y.claimed.shape == g.shape:
            share, slack = 1 - y.claimed / g.value, FORMATS[x.dtype].eps
        elif x.claimed is None and y.claimed is None:
            slack = 0.0
        share = np.where(tied, np.clip(np.nan_to_num(share), 0, 1), x.value > y.value)
        return Ball(share, x.dtype, np.where(tied, slack, 0)).undecided(np.isnan(value))

    return Ball(value, x.dtype).derived(
        (x, lambda g: x.gathered(g * share_of_x(g))),
        (y, lambda g: y.gathered(g * (-share_of_x(g) + 1))),
    )


def _nonzero(values: Array) -> Array:
    return np.where(values == 0, values.dtype.type(1), values)


@st.composite
def _pairs(draw: st.DrawFn, dtype: str, scalar: bool = True, whole_division: bool = False) -> Arguments:
    shape = draw(shapes())
    x = operand(draw, dtype, draw(broadcastable_shapes(shape)) if draw(one_in(2)) else shape)
    nonzero = whole_division and dtype not in FORMATS
    if not (scalar and draw(one_in(5))):
        restrict = _nonzero if nonzero else None
        return {"x": x, "other": operand(draw, dtype, draw(broadcastable_shapes(shape)), restrict=restrict)}
    number = draw(scalars(dtype))
    if whole_division and dtype in FORMATS:
        # The result jumps with the divisor, so it must not matter whether a kernel rounds that.
        number = float(convert(number, dtype))
    return {"x": x, "other": (number or 1) if nonzero else number}


@st.composite
def _adds(draw: st.DrawFn, dtype: str) -> Arguments:
    scaled = dtype != "bool" and draw(one_in(4))
    return {**draw(_pairs(dtype)), "alpha": draw(scalars(dtype)) if scaled else 1}


@st.composite
def _divs(draw: st.DrawFn, dtype: str) -> Arguments:
    modes = (None, None, "trunc", "floor") if dtype in FORMATS else (None, "trunc", "trunc", "floor", "floor")
    mode = draw(st.sampled_from(modes))
    return {**draw(_pairs(dtype, whole_division=mode is not None)), "rounding_mode": mode}


OPS = (
    Op("add", "binary", _adds, add, broadcasts=True),
    Op("mul", "binary", _pairs, mul, broadcasts=True),
    Op("div", "binary", _divs, div, NUMBERS, broadcasts=True),
    Op(
        "remainder",
        "binary",
        lambda dtype: _pairs(dtype, whole_division=True),
        remainder,
        NUMBERS,
        broadcasts=True,
    ),
    Op("maximum", "binary", lambda dtype: _pairs(dtype, scalar=False), maximum, broadcasts=True),
)
