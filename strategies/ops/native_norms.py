"""ATen's norms that also return the mean and the reciprocal of the standard deviation, for their backward.

The parameters of a half `x` are all of its dtype, or all float32. The statistics have their dtype.
"""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, accumulator
from fuzzops.core.op import Op, Written, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import shapes
from . import windows
from .formulas import detached
from .normalisation import EPSILONS, affine, group_norm, is_extreme, layer_norm, moments, with_channels
from .operands import Arguments
from .running_norms import batch_norm
from .steps import lowest, power
from .tempering import MOSTLY, Changed, moderate, tempered


def parameter_dtype(x: Ball, *parameters: Ball | None) -> str:
    dtypes = {parameter.dtype for parameter in parameters if parameter} or {x.dtype}
    require(dtypes in ({x.dtype}, {accumulator(x.dtype)}), "the parameters' dtypes do not suit x")
    return dtypes.pop()


def _in(dtype: str, *parameters: Ball | None) -> list[Any]:
    return [parameter and parameter.rounded_to(dtype) for parameter in parameters]


def inverse_deviation(variance: Ball, eps: float) -> Ball:
    floor = variance.constant(eps)
    return power(variance + floor, variance.constant(-0.5), lowest(floor))


def _statistics(x: Ball, pooled: Shape, eps: float, dtype: str) -> tuple[Ball, Ball]:
    mean, variance = moments(detached(x).jittered(), pooled)
    # The squares may leave the range, and a mean of nothing has no value.
    unsafe = is_extreme(x).any(pooled, keepdims=True) | (not x.count(pooled))
    return mean.rounded_to(dtype).undecided(unsafe), inverse_deviation(variance, eps).rounded_to(
        dtype
    ).undecided(unsafe)


def native_layer_norm(
    x: Ball,
    normalized_shape: tuple[int, ...],
    weight: Ball | None = None,
    bias: Ball | None = None,
    eps: float = 1e-5,
    *,
    wide_statistics: bool = False,
) -> tuple[Ball, ...]:
    held_in = parameter_dtype(x, weight, bias)
    scale, shift = _in(x.dtype, weight, bias)
    result = layer_norm(x, normalized_shape, scale, shift, eps)
    pooled = tuple(range(x.ndim - len(normalized_shape), x.ndim))
    return result, *_statistics(x, pooled, eps, accumulator(x.dtype) if wide_statistics else held_in)


def native_group_norm(
    x: Ball, weight: Ball | None = None, bias: Ball | None = None, group: int = 1, eps: float = 1e-5
) -> tuple[Ball, ...]:
    held_in = parameter_dtype(x, weight, bias)
    scale, shift = _in(x.dtype, weight, bias)
    result = group_norm(x, group, scale, shift, eps)
    rows = x.reshape((x.shape[0], group, math.prod(x.shape[1:]) // group))
    return result, *(statistic.reshape(rows.shape[:2]) for statistic in _statistics(rows, (2,), eps, held_in))


def native_batch_norm(
    x: Ball,
    weight: Ball | None = None,
    bias: Ball | None = None,
    running_mean: Written | None = None,
    running_var: Written | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    wide_statistics: bool = False,
) -> tuple[Ball, ...]:
    """The result, in training the batch's statistics, and then the running ones after the call."""
    wide, parameters = accumulator(x.dtype), (running_mean, running_var, weight, bias)
    held_in = parameter_dtype(x, *parameters)
    require(x.size, "the batch is empty")
    mean, variance, scale, shift = _in(wide, *parameters)
    result, *running = batch_norm(x, mean, variance, scale, shift, training, momentum, eps)
    if not training:
        return result, *_in(held_in, *running)
    if held_in != wide:
        # The update may itself be computed in half precision.
        running = [
            new.rounded_to(held_in).widened(bounds.close(np.abs(old.value) + np.abs(new.value), held_in))
            for old, new in zip((mean, variance), running, strict=False)
        ]
    saved = _statistics(x, (0, *range(2, x.ndim)), eps, wide if wide_statistics else held_in)
    return result, *(statistic.reshape(x.shape[1:2]) for statistic in saved), *running


def draw_parameter_dtype(draw: st.DrawFn, dtype: str) -> str:
    return accumulator(dtype) if draw(one_in(3)) else dtype


def draw_rows(draw: st.DrawFn) -> tuple[Shape, Shape]:
    """The shape of a layer norm's input, and its normalised part."""
    shape = draw(shapes(min_rank=1, max_rank=5))
    return shape, shape[-(draw(between(1, len(shape))) if draw(one_in(2)) else 1) :]


def draw_groups(draw: st.DrawFn) -> tuple[Shape, int]:
    shape = with_channels(draw, 2)
    return shape, pick(draw, [count for count in range(1, shape[1] + 1) if not shape[1] % count])


def draw_batch(draw: st.DrawFn) -> Shape:
    """With two elements or more for each channel."""
    batch, channels, *rest = (max(size, 1) for size in with_channels(draw, 2))
    return batch if batch * math.prod(rest) > 1 else 2, channels, *rest


def draw_input(draw: st.DrawFn, dtype: str, shape: Shape) -> Changed:
    """Often channels-last."""
    return Changed(windows.draw_image(draw, dtype, shape, batch_optional=False), _plain, MOSTLY)


def draw_running(draw: st.DrawFn, dtype: str, channels: Shape) -> Arguments:
    return {
        name: tempered(draw, dtype, channels, differentiable=False, writable=True, restrict=restrict)
        for name, restrict in (("running_mean", None), ("running_var", np.abs))
    }


def _plain(values: Array, dtype: str) -> Array:
    return np.nan_to_num(moderate(values, dtype))


@composed
def _layer_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, row = draw_rows(draw)
    args = {"x": tempered(draw, dtype, shape), "normalized_shape": row, "eps": draw(EPSILONS)}
    return args | affine(draw, draw_parameter_dtype(draw, dtype), row)


@composed
def _group_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, group = draw_groups(draw)
    args = {"x": draw_input(draw, dtype, shape), "group": group, "eps": draw(EPSILONS)}
    return args | affine(draw, draw_parameter_dtype(draw, dtype), shape[1:2])


@composed
def _batch_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, held_in, training = draw_batch(draw), draw_parameter_dtype(draw, dtype), not draw(one_in(3))
    args = {"x": draw_input(draw, dtype, shape), "training": training, "eps": draw(EPSILONS)}
    args |= {} if training and draw(one_in(5)) else draw_running(draw, held_in, shape[1:2])
    return args | affine(draw, held_in, shape[1:2]) | {"momentum": pick(draw, (0.1, 0.1, 0.5, 0.0, 1.0))}


OPS = (
    Op(
        "native_layer_norm",
        "normalisation",
        _layer_norms,
        native_layer_norm,
        FLOATS,
        row_shape="normalized_shape",
    ),
    Op("native_group_norm", "normalisation", _group_norms, native_group_norm, FLOATS),
    Op("native_batch_norm", "normalisation", _batch_norms, native_batch_norm, FLOATS),
)
