"""Pointwise ops of one operand."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import NUMBERS, Array
from fuzzops.op import Op

from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments, as_float


def kinked(x: Ball, value: Array, left: int, right: int) -> Ball:
    """An exact result with the slopes `left` and `right` on the two sides of zero, and any between at it."""

    def pullback(g: Ball) -> Ball:
        slope = np.where(x.value > 0, right, np.where(x.value < 0, left, (left + right) / 2))
        spread = np.where(x.value == 0, (right - left) / 2, 0)
        return (g * Ball(slope, x.dtype, spread)).undecided(np.isnan(x.value))

    return Ball(value, x.dtype, x.error).derived((x, pullback))


def abs_(x: Ball) -> Ball:
    return kinked(x, np.abs(x.value), -1, 1)


def sqrt(x: Ball) -> Ball:
    return as_float(x).sqrt()


def exp(x: Ball) -> Ball:
    return as_float(x).exp()


def tanh(x: Ball) -> Ball:
    return as_float(x).apply(np.tanh, lambda g, y: g * (-(y * y) + 1))


@st.composite
def singles(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes()))}


OPS = (
    Op("abs", "unary", singles, abs_, NUMBERS),
    Op("sqrt", "unary", singles, sqrt),
    Op("exp", "unary", singles, exp),
    Op("tanh", "unary", singles, tanh),
)
