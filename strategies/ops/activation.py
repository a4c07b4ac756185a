"""Activations that are made of pieces."""

from collections.abc import Callable, Sequence

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, NUMBERS, fits
from fuzzops.core.op import Answers, Op, Scalar, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, sampled_from
from .._shapes import shapes
from .._tensors import operand
from .formulas import detached
from .operands import Arguments, alike
from .piecewise import Piece, attribute, clamped, piecewise
from .pointwise import accepting, around, recentred, singles

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805
_FACTORS = (1.0, 0.5, 0.01, 0.2, 2.0, 0.0, -1.0, -0.25, 3, 100.0)
_WIDTHS = (0.5, 0.0, 1, 2.0, 0.3, 1e-3, 100.0)
_LEVELS = (0, 1, -1, 2, 6, -3, 100, 0.5, -0.25, 0.1, -3.2, 1e4, np.inf, -np.inf)


def relu(x: Ball) -> Ball:
    return piecewise(x, Piece(0, 0), (0, Piece(x, 1)))


def relu6(x: Ball) -> Ball:
    return clamped(x, 0, 6)


def hardtanh(x: Ball, min_val: Scalar = -1, max_val: Scalar = 1) -> Ball:
    require(min_val <= max_val, "the bounds must be in order")
    return clamped(x, attribute(x, min_val), attribute(x, max_val))


def threshold_(x: Ball, threshold: Scalar = 0, value: Scalar = 0) -> Ball:
    require(threshold == threshold, "the threshold must be a number")
    return piecewise(x, Piece(attribute(x, value), 0), (attribute(x, threshold), Piece(x, 1)))


def _factor(x: Ball, number: float) -> Ball:
    require(fits(number, x.dtype) and np.isfinite(float(number)), "the parameter must be finite")
    return attribute(x, number)


def _leaky(x: Ball, slope: Ball) -> Ball:
    return piecewise(x, Piece(x * slope, slope), (0, Piece(x, 1)))


def leaky_relu(x: Ball, negative_slope: float = 0.01) -> Ball:
    # With no slope, minus infinity gives NaN as a product and zero as a relu.
    return _leaky(x, _factor(x, negative_slope)).undecided(np.isneginf(x.value) & (negative_slope == 0))


def prelu(x: Ball, weight: Ball) -> Ball:
    """One slope for all, or one for each channel along axis 1."""
    require(weight.ndim <= 1, "the weight must be a scalar or a vector", "rank")
    channels = x.shape[1] if x.ndim > 1 else 1
    require(weight.size in (1, channels), "there must be one weight, or one for each channel", "shape")
    slope = alike(x, weight).reshape((weight.size, *[1] * (x.ndim - 2)) if x.ndim else ())
    # The documented max(0, x) + weight * min(0, x) multiplies a weight that a branch would not read.
    unread = ~np.isfinite(slope.value) & ~(x.value < 0)
    result = _leaky(x.gradient_undecided(unread), detached(slope)).undecided(unread)
    negative = -relu(-detached(x))
    return detached(result).derived((result, lambda g: g), (slope, lambda g: slope.gathered(g * negative)))


def _exponential(x: Ball, exponent: Ball, alpha: Ball, rate: Ball | float = 1) -> Ball:
    """The documented `exp - 1` cancels near zero, and a slope formed from the result does far from it."""
    below = (exponent.exp() - 1) * alpha
    slope = recentred(below + alpha, np.exp(exponent.value) * alpha.value) * rate
    return piecewise(x, Piece(below, slope), (0, Piece(x, 1)))


def elu(x: Ball, alpha: float = 1.0) -> Ball:
    return _exponential(x, detached(x), _factor(x, alpha))


def celu(x: Ball, alpha: float = 1.0) -> Ball:
    require(alpha != 0, "alpha must not be zero")
    factor = _factor(x, alpha)
    return _exponential(x, detached(x) / factor, factor, x.constant(1) / factor)


def selu(x: Ball, *, as_attributes: bool = False) -> Ball:
    """With `as_attributes` the two constants are parameters of the kernel."""
    alpha, scale = (attribute(x, c) if as_attributes else x.constant(c) for c in (_SELU_ALPHA, _SELU_SCALE))
    return _exponential(x, detached(x), alpha) * scale


def _width(x: Ball, lambd: float) -> Ball:
    require(lambd >= 0, "lambd must not be negative")
    return _factor(x, lambd)


def softshrink(x: Ball, lambd: float = 0.5) -> Ball:
    require(not lambd < 0, "lambd must not be negative", "range")
    width = _width(x, lambd)
    return piecewise(x, Piece(x + width, 1), (-width, Piece(0, 0)), (width, Piece(x - width, 1)))


def hardshrink(x: Ball, lambd: float = 0.5) -> Ball:
    magnitude = Ball(np.abs(x.value), x.dtype, x.error)
    return piecewise(x, Piece(0, 0), (_width(x, lambd), Piece(x, 1)), by=magnitude)


def hardsigmoid(x: Ball, *, slope: float | None = None) -> Ball:
    """`slope` stands in for a sixth."""
    return clamped(x.jittered() * (x.constant(1 / 6) if slope is None else attribute(x, slope)) + 0.5, 0, 1)


def hardswish(x: Ball, *, answers: Answers = None) -> Ball:
    """At minus infinity the pieces give zero, and the product `x * relu6(x + 3) / 6` gives NaN."""
    moved = detached(x).jittered()
    middle = Piece(moved * (moved + 3) / 6, moved / 3 + 0.5)
    result = piecewise(x, Piece(0, 0), (-3, middle), (3, Piece(moved * 1, 1)), by=moved)
    return accepting(result, answers, lambda answer: np.isneginf(x.value) & np.isnan(answer))


def _with(
    name: str, choices: Sequence[float], is_edge: bool = False
) -> Callable[[str], st.SearchStrategy[Arguments]]:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        number = pick(draw, choices)
        return {**draw(singles(dtype, None, (number, -number) if is_edge else (0,))), name: number}

    return arguments


def _levels(dtype: str) -> st.SearchStrategy[float]:
    return sampled_from(
        [level for level in _LEVELS if dtype in FORMATS or (type(level) is int and fits(level, dtype))]
    )


@composed
def _hardtanhs(draw: st.DrawFn, dtype: str) -> Arguments:
    usual = fits(-1, dtype) and not draw(one_in(2))
    low, high = (-1, 1) if usual else sorted((draw(_levels(dtype)), draw(_levels(dtype))))
    return {**draw(singles(dtype, None, (low, high))), "min_val": low, "max_val": high}


@composed
def _thresholds(draw: st.DrawFn, dtype: str) -> Arguments:
    level = draw(_levels(dtype))
    return {**draw(singles(dtype, None, (level,))), "threshold": level, "value": draw(_levels(dtype))}


@composed
def _prelus(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    shared = len(shape) < 2 or draw(one_in(3))
    weights = (() if draw(one_in(4)) else (1,)) if shared else shape[1:2]
    return {"x": operand(draw, dtype, shape), "weight": operand(draw, dtype, weights)}


OPS = (
    Op("relu", "activation", singles, relu, NUMBERS),
    Op("relu6", "activation", around(0, 6), relu6, NUMBERS),
    Op("hardtanh", "activation", _hardtanhs, hardtanh, NUMBERS),
    Op("threshold", "activation", _thresholds, threshold_, NUMBERS),
    Op("leaky_relu", "activation", _with("negative_slope", (0.01, *_FACTORS)), leaky_relu, FLOATS),
    Op("prelu", "activation", _prelus, prelu, FLOATS),
    Op("elu", "activation", _with("alpha", (1.0, *_FACTORS)), elu, FLOATS),
    Op("celu", "activation", _with("alpha", (1.0, *filter(None, _FACTORS))), celu, FLOATS),
    Op("selu", "activation", around(0), selu, FLOATS),
    Op("softshrink", "activation", _with("lambd", _WIDTHS, is_edge=True), softshrink, FLOATS),
    Op("hardshrink", "activation", _with("lambd", _WIDTHS, is_edge=True), hardshrink, FLOATS),
    Op("hardsigmoid", "activation", around(-3, 3), hardsigmoid, FLOATS),
    Op("hardswish", "activation", around(-3, 0, 3), hardswish, FLOATS),
)
