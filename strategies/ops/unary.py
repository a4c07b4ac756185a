"""Pointwise ops of one operand."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import NUMBERS, Array
from fuzzops.op import Op

from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments, as_float


def _kinked(x: Ball, value: Array, left: int, right: int) -> Ball:
    """An exact result with the slopes `left` and `right` on the two sides of zero, and any between at it."""

    def pullback(g: Ball) -> Ball:
        slope = np.where(x.value > 0, right, np.where(x.value < 0, left, (left + right) / 2))
        spread = np.where(x.value == 0, (right - left) / 2, 0)
        return (g * Ball(slope, x.dtype, spread)).undecided(np.isnan(x.value))

    return Ball(value, x.dtype, x.error).derived((x, pullback))


def abs_(x: Ball) -> Ball:
    return _kinked(x, np.abs(x.value), -1, 1)


def relu(x: Ball) -> Ball:
    result = _kinked(x, np.maximum(x.value, 0), 0, 1)
    if x.error is None or not x.tracked:
        return result
    # An operand that is itself rounded may lie on either side of the kink.
    near = Ball(np.where(np.abs(x.value) > x.radius, x.value, 0), x.dtype).derived((x, lambda g: g))
    return _kinked(near, result.value, 0, 1).widened(x.radius)


def sqrt(x: Ball) -> Ball:
    return as_float(x).sqrt()


def exp(x: Ball) -> Ball:
    return as_float(x).exp()


def tanh(x: Ball) -> Ball:
    return as_float(x).apply(np.tanh, lambda g, y: g * (-(y * y) + 1))


@st.composite
def _singles(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes()))}


OPS = (
    Op("abs", "unary", _singles, abs_, NUMBERS),
    Op("sqrt", "unary", _singles, sqrt),
    Op("exp", "unary", _singles, exp),
    Op("tanh", "unary", _singles, tanh),
    Op("relu", "unary", _singles, relu, NUMBERS),
)
