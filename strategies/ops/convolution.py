"""Convolutions, plain and transposed, and the two halves that they are often built from."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FLOATS, HALVES, Array
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import convolution, resampling

from .._choices import between, composed, one_in, weighted
from .._tensors import operand
from . import windows
from .operands import Arguments, alike
from .windows import OUTSIDE, RANKS, batched, draw_channels, draw_extents, draw_image, draw_steps, sliding

Pair = tuple[int, int]


def _correlated(
    x: Ball, weight: Ball, bias: Ball | None, taps: Sequence[Array], scatters: bool = False
) -> Ball:
    """`weight` is (groups, filters, channels, the kernel's elements), with a group's filters and channels."""
    image = batched(x, len(taps))
    groups, filters, depth = *weight.shape[:2], weight.count((2, 3))
    if bias is not None:
        require(
            bias.ndim != 1 or min(bias.size, groups * filters) == 1 or bias.size == groups * filters,
            "the bias does not broadcast against the filters",
            "shape",
        )
        require(bias.shape == (groups * filters,), "each filter needs one bias")
    counts = tuple(map(len, taps))
    require_size((image.shape[0], groups * filters, *counts))
    places = windows.window_places(image.shape, taps)
    # Fast algorithms (Winograd, FFT) mix neighbouring windows. So a NaN or an infinity may spread, and
    # every term, a zero of the padding too, is only as exact as the largest.
    spoiled = convolution.transform_is_unsafe(x.value, weight.value, depth, x.dtype)
    kernel = tuple(tap.shape[1] for tap in taps)

    def mixed(operand: Ball) -> Ball:
        return operand.widened(convolution.mixed(operand.value, operand.dtype, kernel))

    # Winograd and FFT convolutions spread what is not finite over a tile.
    image, weight = (operand.gradient_undecided(spoiled) for operand in (image, alike(x, weight)))
    columns = windows.read(image, places.reshape(image.shape[0], groups, depth, places.shape[3]))
    columns = columns.widened(convolution.mixed(x.value, x.dtype, kernel))
    rows = mixed(weight).reshape((groups, filters, depth))
    result = rows @ columns
    if scatters and x.dtype in HALVES:
        magnitude = bounds.finite_magnitude(rows.value) @ bounds.finite_magnitude(columns.value)
        result = result.widened(resampling.scattered(magnitude, weight.shape[3], x.dtype))
    result = Ball(result.value, result.dtype, result.error).derived((result, mixed))
    if bias is not None:
        # The accumulator may start from the bias, which then takes part in every rounding.
        start = alike(x, bias).reshape((groups, filters, 1))
        result = result + start.widened(bounds.carried_term(start.value, depth, x.dtype))
    result = result.undecided(spoiled | bounds.terms_may_overflow(result.radius, x.dtype))
    return result.reshape((*x.shape[: -len(taps) - 1], groups * filters, *counts))


def _grouped(x: Ball, weight: Ball, groups: int, rank: int) -> tuple[Shape, Ball]:
    """The shape of the batch of images, and `weight` with its first axis split and its kernel flat."""
    shape = batched(x, rank).shape
    require(weight.ndim == rank + 2, f"the weight must have {rank + 2} axes", "rank")
    require(weight.size, "the weight is empty")
    require(groups >= 1, "there must be a group", "count")
    require(weight.shape[0] % groups == 0, "the groups do not divide the weight", "shape")
    return shape, weight.reshape((groups, weight.shape[0] // groups, weight.shape[1], -1))


def _conv(rank: int) -> Callable[..., Ball]:
    zeros, ones = (0,) * rank, (1,) * rank

    def conv(
        x: Ball,
        weight: Ball,
        bias: Ball | None = None,
        stride: Shape = ones,
        padding: Shape | Literal["same", "valid"] = zeros,
        dilation: Shape = ones,
        groups: int = 1,
    ) -> Ball:
        sides = padding if isinstance(padding, tuple) else zeros
        windows.require_steps(rank, sides, stride, dilation)
        shape, grouped = _grouped(x, weight, groups, rank)
        require(shape[1] == weight.shape[1] * groups, "the channels do not match", "shape")
        require(padding != "same" or stride == ones, "same padding needs stride 1")
        kernel = weight.shape[2:]
        added = [2 * side for side in sides]
        if padding == "same":
            added = [reach - 1 for reach in windows.reaches(kernel, dilation)]
        return _correlated(x, grouped, bias, list(map(sliding, shape[2:], kernel, stride, added, dilation)))

    return conv


def _transposed_taps(size: int, kernel: int, stride: int, padding: int, extra: int, dilation: int) -> Array:
    """For each element of the result, the inputs whose windows would have read it."""
    require(0 <= extra < max(stride, dilation), "the output padding must be below the stride or dilation")
    count = (size - 1) * stride - 2 * padding + dilation * (kernel - 1) + extra + 1
    require(count >= 0, "the padding is larger than the result", "count")
    require(count >= 1, "the padding leaves nothing")
    require_size((count + padding + stride + dilation, kernel))
    starts = np.arange(count)[:, None] + padding - np.arange(kernel) * dilation
    return np.where(starts % stride, OUTSIDE, starts // stride)


def _conv_transpose(rank: int) -> Callable[..., Ball]:
    zeros, ones = (0,) * rank, (1,) * rank

    def conv_transpose(
        x: Ball,
        weight: Ball,
        bias: Ball | None = None,
        stride: Shape = ones,
        padding: Shape = zeros,
        output_padding: Shape = zeros,
        groups: int = 1,
        dilation: Shape = ones,
    ) -> Ball:
        windows.require_steps(rank, padding, stride, dilation)
        require(len(output_padding) == rank, "each spatial axis needs one output padding")
        shape, grouped = _grouped(x, weight, groups, rank)
        require(shape[1] == weight.shape[0], "the channels do not match", "shape")
        axes = shape[2:], weight.shape[2:], stride, padding, output_padding, dilation
        return _correlated(x, grouped.swapaxes(1, 2), bias, list(map(_transposed_taps, *axes)), scatters=True)

    return conv_transpose


def _column_places(shape: Shape, kernel: Pair, dilation: Pair, padding: Pair, stride: Pair) -> Array:
    taps = map(sliding, shape[2:], kernel, stride, [2 * side for side in padding], dilation)
    return windows.window_places(shape, list(taps))


def im2col(
    x: Ball, kernel_size: Pair, dilation: Pair = (1, 1), padding: Pair = (0, 0), stride: Pair = (1, 1)
) -> Ball:
    """`torch.nn.functional.unfold`: each window becomes a column."""
    windows.require_steps(2, padding, kernel_size, dilation, stride)
    places = _column_places(batched(x, 2).shape, kernel_size, dilation, padding, stride)
    return windows.read(x, places.reshape(*x.shape[:-3], math.prod(places.shape[1:3]), places.shape[3]))


def fold(
    x: Ball,
    output_size: Pair,
    kernel_size: Pair,
    dilation: Pair = (1, 1),
    padding: Pair = (0, 0),
    stride: Pair = (1, 1),
) -> Ball:
    windows.require_steps(2, padding, kernel_size, dilation, stride)
    batch, rows, columns = batched(x, 1).shape
    require(rows % math.prod(kernel_size) == 0, "the kernel does not divide the rows", "shape")
    shape = (batch, rows // math.prod(kernel_size), *output_size)
    require_size(shape)
    require(all(output_size), "the image is empty")
    places = _column_places(shape, kernel_size, dilation, padding, stride)
    require(columns == places.shape[3], "each window needs one column", "shape")
    return windows.deposited(x, places.reshape(x.shape), shape[3 - x.ndim :])


def _draw_windows(draw: st.DrawFn, kernel: Shape) -> tuple[Arguments, list[int]]:
    """The stride, padding and dilation, and the least image that they suit."""
    rank = len(kernel)
    dilation = draw_steps(draw, rank, plain=not draw(one_in(3)))
    widest = (3 if rank < 3 else 2) * draw(one_in(2))
    padding = tuple(draw(between(0, widest)) for _ in kernel)
    stride = draw_steps(draw, rank, plain=draw(one_in(4)))
    least = [n - 2 * side for n, side in zip(windows.reaches(kernel, dilation), padding, strict=True)]
    return {"stride": stride, "padding": padding, "dilation": dilation}, least


@composed
def _convolutions(draw: st.DrawFn, dtype: str, rank: int, transposed: bool = False) -> Arguments:
    batch, kernel = draw(windows.BATCHES), windows.draw_kernel(draw, rank)
    args, least = _draw_windows(draw, kernel)
    cost = max(batch, 1) * math.prod(kernel) * (math.prod(args["stride"] + kernel) if transposed else 1)
    if draw(one_in(5)):
        groups, inputs, filters = draw_channels(draw, cost), 1, draw(weighted({1: 3, 2: 1}))
    else:
        groups = draw(weighted({1: 8, 2: 2, 3: 1, 4: 1}))
        inputs = draw_channels(draw, cost * groups)
        filters = draw_channels(draw, groups * max(inputs * math.prod(kernel) // 2, 60))
    if transposed:
        axes = list(zip(args["stride"], args["dilation"], least, strict=True))
        args["output_padding"] = tuple(draw(between(0, max(step, gap) - 1)) for step, gap, _ in axes)
        least = [1 - (single - 1) // step for step, _, single in axes]
    elif draw(one_in(6)):
        args["padding"] = draw(weighted({"same": 2, "valid": 1}))
        least = list(windows.reaches(kernel, args["dilation"]))
        if args["padding"] == "same":
            args["stride"], least = (1,) * rank, [1] * rank
    extents = draw_extents(draw, least, groups * max(cost * inputs, max(batch, 1) * filters))
    channels = (inputs * groups, filters) if transposed else (filters * groups, inputs)
    restrict = None if draw(one_in(4)) else windows.moderate(dtype)
    return args | {
        "x": draw_image(draw, dtype, (batch, inputs * groups, *extents), restrict=restrict),
        "weight": operand(draw, dtype, channels + kernel, restrict=restrict),
        "bias": operand(draw, dtype, (filters * groups,)) if draw(one_in(2)) else None,
        "groups": groups,
    }


@composed
def _columns(draw: st.DrawFn, dtype: str, folded: bool = False) -> Arguments:
    batch, kernel = draw(windows.BATCHES), windows.draw_kernel(draw, 2)
    args, least = _draw_windows(draw, kernel)
    channels = draw_channels(draw, max(batch, 1) * math.prod(kernel))
    extents = draw_extents(draw, least, max(batch, 1) * channels * math.prod(kernel))
    shape = (batch, channels, *extents)
    if folded:
        count = math.prod(
            (n - low) // s + 1 for n, low, s in zip(extents, least, args["stride"], strict=True)
        )
        shape, args["output_size"] = (batch, channels * math.prod(kernel), count), extents
    return args | {"x": draw_image(draw, dtype, shape), "kernel_size": kernel}


OPS = (
    *(Op(f"conv{n}d", "convolution", partial(_convolutions, rank=n), _conv(n), FLOATS) for n in RANKS),
    *(
        Op(
            f"conv_transpose{n}d",
            "convolution",
            partial(_convolutions, rank=n, transposed=True),
            _conv_transpose(n),
            FLOATS,
        )
        for n in RANKS
    ),
    Op("im2col", "convolution", _columns, im2col, (*FLOATS, *COMPLEX)),
    Op("fold", "convolution", partial(_columns, folded=True), fold, (*FLOATS, *COMPLEX)),
)
