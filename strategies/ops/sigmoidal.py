"""Smooth activations: the sigmoid, and those that are built like it or from it."""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, fits
from fuzzops.core.op import Answers, Axis, Op, require
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.pointwise import EXPONENTIAL_TAIL, GAUSSIAN_TAIL

from .._arguments import axes
from .._choices import composed, pick, weighted
from .._shapes import shapes
from .._tensors import operand
from .elementary import tanh
from .formulas import detached
from .operands import Arguments, axis_of
from .piecewise import Piece, attribute, piecewise
from .pointwise import Function, accepting, around, differentiated, evaluated, recentred, singles
from .special import from_scipy

_GELU_RATE, _GELU_CUBIC = math.sqrt(2 / math.pi), 0.044715


def _logistic(values: Array) -> Array:
    small = np.exp(-np.abs(values))
    return np.asarray(np.where(values < 0, small, 1) / (1 + small))


def _softplus(values: Array) -> Array:
    return np.asarray(np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values))))


def _sigmoid_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    return g * recentred(y * (-y + 1), y.value * _logistic(-x.value))


# Fast math forms it as (1 + tanh(x / 2)) / 2.
sigmoid = Function("sigmoid", _logistic, _sigmoid_pullback, fast_terms=0.5)
# The documented log(1 + exp) rounds the sum, so the tails of these and their slopes are only as fine as 1.
_logsigmoid = Function(
    "logsigmoid",
    lambda a: -_softplus(-a),
    lambda g, x, y: g * evaluated(-x, _logistic, 1.0),
    terms=np.ones_like,
    dtypes=FLOATS,
)


def softplus(x: Ball, beta: float = 1.0, threshold: float = 20.0) -> Ball:
    """Linear where `beta * x` is past `threshold`."""
    require(
        beta and all(fits(n, x.dtype) and abs(n) < np.inf for n in (beta, threshold)),
        "beta and threshold must be finite, and beta not zero",
    )
    rate = attribute(x, beta)
    scaled = detached(x) if beta == 1 else detached(x) * rate
    curve = Piece(evaluated(scaled, _softplus, 1.0) / rate, evaluated(scaled, _logistic, 1.0))
    return piecewise(x, curve, (attribute(x, threshold), Piece(x * 1, 1)), by=scaled)


def _or_limit(x: Ball, result: Ball, answers: Answers) -> Ball:
    """At minus infinity `x` times a gate is NaN, and its limit is zero."""
    return accepting(result, answers, lambda answer: np.isneginf(x.value) & (answer == 0))


def silu(x: Ball, *, answers: Answers = None) -> Ball:
    gate = sigmoid(detached(x))
    product = (x * gate).select(np.isfinite(x.value), Ball(x.value * gate.value, x.dtype))
    return _or_limit(
        x, differentiated(x, product, lambda g, x, y: g * (gate * (x * (-gate + 1) + 1))), answers
    )


def mish(x: Ball, *, answers: Answers = None) -> Ball:
    def slopes(values: Array) -> Array:
        gate = np.tanh(_softplus(values))
        return np.asarray(gate + values * _logistic(values) * (1 - gate * gate))

    terms = np.minimum(np.abs(x.value), EXPONENTIAL_TAIL)
    result = evaluated(x, lambda a: a * np.tanh(_softplus(a)), terms)
    return _or_limit(
        x, differentiated(x, result, lambda g, x, y: g * evaluated(x, slopes, 1 + terms)), answers
    )


def gelu(x: Ball, approximate: Literal["none", "tanh"] = "none", *, answers: Answers = None) -> Ball:
    """`1 + erf` and `1 + tanh` cancel in the negative tail, in every framework."""

    def gates(a: Array) -> Array:
        if approximate == "none":
            return np.asarray(from_scipy("ndtr")(a))
        return _logistic(2 * _GELU_RATE * (a + _GELU_CUBIC * a**3))

    def slopes(values: Array) -> Array:
        a = np.clip(values, -1e3, 1e3)
        if approximate == "none":
            return np.asarray(gates(a) + a * np.exp(-a * a / 2) * _GELU_RATE / 2)
        return np.asarray(gates(a) * (1 + 2 * a * gates(-a) * _GELU_RATE * (1 + 3 * _GELU_CUBIC * a * a)))

    size = np.minimum(np.abs(x.value), GAUSSIAN_TAIL)

    def pullback(g: Ball, x: Ball, _: Ball) -> Ball:
        if approximate == "none":
            return g * evaluated(x, slopes, 1.0)
        # 1 - tanh**2 cancels, and is multiplied by a cubic.
        terms = 1 + np.where(size < GAUSSIAN_TAIL, size + 3 * _GELU_CUBIC * size**3, 0)
        return g * evaluated(x, slopes, terms)

    # The gate is erfc, and like it is fitted: oneDNN's polynomial for AVX-512 is off by 6 eps near -3.
    result = evaluated(x, lambda a: a * gates(a), size / 2, series=approximate == "none")
    return _or_limit(x, differentiated(x, result, pullback), answers)


def softsign(x: Ball, *, answers: Answers = None) -> Ball:
    """At an infinity the quotient is NaN, and its limit is the sign."""

    def pullback(g: Ball, x: Ball, _: Ball) -> Ball:
        # The quotient rule subtracts two terms of this size.
        return g * evaluated(x, lambda a: (1 + np.abs(a)) ** -2, 2 / (1 + np.abs(x.value)))

    result = differentiated(x, evaluated(x, lambda a: a / (1 + np.abs(a))), pullback)
    return accepting(result, answers, lambda answer: np.isinf(x.value) & (answer == np.sign(x.value)))


def tanhshrink(x: Ball) -> Ball:
    def pullback(g: Ball, x: Ball, _: Ball) -> Ball:
        squashed = tanh(x)
        return recentred(g - g * (-(squashed * squashed) + 1), g.value * squashed.value**2)

    return differentiated(x, x - tanh(x), pullback)


def glu(x: Ball, dim: Axis = -1) -> Ball:
    """The first half along `dim`, times the sigmoid of the second."""
    require(x.ndim, "a scalar has no halves", "rank")
    axis = axis_of(x, dim)
    require(x.shape[axis] % 2 == 0, "the axis must have an even length", "shape")
    first = x.move(lambda a: np.split(a, 2, axis)[0])
    return first * sigmoid(x.move(lambda a: np.split(a, 2, axis)[1]))


@composed
def _softpluses(draw: st.DrawFn, dtype: str) -> Arguments:
    beta = draw(weighted({1.0: 5, 2.0: 2, 0.5: 1, 3: 1, 0.1: 1, 100.0: 1, -1.0: 1}))
    threshold = draw(weighted({20.0: 6, 1.0: 1, 5: 1, 0.0: 1, -5.0: 1, 15.0: 1, 50.0: 1, 200.0: 1}))
    return {**draw(singles(dtype, None, (threshold / beta, threshold))), "beta": beta, "threshold": threshold}


@composed
def _gelus(draw: st.DrawFn, dtype: str) -> Arguments:
    return {**draw(singles(dtype)), "approximate": pick(draw, ("none", "tanh"))}


@composed
def _glus(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = list(draw(shapes(min_rank=1, max_elements=4100)))
    dim = draw(axes(len(shape)))
    shape[dim] *= 2
    return {"x": operand(draw, dtype, tuple(shape)), "dim": dim}


OPS = (
    sigmoid.op("activation"),
    _logsigmoid.op("activation"),
    Op("softplus", "activation", _softpluses, softplus, FLOATS),
    Op("silu", "activation", singles, silu, FLOATS),
    Op("mish", "activation", around(20), mish, FLOATS),
    Op("gelu", "activation", _gelus, gelu, FLOATS),
    Op("softsign", "activation", singles, softsign, FLOATS),
    Op("tanhshrink", "activation", singles, tanhshrink, FLOATS),
    Op("glu", "activation", _glus, glu, FLOATS),
)
