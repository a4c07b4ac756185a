"""The backward ops of norms. The saved statistics need not be those of `x`."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array, accumulator
from fuzzops.core.op import require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in
from .native_norms import (
    draw_batch,
    draw_groups,
    draw_input,
    draw_parameter_dtype,
    draw_rows,
    draw_running,
    inverse_deviation,
    parameter_dtype,
)
from .normalisation import EPSILONS
from .operands import Arguments
from .pullbacks import ALL_THREE, MASKS, Mask, backward_op, in_any_order, require_shape, wanted
from .tempering import tempered


def _largest(x: Ball, axes: Shape) -> Array:
    return np.asarray(np.fmax.reduce(np.abs(x.value), axes, keepdims=True, initial=0))


def _gradients(
    g: Ball, x: Ball, mean: Ball, rstd: Ball, weight: Ball | None, pooled: Shape | None, shared: Shape
) -> list[Ball]:
    """The statistics are over the axes `pooled`, or constants. The parameters are the same along `shared`."""
    wide = accumulator(x.dtype)
    x, mean, rstd = (given.rounded_to(x.dtype).jittered() for given in (x, mean, rstd))
    scaled = g * weight.rounded_to(x.dtype) if weight else g
    # A kernel may take the mean out after it has summed, and its sums then cancel.
    of_weight = (g * x * rstd).sum(shared) - (g * mean * rstd).sum(shared)
    factors = [_largest(given, shared) for given in (g, x, mean, rstd)]
    of_weight = in_any_order(
        of_weight, wide, x.count(shared), factors[0], factors[1] + factors[2], factors[3]
    )
    # The sum over nothing is zero, but a kernel may scale it by the statistics afterwards.
    of_weight = of_weight.undecided(not x.size and not np.isfinite(mean.value * rstd.value).all())
    gain = weight or x.constant(1)
    if pooled is None:
        return [in_any_order(scaled * rstd, wide, g.value, gain.value, rstd.value), of_weight, g.sum(shared)]
    level = scaled.mean(pooled)
    slope = ((scaled * x).mean(pooled) - level * mean) * rstd * rstd
    of_x = (scaled - level - (x * slope - mean * slope)) * rstd
    spread, largest = (
        _largest(x, pooled) + np.abs(mean.value),
        np.fmax.reduce(np.abs(gain.value), None, initial=0),
    )
    factors = [_largest(g, pooled), largest, spread**2, rstd.value**3]
    return [in_any_order(of_x, wide, x.count(pooled), *factors), of_weight, g.sum(shared)]


def _results(
    gradients: list[Ball], shape: Shape, parameter: Shape, dtype: str, mask: Mask
) -> tuple[Ball, ...]:
    of_x, *others = gradients
    return wanted(
        [of_x.reshape(shape), *(other.reshape(parameter).rounded_to(dtype) for other in others)], mask
    )


def _require_all(shape: Shape, dtype: str, **tensors: Ball | None) -> None:
    for name, given in tensors.items():
        if given is not None:
            require_shape(given, shape, dtype, name)


def native_layer_norm_backward(
    grad_out: Ball,
    x: Ball,
    normalized_shape: tuple[int, ...],
    mean: Ball,
    rstd: Ball,
    weight: Ball | None = None,
    bias: Ball | None = None,
    output_mask: Mask = ALL_THREE,
) -> tuple[Ball, ...]:
    require(normalized_shape, "normalized_shape is empty")
    leading = x.ndim - len(normalized_shape)
    require(x.shape[leading:] == normalized_shape, "normalized_shape must end the shape of x", "shape")
    _require_all(x.shape, x.dtype, grad_out=grad_out)
    held_in = parameter_dtype(x, weight, bias)
    _require_all(normalized_shape, held_in, weight=weight, bias=bias)
    _require_all(
        x.shape[:leading] + (1,) * len(normalized_shape), parameter_dtype(x, mean), mean=mean, rstd=rstd
    )
    require(
        (weight or not output_mask[1]) and (bias or not output_mask[2]), "an absent parameter has no gradient"
    )
    axes = tuple(range(x.ndim))
    gradients = _gradients(grad_out, x, mean, rstd, weight, axes[leading:], axes[:leading])
    return _results(gradients, x.shape, normalized_shape, held_in, output_mask)


def native_group_norm_backward(
    grad_out: Ball,
    x: Ball,
    mean: Ball,
    rstd: Ball,
    weight: Ball | None = None,
    group: int = 1,
    output_mask: Mask = ALL_THREE,
) -> tuple[Ball, ...]:
    require(x.ndim >= 2, "x needs an axis of channels", "rank")
    batch, channels = x.shape[:2]
    require(channels, "there are no channels")
    require(group > 0 and not channels % group, "the groups must divide the channels", "count")
    _require_all(x.shape, x.dtype, grad_out=grad_out)
    held_in = parameter_dtype(x, mean, weight)
    _require_all((channels,), held_in, weight=weight)
    _require_all((batch, group), held_in, mean=mean, rstd=rstd)
    require(weight or (held_in == x.dtype and not output_mask[1]), "the weight is absent")
    shape, rows = (batch, group, channels // group, math.prod(x.shape[2:])), (batch, group, 1, 1)
    grouped = grad_out.reshape(shape), x.reshape(shape), mean.reshape(rows), rstd.reshape(rows)
    gradients = _gradients(*grouped, weight and weight.reshape((group, -1, 1)), (2, 3), (0, 3))
    return _results(gradients, x.shape, (channels,), held_in, output_mask)


def native_batch_norm_backward(
    grad_out: Ball,
    x: Ball,
    weight: Ball | None = None,
    running_mean: Ball | None = None,
    running_var: Ball | None = None,
    save_mean: Ball | None = None,
    save_invstd: Ball | None = None,
    train: bool = False,
    eps: float = 1e-5,
    output_mask: Mask = ALL_THREE,
) -> tuple[Ball, ...]:
    """In training it reads the saved statistics, and otherwise the running ones."""
    require(x.ndim >= 2, "x needs an axis of channels", "rank")
    require(x.size and 0 < eps < math.inf, "the batch is empty, or eps is not positive")
    _require_all(x.shape, x.dtype, grad_out=grad_out)
    mean, spread = (save_mean, save_invstd) if train else (running_mean, running_var)
    require(mean and spread, "there are no statistics")
    assert mean and spread
    channels, along = x.shape[1:2], (1, x.shape[1], *[1] * (x.ndim - 2))
    held_in = parameter_dtype(x, weight, running_mean, running_var)
    _require_all(channels, held_in, weight=weight)
    _require_all(channels, parameter_dtype(x, mean), mean=mean, deviation=spread)
    unread = (running_mean, running_var) if train else (save_mean, save_invstd)
    shapes = (channels,) if train else (channels, (0,))
    require(
        all(given.shape in shapes for given in unread if given), "an unread statistic has the wrong shape"
    )
    require(train or not (spread.value < 0).any(), "a variance is negative")
    rstd = spread if train else inverse_deviation(spread.rounded_to(x.dtype).jittered(), eps)
    others, weights = (0, *range(2, x.ndim)), weight and weight.reshape(along)
    statistics = mean.reshape(along), rstd.reshape(along)
    gradients = _gradients(grad_out, x, *statistics, weights, others if train else None, others)
    return _results(gradients, x.shape, channels, held_in, output_mask)


def _saved(draw: st.DrawFn, dtype: str, shape: Shape, mean: str = "mean", rstd: str = "rstd") -> Arguments:
    return {mean: tempered(draw, dtype, shape), rstd: tempered(draw, dtype, shape, restrict=np.abs)}


def _parameters(draw: st.DrawFn, dtype: str, shape: Shape, *names: str) -> Arguments:
    """Those whose gradient is not wanted are at times absent."""
    mask = draw(MASKS)
    given = [name for name, is_wanted in zip(names, mask[1:], strict=False) if is_wanted or draw(one_in(2))]
    return {name: tempered(draw, dtype, shape) for name in given} | {"output_mask": mask}


def _statistics_dtype(draw: st.DrawFn, dtype: str, args: Arguments, held_in: str) -> str:
    """On the CPU that of the parameters, if there are any. On a GPU it is float32 for a half type."""
    if draw(one_in(6)):
        return accumulator(dtype)
    return held_in if args.keys() & {"weight", "bias", "running_mean"} else dtype


@composed
def _layer_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    (shape, row), held_in = draw_rows(draw), draw_parameter_dtype(draw, dtype)
    args = {name: tempered(draw, dtype, shape) for name in ("grad_out", "x")} | {"normalized_shape": row}
    args |= _parameters(draw, held_in, row, "weight", "bias")
    saved_in = _statistics_dtype(draw, dtype, args, held_in)
    return args | _saved(draw, saved_in, shape[: -len(row)] + (1,) * len(row))


@composed
def _group_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    (shape, group), held_in = draw_groups(draw), draw_parameter_dtype(draw, dtype)
    args = {name: draw_input(draw, dtype, shape) for name in ("grad_out", "x")} | {"group": group}
    args |= _parameters(draw, held_in, shape[1:2], "weight")
    return args | _saved(draw, held_in if "weight" in args else dtype, (shape[0], group))


@composed
def _batch_norms(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, held_in, train = draw_batch(draw), draw_parameter_dtype(draw, dtype), not draw(one_in(3))
    args: Arguments = {name: draw_input(draw, dtype, shape) for name in ("grad_out", "x")}
    args |= _parameters(draw, held_in, shape[1:2], "weight") | {"train": train, "eps": draw(EPSILONS)}
    args |= {} if train and draw(one_in(2)) else draw_running(draw, held_in, shape[1:2])
    saved_in = _statistics_dtype(draw, dtype, args, held_in)
    return args | _saved(draw, saved_in, shape[1:2] if train else (0,), "save_mean", "save_invstd")


OPS = (
    backward_op(native_layer_norm_backward, _layer_norms, row_shape="normalized_shape"),
    backward_op(native_group_norm_backward, _group_norms),
    backward_op(native_batch_norm_backward, _batch_norms),
)
