"""Norms that keep running statistics. Each returns its result, then those statistics after the call."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, accumulator
from fuzzops.core.op import Axis, Op, Written, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in, sampled_from
from .._shapes import shapes
from .normalisation import (
    EPSILONS,
    affine,
    epsilon,
    is_extreme,
    moments,
    normalised,
    require_parameter,
    with_channels,
)
from .operands import Arguments, axis_of
from .steps import hinge
from .tempering import tempered

_MOMENTA = sampled_from((0.1, 0.1, 0.5, 0.9, 0.01, 0.0, 1.0))


def _tracked(
    x: Ball,
    parameters: tuple[Ball | None, ...],
    held_in: str,
    momentum: float,
    eps: float,
    channel: int,
    pooled: Shape,
    biased_running_var: bool = False,
    float32_attributes: bool = False,
) -> tuple[Ball, ...]:
    """By the statistics over the axes `pooled`, or by the running ones if there are no such axes."""
    running_mean, running_var = parameters[:2]
    count = x.count(pooled)
    others = tuple(i for i in range(x.ndim) if i != channel)
    for parameter in parameters:
        require_parameter(parameter, (x.shape[channel],), held_in)
    require(0 <= momentum <= 1, "momentum lies between 0 and 1")
    require((running_mean is None) == (running_var is None), "the running statistics come together")
    require(count > 1 if pooled else running_mean is not None, "there are no statistics to normalise with")
    require(running_var is None or not (running_var.value < 0).any(), "a variance is negative")

    x = x.jittered()
    along = [size if i == channel else 1 for i, size in enumerate(x.shape)]
    mean, variance, weight, bias = (p and p.reshape(along).rounded_to(x.dtype).jittered() for p in parameters)
    running = [statistic for statistic in (running_mean, running_var) if statistic is not None]
    if pooled or mean is None or variance is None:
        mean, variance = moments(x, pooled)
        estimate = variance if biased_running_var else variance * (count / (count - 1))
        # A kernel may hold 1 - momentum instead, and then the rounding is that of 1.
        held = bounds.jitter(np.array(1.0), "float32" if float32_attributes else held_in)
        share = Ball(np.array(momentum, x.value.dtype), held_in, held)

        def updated(old: Ball, new: Ball) -> Ball:
            updated = old.reshape(along) * (-share + 1) + new.rounded_to(held_in) * share
            # The squares may leave the range, and zero times an infinite statistic has no value.
            unsafe = (is_extreme(x) | np.isnan(x.value)).any(others) | np.isinf(old.value)
            stored = (
                (updated if pooled == others else updated.mean(others)).reshape(old.shape).undecided(unsafe)
            )
            # It is written to a buffer, which takes no part in backward.
            return Ball(stored.value, stored.dtype, stored.error)

        running = list(map(updated, running, (mean, estimate)))
    return normalised(x, mean, variance, epsilon(x, eps, float32_attributes), weight, bias, pooled), *running


def batch_norm(
    x: Ball,
    running_mean: Written | None = None,
    running_var: Written | None = None,
    weight: Ball | None = None,
    bias: Ball | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    axis: Axis = 1,
    **conventions: Any,
) -> tuple[Ball, ...]:
    """`momentum` weighs the new batch. The parameters of a half x are float32."""
    require(x.ndim >= 2, "x needs two axes")
    channel = axis_of(x, axis)
    pooled = tuple(i for i in range(x.ndim) if training and i != channel)
    parameters = running_mean, running_var, weight, bias
    return _tracked(x, parameters, accumulator(x.dtype), momentum, eps, channel, pooled, **conventions)


def batch_norm_relu(
    x: Ball,
    running_mean: Written | None = None,
    running_var: Written | None = None,
    weight: Ball | None = None,
    bias: Ball | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    axis: Axis = 1,
    **conventions: Any,
) -> tuple[Ball, ...]:
    arguments = (x, running_mean, running_var, weight, bias, training, momentum, eps, axis)
    result, *running = batch_norm(*arguments, **conventions)
    return hinge(result), *running


def instance_norm(
    x: Ball,
    running_mean: Written | None = None,
    running_var: Written | None = None,
    weight: Ball | None = None,
    bias: Ball | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
    **conventions: Any,
) -> tuple[Ball, ...]:
    """The running statistics move toward the mean of the instances' own."""
    require(x.ndim >= 3 and x.shape[1], "x needs a batch, channels and a length")
    require(x.shape[0] or running_mean is None, "an empty batch has no statistics")
    pooled = tuple(range(2, x.ndim)) if use_input_stats else ()
    parameters = running_mean, running_var, weight, bias
    return _tracked(x, parameters, x.dtype, momentum, eps, 1, pooled, **conventions)


def _arguments(
    draw: st.DrawFn, dtype: str, held_in: str, shape: Shape, axis: int, running: bool
) -> Arguments:
    channels = (shape[axis],)
    args = {"x": tempered(draw, dtype, shape), "eps": draw(EPSILONS), "momentum": draw(_MOMENTA)}
    for name, restrict in (("running_mean", None), ("running_var", np.abs)) if running else ():
        args[name] = tempered(draw, held_in, channels, differentiable=False, writable=True, restrict=restrict)
    return args | affine(draw, held_in, channels)


@composed
def _batch_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=5))
    axis = draw(sampled_from((1, -1)) if draw(one_in(2)) else axes(len(shape)))
    count = math.prod(size for i, size in enumerate(shape) if i != axis % len(shape))
    training = count > 1 and not draw(one_in(3))
    running = not (training and draw(one_in(6)))
    args = _arguments(draw, dtype, accumulator(dtype), shape, axis, running)
    return args | {"training": training, "axis": axis}


@composed
def _instance_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = with_channels(draw, 3)
    if math.prod(shape[2:]) < 2:
        shape = (*shape[:2], *[1] * (len(shape) - 3), 2)
    running = shape[0] > 0 and draw(one_in(3))
    args = _arguments(draw, dtype, dtype, shape, 1, running)
    return args | {"use_input_stats": not (running and draw(one_in(3)))}


OPS = (
    Op("batch_norm", "normalisation", _batch_norms, batch_norm, FLOATS),
    Op("batch_norm_relu", "normalisation", _batch_norms, batch_norm_relu, FLOATS),
    Op("instance_norm", "normalisation", _instance_norms, instance_norm, FLOATS),
)
