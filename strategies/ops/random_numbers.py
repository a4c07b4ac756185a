"""Ops that draw each element from a continuous distribution. Where `x` is given, only its shape counts."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS
from fuzzops.core.op import DType, Op, Scalar, Undefined, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds, laws
from fuzzops.reference.ball import Ball
from fuzzops.reference.laws import Drawn, Event

from .._choices import composed, one_in, pick
from .._shapes import broadcastable_shapes, shapes
from .._tensors import operand
from .formulas import detached
from .operands import Arguments, alike

# The chance of a draw beyond so many deviations, or so many means of an exponential law, is under 1e-30.
NORMAL_REACH, EXPONENTIAL_REACH = 12, 70
_CAUCHY_REACH = 1e30
"""The same for the scales of a Cauchy law."""
LOCATIONS = (0.0, 0.0, 1.0, -1.0, 0.3, -2.5, 100.0)
SCALES = (1.0, 1.0, 2.0, 0.5, 0.02, 3.7, 50.0)


def filled(like: Ball, number: float) -> Ball:
    """A parameter for each element. A kernel may or may not round it to the dtype."""
    if not abs(number) <= FORMATS[like.dtype].max:
        raise Undefined(f"the parameter is no finite number of {like.dtype}")
    one = like.constant(float(number))
    return Ball(np.broadcast_to(one.value, like.shape), like.dtype, one.error)


def _new(shape: Shape, dtype: str) -> Ball:
    require_size(shape)
    return Ball(np.broadcast_to(0.0, shape), dtype)


def _standard(like: Ball, number: float) -> Ball:
    """A quantile of a standard law, which a kernel computes with an elementary function."""
    value = np.array(number, like.value.dtype)
    return Ball(value, like.dtype, bounds.close(value, like.dtype))


def uniform(x: Ball, low: Scalar = 0.0, high: Scalar = 1.0) -> Ball:
    """Rounding may give `high` itself."""
    require(not low > high, "the lower bound is above the upper", "range")
    start, end = filled(x, low), filled(x, high)
    if high - low > FORMATS[x.dtype].max:
        raise Undefined(f"the width does not fit {x.dtype}")
    width = end - start
    return laws.continuous(laws.between(start, start + width), lambda level: start + width * level)


def rand(shape: Shape, dtype: DType) -> Ball:
    x = _new(shape, dtype)
    hull = laws.between(x, filled(x, 1))
    return laws.continuous(hull, lambda level: filled(x, level), Event("draws == 1", {}))


def _gaussian(mean: Ball, std: Ball, finish: Callable[[Ball], Ball] = detached) -> Drawn:
    hull = laws.between(finish(mean - std * NORMAL_REACH), finish(mean + std * NORMAL_REACH))
    return laws.continuous(hull, lambda q: finish(mean + std * _standard(mean, NormalDist().inv_cdf(q))))


def randn(shape: Shape, dtype: DType) -> Ball:
    x = _new(shape, dtype)
    return _gaussian(x, filled(x, 1))


def normal(mean: Ball, std: Ball | Scalar = 1.0) -> Ball:
    """The result is not differentiated, since frameworks differ in what that means."""
    require(not np.any((std.value if isinstance(std, Ball) else std) < 0), "a deviation is negative", "range")
    deviation = detached(alike(mean, std)) if isinstance(std, Ball) else filled(mean, std)
    if np.isnan(deviation.value).any():
        raise Undefined("a deviation is NaN")
    broadcast(mean.shape, deviation.shape)
    return _gaussian(detached(mean), deviation)


def log_normal(x: Ball, mean: Scalar = 1.0, std: Scalar = 2.0) -> Ball:
    require(not std < 0, "the deviation is negative", "range")
    require(std, "the deviation must be positive")
    return _gaussian(filled(x, mean), filled(x, std), Ball.exp)


def exponential(x: Ball, lambd: Scalar = 1.0) -> Ball:
    require(not lambd <= 0, "the rate is not positive", "range")
    rate = filled(x, lambd)
    hull = laws.between(filled(x, 0), filled(x, EXPONENTIAL_REACH) / rate)
    return laws.continuous(hull, lambda q: _standard(x, -math.log1p(-q)) / rate, Event("draws < 0", {}))


def cauchy(x: Ball, median: Scalar = 0.0, sigma: Scalar = 1.0) -> Ball:
    """Its tails pass the range of float16."""
    require(not sigma < 0, "the scale is negative", "range")
    require(sigma, "the scale must be positive")
    centre, scale = filled(x, median), filled(x, sigma)

    def quantile(level: float) -> Ball:
        return centre + scale * _standard(x, math.tan(math.pi * (level - 0.5)))

    hull = laws.between(centre - scale * _CAUCHY_REACH, centre + scale * _CAUCHY_REACH)
    return laws.continuous(hull, quantile, Event("np.isnan(draws)", {}))


def with_parameters(**choices: tuple[Any, ...]) -> Callable[[str], st.SearchStrategy[Arguments]]:
    """The strategy for a tensor that gives the shape, and one of its `choices` for each parameter."""

    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        x = operand(draw, dtype, draw(shapes()), differentiable=False)
        return {"x": x} | {name: pick(draw, listed) for name, listed in choices.items()}

    return arguments


@composed
def _news(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"shape": draw(shapes()), "dtype": dtype}


@composed
def _uniforms(draw: st.DrawFn, dtype: str) -> Arguments:
    x, low = operand(draw, dtype, draw(shapes()), differentiable=False), pick(draw, LOCATIONS)
    return {"x": x, "low": low, "high": low + pick(draw, (*SCALES, 0.0))}


@composed
def _normals(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    if draw(one_in(2)):
        return {"mean": operand(draw, dtype, shape, differentiable=False), "std": pick(draw, (*SCALES, 0.0))}
    other = draw(broadcastable_shapes(shape))
    shape, other = (other, shape) if draw(one_in(3)) else (shape, other)
    return {
        "mean": operand(draw, dtype, shape, differentiable=False),
        "std": operand(draw, dtype, other, restrict=lambda v: np.abs(np.nan_to_num(v)), differentiable=False),
    }


def random_op(
    name: str,
    arguments: Callable[[str], st.SearchStrategy[Arguments]],
    reference: Callable[..., Ball],
    dtypes: tuple[str, ...] = FLOATS,
    broadcasts: bool = False,
) -> Op:
    return Op(name, "random", arguments, reference, dtypes, broadcasts, is_random=True)


OPS = (
    random_op("rand", _news, rand),
    random_op("randn", _news, randn),
    random_op("uniform", _uniforms, uniform),
    random_op("normal", _normals, normal, broadcasts=True),
    random_op("log_normal", with_parameters(mean=(1.0, 0.0, -2.5), std=(2.0, 1.0, 0.25)), log_normal),
    random_op("exponential", with_parameters(lambd=SCALES), exponential),
    random_op("cauchy", with_parameters(median=LOCATIONS, sigma=SCALES), cauchy),
)
