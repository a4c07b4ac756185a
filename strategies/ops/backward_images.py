"""The backward ops of convolution, pooling and resizing."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array, accumulator
from fuzzops.core.op import Answers, Selector, require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.convolution import transform_is_unsafe

from .._choices import composed, one_in, pick, weighted
from .._layouts import Layout, draw_layout
from .._tensors import Values, laid_out, operand
from . import convolution, pooling, windows
from .interpolation import interpolate
from .operands import Arguments
from .pullbacks import (
    ALL_THREE,
    MASKS,
    Mask,
    backward_op,
    call,
    forward_op,
    gradients,
    pulled_back,
    require_shape,
    result_shape,
    wanted,
    zeros,
)

_AVERAGE, _ADAPTIVE, _MAXIMUM = (
    forward_op(pooling.OPS, name) for name in ("avg_pool2d", "adaptive_avg_pool2d", "max_pool2d")
)
_FACTORS = (2.0, 2.0, 0.5, 1.0, 1.5, 3.0, 0.75, 2.5, 0.6, 1.1, 1.7, 1 / 3)


def _per_axis(rank: int, *lists: Shape) -> list[Shape]:
    """In ATen one number stands for all axes."""
    return [numbers * rank if len(numbers) == 1 else numbers for numbers in lists]


def _convolution_name(rank: int, transposed: bool) -> str:
    return f"conv_transpose{rank}d" if transposed else f"conv{rank}d"


def convolution_backward(
    grad_output: Ball,
    x: Ball,
    weight: Ball,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    transposed: bool,
    output_padding: Shape,
    groups: int = 1,
    output_mask: Mask = ALL_THREE,
) -> tuple[Ball, ...]:
    rank = weight.ndim - 2
    require(rank in windows.RANKS and x.ndim == weight.ndim, "x and the weight need 3 to 5 axes", "rank")
    require(transposed or not any(output_padding), "only a transposed convolution pads its output")
    require(0 < groups <= weight.shape[0], "the groups do not suit the weight", "count")
    names = ("stride", "padding", "dilation", "output_padding")[: 4 if transposed else 3]
    options = dict(zip(names, _per_axis(rank, stride, padding, dilation, output_padding), strict=False))
    forward = partial(call, forward_op(convolution.OPS, _convolution_name(rank, transposed)), **options)
    bias = zeros((weight.shape[1] * groups if transposed else weight.shape[0],), x.dtype)
    found = gradients(partial(forward, groups=groups), grad_output, (x, weight, bias))
    # As in the forward, a fast algorithm spreads what is not finite.
    unsafe = any(
        transform_is_unsafe(grad_output.value, t.value, grad_output.size, x.dtype) for t in (x, weight)
    )
    return wanted([found[0].undecided(unsafe), found[1].undecided(unsafe), found[2]], output_mask)


def _pooling_taps(shape: Shape, *lists: Shape, ceil_mode: bool) -> list[Array]:
    kernel, stride, padding, dilation = _per_axis(2, *lists)
    windows.require_steps(2, padding, kernel, stride or kernel, dilation)
    require(
        all(2 * side <= size for side, size in zip(padding, kernel, strict=True)), "the padding is too wide"
    )
    extents, added = windows.batched(zeros(shape, "float64"), 2).shape[2:], [2 * side for side in padding]
    return list(
        map(partial(windows.sliding, ceil_mode=ceil_mode), extents, kernel, stride or kernel, added, dilation)
    )


def max_pool2d_with_indices_backward(
    grad_output: Ball,
    x: Ball,
    kernel_size: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
    indices: Selector,
) -> Ball:
    """Each index counts within a plane, and lies in its own window. An empty stride is the kernel."""
    rows, columns = _pooling_taps(x.shape, kernel_size, stride, padding, dilation, ceil_mode=ceil_mode)
    shape, plane = (*x.shape[:-2], len(rows), len(columns)), math.prod(x.shape[-2:])
    require_shape(grad_output, shape, x.dtype, "the upstream gradient")
    require_shape(indices, shape, "int64", "the tensor of indices")
    # A kernel may skip -1, as the index of a window with no pixel.
    require(((indices.value >= -1) & (indices.value < plane)).all(), "an index is out of range", "index")
    row, column = np.divmod(indices.value[..., None], x.shape[-1])
    inside = (row == rows[:, None]).any(-1) & (column == columns).any(-1) & (indices.value >= 0)
    require(inside.all(), "an index lies outside its window")
    starts = np.arange(0, x.size, plane).reshape(*x.shape[:-2], 1, 1)
    return windows.deposited(grad_output, starts + indices.value, x.shape)


def avg_pool2d_backward(
    grad_output: Ball,
    x: Ball,
    kernel_size: Shape,
    stride: Shape = (),
    padding: Shape = (0, 0),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Ball:
    kernel, steps, sides = _per_axis(2, kernel_size, stride, padding)
    options = kernel, steps or None, sides, ceil_mode, count_include_pad, divisor_override
    return pulled_back(partial(call, _AVERAGE), grad_output, x, *options)


def adaptive_avg_pool2d_backward(grad_output: Ball, x: Ball) -> Ball:
    return pulled_back(partial(call, _ADAPTIVE), grad_output, x, grad_output.shape[-2:])


def _of_resizing(
    upstream: Ball, size: Shape, shape: Shape, scales: tuple[Any, Any], answers: Answers, **options: Any
) -> Ball:
    x = zeros(shape, upstream.dtype)
    if scales == (None, None):
        options["size"] = size
    else:
        require(all(scale and 0 < scale < math.inf for scale in scales), "both scales must be positive")
        scaled = tuple(math.floor(extent * scale) for extent, scale in zip(shape[2:], scales, strict=True))
        require(scaled == size, "the scales must give the size")
        options["scale_factor"] = scales
    claimed = answers[0].astype(np.float64) if answers else None
    (gradient,) = gradients(partial(interpolate, **options), upstream, [x], claimed)
    # Which pixels a NaN or an infinity reaches depends on how a coordinate is rounded.
    finite = np.isfinite(upstream.value).all((2, 3), keepdims=True)
    return gradient.undecided(~finite | bounds.sum_is_unsafe(upstream.value, (2, 3), accumulator(x.dtype)))


def upsample_nearest2d_backward(
    grad_output: Ball,
    output_size: tuple[int, int],
    input_size: tuple[int, int, int, int],
    scales_h: float | None = None,
    scales_w: float | None = None,
    *,
    answers: Answers = None,
) -> Ball:
    return _of_resizing(grad_output, output_size, input_size, (scales_h, scales_w), answers)


def upsample_bilinear2d_backward(
    grad_output: Ball,
    output_size: tuple[int, int],
    input_size: tuple[int, int, int, int],
    align_corners: bool = False,
    scales_h: float | None = None,
    scales_w: float | None = None,
) -> Ball:
    scales, options = (scales_h, scales_w), {"mode": "bilinear", "align_corners": align_corners}
    gradient = _of_resizing(grad_output, output_size, input_size, scales, None, **options)
    # An axis that keeps its length may be copied, or be resized by its scale.
    axes = zip(scales, output_size, input_size[2:], strict=True)
    return gradient.undecided(not align_corners and any(s not in (None, 1) and m == n for s, m, n in axes))


@dataclass(frozen=True)
class WindowIndices:
    """The recipe for the indices of a max pool of an image of `shape`: any pixel of each window."""

    shape: Shape
    taps: list[Array]
    layout: Layout

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        pooled, chosen = (*self.shape[:-2], *map(len, self.taps)), []
        for taps, size in zip((self.taps[0][:, None], self.taps[1]), self.shape[-2:], strict=True):
            chances = (1 + rng.random((*pooled, taps.shape[-1]))) * ((taps >= 0) & (taps < size))
            places = chances.argmax(-1)[..., None]
            chosen.append(np.take_along_axis(np.broadcast_to(taps, chances.shape), places, -1)[..., 0])
        return laid_out("int64", chosen[0] * self.shape[-1] + chosen[1], self.layout, False)


def _gradient(draw: st.DrawFn, dtype: str, shape: Shape, rank: int = 2, **options: Any) -> Values:
    if len(shape) < rank + 2:
        return operand(draw, dtype, shape, **options)
    return windows.draw_image(draw, dtype, shape, batch_optional=False, **options)


@composed
def _convolutions(draw: st.DrawFn, dtype: str) -> Arguments:
    rank, transposed = draw(weighted({2: 4, 1: 1, 3: 1})), draw(one_in(3))
    forward = forward_op(convolution.OPS, _convolution_name(rank, transposed))
    args = draw(forward.arguments(dtype))
    x, _ = args["x"], args.pop("bias")
    if x.shape[rank + 1 :] == ():
        args["x"] = operand(draw, dtype, (1, *x.shape), restrict=x.restrict)
    if isinstance(args["padding"], str):
        reaches = windows.reaches(args["weight"].shape[2:], args["dilation"])
        args["padding"] = tuple(reach // 2 if args["padding"] == "same" else 0 for reach in reaches)
    gradient = _gradient(draw, dtype, result_shape(forward, args), rank, restrict=x.restrict)
    more = {"transposed": transposed, "output_padding": (0,) * rank, "output_mask": draw(MASKS)}
    return {"grad_output": gradient} | more | args


@composed
def _max_poolings(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_MAXIMUM.arguments(dtype))
    del args["return_indices"]
    args["stride"], shape = args["stride"] or (), args["x"].shape
    lists = (args[name] for name in ("kernel_size", "stride", "padding", "dilation"))
    taps = _pooling_taps(shape, *lists, ceil_mode=args["ceil_mode"])
    pooled = (*shape[:-2], *map(len, taps))
    indices = WindowIndices(shape, taps, draw_layout(draw, pooled, False))
    return {"grad_output": _gradient(draw, dtype, pooled), "indices": indices} | args


@composed
def _average_poolings(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_AVERAGE.arguments(dtype))
    gradient = _gradient(draw, dtype, result_shape(_AVERAGE, args))
    return {"grad_output": gradient} | args | {"stride": args["stride"] or ()}


@composed
def _adaptive_poolings(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(_ADAPTIVE.arguments(dtype))
    return {"grad_output": _gradient(draw, dtype, result_shape(_ADAPTIVE, args)), "x": args["x"]}


@composed
def _resizings(draw: st.DrawFn, dtype: str, blends: bool = False) -> Arguments:
    batch = draw(windows.BATCHES)
    channels = windows.draw_channels(draw, max(batch, 1) * 36)
    extents, size = (windows.draw_extents(draw, (1, 1), max(batch, 1) * channels * 16) for _ in range(2))
    args: Arguments = {"align_corners": draw(one_in(2))} if blends else {}
    if draw(one_in(2)):
        scales = [pick(draw, [factor for factor in _FACTORS if factor * n >= 1]) for n in extents]
        size = tuple(math.floor(n * scale) for n, scale in zip(extents, scales, strict=True))
        args["scales_h"], args["scales_w"] = scales
    gradient = _gradient(draw, dtype, (batch, channels, *size))
    return {"grad_output": gradient, "output_size": size, "input_size": (batch, channels, *extents)} | args


OPS = (
    backward_op(convolution_backward, _convolutions),
    backward_op(max_pool2d_with_indices_backward, _max_poolings),
    backward_op(avg_pool2d_backward, _average_poolings),
    backward_op(adaptive_avg_pool2d_backward, _adaptive_poolings),
    backward_op(upsample_nearest2d_backward, _resizings),
    backward_op(upsample_bilinear2d_backward, partial(_resizings, blends=True)),
)
