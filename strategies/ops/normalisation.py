"""Norms by the statistics of their input alone. These are composite: their inputs are jittered."""

import math

import numpy as np
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from fuzzops.core.dtypes import FLOATS, FORMATS, Array, accumulator
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick, sampled_from, weighted
from .._shapes import shapes
from .operands import Arguments
from .steps import attribute, lowest, power
from .tempering import tempered

EPSILONS = sampled_from((1e-5, 1e-5, 1e-3, 1e-6, 1e-12, 0.1, 1.0))


def moments(x: Ball, reduced: Shape) -> tuple[Ball, Ball]:
    mean = x.mean(reduced)
    centred = x - mean
    return mean, (centred * centred).mean(reduced)


def epsilon(x: Ball, eps: float, in_float32: bool) -> Ball:
    require(0 < eps < math.inf, "eps must be positive")
    return attribute(x, eps, in_float32)


def is_extreme(factor: Ball) -> Array:
    return np.asarray(bounds.cube_is_unsafe(factor.value, factor.dtype) & (np.abs(factor.value) > 0))


def normalised(
    x: Ball, mean: Ball, variance: Ball, eps: Ball, weight: Ball | None, bias: Ball | None, reduced: Shape
) -> Ball:
    # However ill-conditioned a variance is, a sum of squares is not negative.
    scale = power(variance + eps, x.constant(-0.5), lowest(eps))
    result = (x - mean) * scale
    # Kernels multiply these factors in any order, and backward cubes the scale. So elements are
    # judged where no order leaves the range. Infinities give NaN in one order and not in another.
    unsafe = bounds.cube_is_unsafe(scale.value, x.dtype) & ~np.isnan(x.value).any(reduced, keepdims=True)
    for factor in filter(None, (x, mean, weight)):
        unsafe = unsafe | is_extreme(factor)
    if weight is not None:
        # The sum over an empty batch is zero, but a kernel may scale it by the statistics afterwards.
        unknown = not x.size and not np.isfinite(mean.value * scale.value).all()
        result = result * weight.gradient_undecided(unknown)
    if bias is not None:
        result = result + bias
    return result.undecided(unsafe).gradient_undecided(unsafe | ~np.isfinite(result.value))


def require_parameter(parameter: Ball | None, shape: Shape, dtype: str) -> None:
    if parameter is not None:
        require(parameter.size == math.prod(shape), "a parameter has the wrong length", "shape")
        require((parameter.shape, parameter.dtype) == (shape, dtype), "a parameter's shape or dtype is wrong")


def _trailing_axes(x: Ball, normalized_shape: Shape, *parameters: Ball | None) -> Shape:
    count = len(normalized_shape)
    require(count, "normalized_shape is empty")
    require(x.shape[-count:] == normalized_shape, "normalized_shape must end the shape of x", "shape")
    for parameter in parameters:
        require_parameter(parameter, normalized_shape, x.dtype)
    return tuple(range(x.ndim - count, x.ndim))


def layer_norm(
    x: Ball,
    normalized_shape: tuple[int, ...],
    weight: Ball | None = None,
    bias: Ball | None = None,
    eps: float = 1e-5,
    *,
    float32_attributes: bool = False,
) -> Ball:
    reduced = _trailing_axes(x, normalized_shape, weight, bias)
    x = x.jittered()
    return normalised(x, *moments(x, reduced), epsilon(x, eps, float32_attributes), weight, bias, reduced)


def rms_norm(
    x: Ball,
    normalized_shape: tuple[int, ...],
    weight: Ball | None = None,
    eps: float | None = 1e-5,
    *,
    float32_attributes: bool = False,
) -> Ball:
    """An `eps` of None is the spacing of the dtype that the squares are summed in."""
    reduced = _trailing_axes(x, normalized_shape, weight)
    x = x.jittered()
    floor = epsilon(x, FORMATS[accumulator(x.dtype)].eps if eps is None else eps, float32_attributes)
    return normalised(x, x.constant(0), (x * x).mean(reduced), floor, weight, None, reduced)


def group_norm(
    x: Ball,
    num_groups: int = 1,
    weight: Ball | None = None,
    bias: Ball | None = None,
    eps: float = 1e-5,
    *,
    float32_attributes: bool = False,
) -> Ball:
    require(x.ndim >= 2, "x needs an axis of channels", "rank")
    batch, channels = x.shape[:2]
    require(channels, "there are no channels")
    require(num_groups > 0 and not channels % num_groups, "the groups must divide the channels", "count")
    groups = (num_groups, channels // num_groups)
    for parameter in (weight, bias):
        require_parameter(parameter, (channels,), x.dtype)
    weight, bias = (parameter and parameter.reshape((*groups, 1)).jittered() for parameter in (weight, bias))
    grouped = x.reshape((batch, *groups, math.prod(x.shape[2:]))).jittered()
    floor = epsilon(x, eps, float32_attributes)
    return normalised(grouped, *moments(grouped, (2, 3)), floor, weight, bias, (2, 3)).reshape(x.shape)


def local_response_norm(
    x: Ball,
    size: int = 1,
    alpha: float = 1e-4,
    beta: float = 0.75,
    k: float = 1.0,
    *,
    float32_attributes: bool = False,
) -> Ball:
    """A window of even size has one more channel before its centre than after it."""
    require(x.ndim >= 3, "x needs a batch, channels and a length")
    require(size > 0, "the window is empty", "count")
    require(x.shape[1] and min(alpha, beta) >= 0 and k > 0, "there are no channels, or a factor is negative")
    require(math.isfinite(alpha + beta + k), "a factor is not finite")
    require_size((*x.shape, size))
    widths = [(0, 0), (size // 2, (size - 1) // 2), *[(0, 0)] * (x.ndim - 2)]
    x = x.jittered()
    windows = (x * x).move(lambda a: sliding_window_view(np.pad(a, widths), size, 1))
    gain, exponent, floor = (attribute(x, number, float32_attributes) for number in (alpha, beta, k))
    base = windows.mean((x.ndim,)).reshape(x.shape) * gain + floor
    return x / power(base, exponent, lowest(floor))


def affine(draw: st.DrawFn, dtype: str, shape: Shape) -> Arguments:
    given = pick(draw, ((), *[("weight", "bias")] * 4, ("weight",), ("bias",)))
    return {name: tempered(draw, dtype, shape) for name in given}


def _rows(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_rank=6))
    normalized = shape[-(draw(between(1, len(shape))) if draw(one_in(2)) else 1) :]
    return {"x": tempered(draw, dtype, shape), "normalized_shape": normalized, "eps": draw(EPSILONS)}


@composed
def _layer_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    args = _rows(draw, dtype)
    return args | affine(draw, dtype, args["normalized_shape"])


@composed
def _rms_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    args = _rows(draw, dtype)
    if not draw(one_in(4)):
        args["weight"] = tempered(draw, dtype, args["normalized_shape"])
    return args | {"eps": None} if draw(one_in(8)) else args


def with_channels(draw: st.DrawFn, min_rank: int) -> Shape:
    """Mostly a batch of sequences, images or volumes, and never without a channel."""
    rank = max(min_rank, draw(weighted({3: 4, 4: 6, 5: 2, 2: 2})))
    batch, channels, *rest = draw(shapes(min_rank=rank, max_rank=rank, max_elements=4200))
    return batch, max(channels, 1), *rest


@composed
def _group_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, channels, *rest = with_channels(draw, 2)
    channels *= draw(weighted({1: 2, 2: 1}))
    groups = pick(draw, [count for count in range(1, channels + 1) if not channels % count])
    args = {"x": tempered(draw, dtype, (batch, channels, *rest)), "num_groups": groups, "eps": draw(EPSILONS)}
    return args | affine(draw, dtype, (channels,))


@composed
def _local_response_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    return {
        "x": tempered(draw, dtype, with_channels(draw, 3)),
        "size": pick(draw, (1, 2, 3, 3, 4, 5, 5, 9)),
        "alpha": pick(draw, (1e-4, 1.0, 0.5, 0.01, 2.0, 0.0)),
        "beta": pick(draw, (0.75, 0.75, 0.5, 1.0, 2.0, 0.3, 0.0)),
        "k": pick(draw, (1.0, 1.0, 2.0, 0.1)),
    }


OPS = (
    Op("layer_norm", "normalisation", _layer_norms, layer_norm, FLOATS, row_shape="normalized_shape"),
    Op("rms_norm", "normalisation", _rms_norms, rms_norm, FLOATS, row_shape="normalized_shape"),
    Op("group_norm", "normalisation", _group_norms, group_norm, FLOATS),
    Op("local_response_norm", "normalisation", _local_response_norms, local_response_norm, FLOATS),
)
