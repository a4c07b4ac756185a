"""Softmax, layer norm and batch norm. These are composite: their inputs are jittered."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops import bounds
from fuzzops.ball import Ball
from fuzzops.case import Shape
from fuzzops.dtypes import FLOATS, Array, accumulator
from fuzzops.op import Axis, DType, Op, Written, require

from .._arguments import axes
from .._choices import between, one_in
from .._shapes import shapes
from .._tensors import operand
from .activation import relu
from .operands import Arguments, axes_of, axis_of, stored
from .reduction import along_one_axis

_EPSILONS = st.sampled_from((1e-5, 1e-5, 1e-3, 1e-6, 1e-12, 0.1, 1.0))


def _shifted(x: Ball, dim: int, dtype: str | None) -> tuple[Ball, Shape]:
    """The logits less their row's largest, and the row's axis."""
    require(dtype is None or dtype in FLOATS, "the result must be a float")
    row = axes_of(x, dim)
    x = stored(x, dtype).jittered()
    largest = x.value.max(row, keepdims=True, initial=-np.inf)
    # With an infinite largest logit, NaN and the limit are both in use.
    return (x - Ball(largest, x.dtype).jittered()).undecided(np.isinf(largest)), row


def softmax(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    shifted, row = _shifted(x, dim, dtype)
    weights = shifted.exp()
    return weights / weights.sum(row)


def log_softmax(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    shifted, row = _shifted(x, dim, dtype)
    result = shifted - shifted.exp().sum(row).log()
    # Backward starts from the stored result, whose rounding the exponential then magnifies.
    probabilities = Ball(result.value, result.dtype, result.error).exp()
    return Ball(result.value, result.dtype, result.error).derived(
        (shifted, lambda g: g - probabilities * g.sum(row))
    )


def _moments(x: Ball, reduced: Shape) -> tuple[Ball, Ball]:
    mean = x.mean(reduced)
    centred = x - mean
    return mean, (centred * centred).mean(reduced)


def _epsilon(x: Ball, eps: float, in_float32: bool) -> Ball:
    require(eps > 0, "eps must be positive")
    return x.constant(eps).widened(bounds.jitter(np.array(eps), "float32") * in_float32)


def _is_extreme(factor: Ball) -> Array:
    return np.asarray(bounds.cube_is_unsafe(factor.value, factor.dtype) & (np.abs(factor.value) > 0))


def _normalised(
    x: Ball, mean: Ball, variance: Ball, eps: Ball, weight: Ball | None, bias: Ball | None, reduced: Shape
) -> Ball:
    deviation = (variance + eps).sqrt()
    result = (x - mean) / deviation
    # Kernels multiply these factors in any order, and backward cubes the deviation. So elements are
    # judged where no order leaves the range. Infinities give NaN in one order and not in another.
    unsafe = bounds.cube_is_unsafe(deviation.value, x.dtype) & ~np.isnan(x.value).any(reduced, keepdims=True)
    for factor in filter(None, (x, mean, weight)):
        unsafe = unsafe | _is_extreme(factor)
    if weight is not None:
        # The sum over an empty batch is zero, but a kernel may scale it by the statistics afterwards.
        unknown = not x.size and not np.isfinite(mean.value / deviation.value).all()
        result = result * weight.gradient_undecided(unknown)
    if bias is not None:
        result = result + bias
    return result.undecided(unsafe).gradient_undecided(unsafe | ~np.isfinite(result.value))


def layer_norm(
    x: Ball,
    normalized_shape: tuple[int, ...],
    weight: Ball | None = None,
    bias: Ball | None = None,
    eps: float = 1e-5,
    *,
    float32_attributes: bool = False,
) -> Ball:
    count = len(normalized_shape)
    require(count and x.shape[-count:] == normalized_shape, "normalized_shape must end the shape of x")
    for parameter in (weight, bias):
        like = parameter is None or (parameter.shape, parameter.dtype) == (normalized_shape, x.dtype)
        require(like, "weight and bias must have normalized_shape and the dtype of x")
    reduced = tuple(range(x.ndim - count, x.ndim))
    x = x.jittered()
    return _normalised(x, *_moments(x, reduced), _epsilon(x, eps, float32_attributes), weight, bias, reduced)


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
    *,
    biased_running_var: bool = False,
    float32_attributes: bool = False,
) -> tuple[Ball, ...]:
    """The result, then the running statistics after the call. `momentum` weighs the new batch."""
    require(x.ndim >= 2 and 0 <= momentum <= 1, "x needs two axes, and momentum lies between 0 and 1")
    channel = axis_of(x, axis)
    reduced = tuple(i for i in range(x.ndim) if i != channel)
    count, wide = x.count(reduced), accumulator(x.dtype)
    require((running_mean is None) == (running_var is None), "the running statistics come together")
    require(count > 1 if training else running_mean is not None, "there are no statistics to normalise with")
    require(running_var is None or not (running_var.value < 0).any(), "a variance is negative")

    def per_channel(parameter: Ball) -> Ball:
        like = (parameter.shape, parameter.dtype) == ((x.shape[channel],), wide)
        require(like, "a parameter has one element for each channel, in float32 for a half x")
        return parameter.reshape([size if i == channel else 1 for i, size in enumerate(x.shape)])

    def like_x(parameter: Ball | None) -> Ball | None:
        return parameter and per_channel(parameter).rounded_to(x.dtype).jittered()

    x = x.jittered()
    running = [statistic for statistic in (running_mean, running_var) if statistic is not None]
    mean, variance = like_x(running_mean), like_x(running_var)
    if training or mean is None or variance is None:
        mean, variance = _moments(x, reduced)
        estimate = variance if biased_running_var else variance * (count / (count - 1))
        # A kernel may hold 1 - momentum instead, and then the rounding is that of 1.
        held = bounds.jitter(np.array(1.0), "float32" if float32_attributes else wide)
        share = Ball(np.array(momentum, x.value.dtype), wide, held)
        running = [
            (old * (-share + 1) + new.rounded_to(wide).reshape(old.shape) * share).undecided(
                (_is_extreme(x) | np.isnan(x.value)).any(reduced) | np.isinf(old.value)
            )
            for old, new in zip(running, (mean, estimate), strict=False)
        ]
    epsilon, pooled = _epsilon(x, eps, float32_attributes), reduced if training else ()
    return _normalised(x, mean, variance, epsilon, like_x(weight), like_x(bias), pooled), *running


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
    return relu(result), *running


def _affine(draw: st.DrawFn, dtype: str, shape: Shape) -> Arguments:
    given = draw(st.sampled_from(((), *[("weight", "bias")] * 4, ("weight",), ("bias",))))
    return {name: operand(draw, dtype, shape) for name in given}


@st.composite
def _layer_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_rank=6))
    normalized = shape[-(draw(between(1, len(shape))) if draw(one_in(2)) else 1) :]
    args = {"x": operand(draw, dtype, shape), "normalized_shape": normalized, "eps": draw(_EPSILONS)}
    return args | _affine(draw, dtype, normalized)


def _non_negative(values: Array) -> Array:
    return np.asarray(np.abs(values))


@st.composite
def _batch_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=5))
    axis = draw(st.sampled_from((1, -1)) if draw(one_in(2)) else axes(len(shape)))
    channels, wide = (shape[axis],), accumulator(dtype)
    count = math.prod(size for i, size in enumerate(shape) if i != axis % len(shape))
    training = count > 1 and not draw(one_in(3))
    args = {"x": operand(draw, dtype, shape), "training": training, "axis": axis, "eps": draw(_EPSILONS)}
    args["momentum"] = draw(st.sampled_from((0.1, 0.1, 0.5, 0.9, 0.01, 0.0, 1.0)))
    if not (training and draw(one_in(6))):
        args["running_mean"] = operand(draw, wide, channels, differentiable=False, writable=True)
        args["running_var"] = operand(
            draw, wide, channels, differentiable=False, writable=True, restrict=_non_negative
        )
    return args | _affine(draw, wide, channels)


OPS = (
    Op("softmax", "normalisation", along_one_axis, softmax, FLOATS),
    Op("log_softmax", "normalisation", along_one_axis, log_softmax, FLOATS),
    Op("layer_norm", "normalisation", _layer_norms, layer_norm, FLOATS),
    Op("batch_norm", "normalisation", _batch_norms, batch_norm, FLOATS),
    Op("batch_norm_relu", "normalisation", _batch_norms, batch_norm_relu, FLOATS),
)
