"""Paddle's scaled tanh, and the ops with which it clips a gradient's norm."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS
from fuzzops.core.op import Op, require
from fuzzops.reference.ball import Ball

from .._choices import composed, pick
from .._shapes import shapes
from .._tensors import operand
from .formulas import ratio
from .operands import Arguments
from .steps import at_least, attribute, loosely
from .tempering import tempered


def stanh(x: Ball, scale_a: float = 0.67, scale_b: float = 1.7159) -> Ball:
    require(math.isfinite(scale_a * scale_b), "the scales must be finite")
    inner = loosely(x, max(abs(scale_a), 1) * max(abs(scale_b), 1)) * attribute(x, scale_a, True)
    return inner.apply(np.tanh, lambda g, y: g * (-(y * y) + 1)) * attribute(x, scale_b, True)


def squared_l2_norm(x: Ball) -> Ball:
    """A vector of one."""
    # Backward may double `x` first.
    x = loosely(x).gradient_undecided(np.abs(x.value) > FORMATS[x.dtype].max / 2)
    return (x * x).sum(tuple(range(x.ndim))).reshape((1,))


def clip_by_norm(x: Ball, max_norm: float = 1.0) -> Ball:
    """`x`, scaled down if its Euclidean norm is above `max_norm`."""
    require(0 < max_norm < math.inf, "the limit must be positive")
    x, limit = x.jittered(), attribute(x, max_norm, True)
    norm = (x * x).sum(tuple(range(x.ndim))).sqrt()
    # Dividing by an infinite norm gives NaN or zero, as the steps are ordered.
    return ratio(x, limit, at_least(norm, limit)).undecided(~np.isfinite(norm.value))


@composed
def _scalings(draw: st.DrawFn, dtype: str) -> Arguments:
    scale_a, scale_b = pick(draw, ((0.67, 1.7159), (1.0, 1.0), (2.0, 0.5), (-0.1, 30.0), (10.0, -3.0)))
    return {"x": operand(draw, dtype, draw(shapes())), "scale_a": scale_a, "scale_b": scale_b}


@composed
def _clippings(draw: st.DrawFn, dtype: str) -> Arguments:
    x = tempered(draw, dtype, draw(shapes()), differentiable=False)
    return {"x": x, "max_norm": pick(draw, (1.0, 2.0, 0.1, 5.0, 100.0))}


@composed
def _tensors(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": tempered(draw, dtype, draw(shapes()))}


OPS = (
    Op("squared_l2_norm", "reduction", _tensors, squared_l2_norm, FLOATS),
    Op("stanh", "activation", _scalings, stanh, FLOATS),
    Op("clip_by_norm", "normalisation", _clippings, clip_by_norm, FLOATS),
)
