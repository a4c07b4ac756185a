"""Average and maximum pooling, over sliding and adaptive windows."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, RANGES, Array, accumulator
from fuzzops.core.op import Answers, Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from . import candidates, windows
from .operands import Arguments
from .windows import OUTSIDE, RANKS, batched, draw_channels, draw_extents, draw_image, draw_steps

Maxima = Ball | tuple[Ball, Ball]
OutputSize = tuple[int | None, ...]
"""None keeps an axis as it is."""


def _sliding_taps(
    x: Ball, rank: int, kernel: Shape, stride: Shape | None, padding: Shape, dilation: Shape, ceil_mode: bool
) -> list[Array]:
    stride = kernel if stride is None else stride
    windows.require_steps(rank, padding, kernel, stride, dilation)
    axes = list(zip(batched(x, rank).shape[2:], kernel, stride, padding, dilation, strict=True))
    require(all(2 * p <= k for _, k, _, p, _ in axes), "the padding is more than half of the kernel")
    return [windows.sliding(n, k, s, 2 * p, d, ceil_mode) for n, k, s, p, d in axes]


def adaptive_taps(x: Ball, rank: int, output_size: OutputSize) -> list[Array]:
    """Each window is the least that covers its share of the axis."""
    require(len(output_size) == rank, "each spatial axis needs one size")
    require(rank > 1 or None not in output_size, "a single axis needs its size")
    require(0 not in output_size, "the result is empty")
    taps = []
    for size, wanted in zip(batched(x, rank).shape[2:], output_size, strict=True):
        count = size if wanted is None else wanted
        require_size((count,))
        edges = np.arange(count + 1)[:, None] * size
        starts, ends = edges[:-1] // count, -(-edges[1:] // count)
        offsets = starts + np.arange((ends - starts).max())
        taps.append(np.where(offsets < ends, offsets, OUTSIDE))
    return taps


def _shaped(pooled: Ball, x: Ball, taps: Sequence[Array]) -> Ball:
    return pooled.reshape((*x.shape[: -len(taps)], *map(len, taps)))


def averaged(x: Ball, taps: Sequence[Array], margins: Shape = (), divisor: int | None = None) -> Ball:
    """Means over the taps that are within `margins` of the image, or sums over a `divisor`."""
    image = batched(x, len(taps))
    places = windows.window_places(image.shape, taps)
    patches = windows.read(image.jittered(), places).rounded_to(accumulator(x.dtype))
    axes = zip(taps, image.shape[2:], margins or (0,) * len(taps), strict=True)
    counts = [((taps >= -margin) & (taps < size + margin)).sum(1) for taps, size, margin in axes]
    result = patches.sum((2,)) / patches.constant(divisor or reduce(np.multiply.outer, counts).reshape(-1))
    # A mean always fits its dtype. With another divisor it is a sum, which may overflow on the way, or
    # a mean that is stored and scaled, which magnifies its underflow.
    if divisor:
        result = result.widened(bounds.underflow(x.dtype) * places.shape[2] / divisor)
        result = result.undecided(bounds.sum_is_unsafe(patches.value, (2,), x.dtype))
    return _shaped(result.rounded_to(x.dtype), x, taps)


def _holds_a_pixel(taps: Array, size: int) -> bool:
    return bool(((taps >= 0) & (taps < size)).any(1).all())


def _maxima(x: Ball, taps: Sequence[Array], index_dtype: str | None, answers: Answers) -> Maxima:
    image = batched(x, len(taps))
    require(all(map(_holds_a_pixel, taps, image.shape[2:])), "a dilated window holds only padding")
    return maxima_at(x, windows.window_places(image.shape, taps), tuple(map(len, taps)), index_dtype, answers)


def maxima_at(x: Ball, places: Array, counts: Shape, index_dtype: str | None, answers: Answers) -> Maxima:
    """Any of tied maxima. NaN is the largest value, and has no derivative. Indices count within a plane.

    `counts` are the numbers of windows along the spatial axes.
    """
    image, shape = batched(x, len(counts)), (*x.shape[: -len(counts)], *counts)
    inside, plane = places != OUTSIDE, math.prod(image.shape[2:])
    values = np.where(
        inside, windows.values_at(x.value, places), -np.inf if x.is_float else RANGES[x.dtype][0]
    )
    largest = values.max(2, keepdims=True)
    eligible = inside & ((values == largest) | (values != values))
    if index_dtype and answers:
        eligible = candidates.narrowed(eligible, places % plane == answers[1].reshape(largest.shape))
    spoiled = np.zeros(x.size, bool)
    spoiled[places[inside & (largest != largest)]] = True
    # A window whose largest is NaN has no derivative.
    image = image.gradient_undecided(spoiled.reshape(image.shape))
    result = candidates.picked(image, places, eligible, x.claimed).reshape(shape)
    if not index_dtype:
        return result
    indices = candidates.first_place(places, eligible) % plane
    return result, Ball(indices.astype(index_dtype).reshape(shape), index_dtype)


def _avg_pool(rank: int) -> Callable[..., Ball]:
    zeros, ones = (0,) * rank, (1,) * rank

    def avg_pool(
        x: Ball,
        kernel_size: Shape,
        stride: Shape | None = None,
        padding: Shape = zeros,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Ball:
        taps = _sliding_taps(x, rank, kernel_size, stride, padding, ones, ceil_mode)
        require(divisor_override is None or 1 <= divisor_override < 2**31, "the divisor must be positive")
        return averaged(x, taps, padding if count_include_pad else zeros, divisor_override)

    def avg_pool1d(
        x: Ball,
        kernel_size: Shape,
        stride: Shape | None = None,
        padding: Shape = zeros,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> Ball:
        return avg_pool(x, kernel_size, stride, padding, ceil_mode, count_include_pad)

    return avg_pool1d if rank == 1 else avg_pool


def _max_pool(rank: int) -> Callable[..., Maxima]:
    zeros, ones = (0,) * rank, (1,) * rank

    def max_pool(
        x: Ball,
        kernel_size: Shape,
        stride: Shape | None = None,
        padding: Shape = zeros,
        dilation: Shape = ones,
        ceil_mode: bool = False,
        return_indices: bool = False,
        *,
        index_dtype: str = "int64",
        answers: Answers = None,
    ) -> Maxima:
        taps = _sliding_taps(x, rank, kernel_size, stride, padding, dilation, ceil_mode)
        return _maxima(x, taps, index_dtype if return_indices else None, answers)

    return max_pool


def _adaptive_avg_pool(rank: int) -> Callable[..., Ball]:
    def adaptive_avg_pool(x: Ball, output_size: OutputSize) -> Ball:
        return averaged(x, adaptive_taps(x, rank, output_size))

    return adaptive_avg_pool


def _adaptive_max_pool(rank: int) -> Callable[..., Maxima]:
    def adaptive_max_pool(
        x: Ball,
        output_size: OutputSize,
        return_indices: bool = False,
        *,
        index_dtype: str = "int64",
        answers: Answers = None,
    ) -> Maxima:
        taps = adaptive_taps(x, rank, output_size)
        return _maxima(x, taps, index_dtype if return_indices else None, answers)

    return adaptive_max_pool


@composed
def _poolings(draw: st.DrawFn, dtype: str, rank: int, maximum: bool) -> Arguments:
    batch, kernel = draw(windows.BATCHES), windows.draw_kernel(draw, rank)
    stride = None if draw(one_in(4)) else draw_steps(draw, rank)
    padding = tuple(draw(between(0, size // 2)) for size in kernel)
    dilation, ceil_mode = draw_steps(draw, rank, plain=not (maximum and draw(one_in(3)))), draw(one_in(2))
    axes = list(zip(kernel, stride or kernel, padding, dilation, strict=True))
    overhangs = ceil_mode and draw(one_in(4))
    # An image as long as the dilation has a pixel in every window.
    least = [max(d * (k - 1) + 1 - 2 * p - (s - 1) * overhangs, d) for k, s, p, d in axes]
    if not draw(one_in(4)):
        least = list(map(max, least, kernel))
    channels = draw_channels(draw, max(batch, 1) * math.prod(kernel))
    extents = draw_extents(draw, least, max(batch, 1) * channels * math.prod(kernel))
    args = {"kernel_size": kernel, "stride": stride, "padding": padding, "ceil_mode": ceil_mode}
    more: dict[str, Any]
    if maximum:
        more = {"dilation": dilation, "return_indices": draw(one_in(2))}
    else:
        more = {"count_include_pad": not draw(one_in(2))}
        if rank > 1 and draw(one_in(5)):
            more["divisor_override"] = draw(between(1, 7))
    return {"x": draw_image(draw, dtype, (batch, channels, *extents)), **args, **more}


@composed
def _adaptive_poolings(draw: st.DrawFn, dtype: str, rank: int, maximum: bool) -> Arguments:
    batch = draw(windows.BATCHES)
    channels = draw_channels(draw, max(batch, 1) * 4**rank)
    extents, others = (draw_extents(draw, [1] * rank, max(batch, 1) * channels * 2**rank) for _ in range(2))
    forms = weighted({"any": 6, "one": 1, "half": 2, "kept": 1 if rank > 1 else 0})
    output_size = tuple(
        {"any": other, "one": 1, "half": -(-size // 2), "kept": None}[draw(forms)]
        for size, other in zip(extents, others, strict=True)
    )
    return {
        "x": draw_image(draw, dtype, (batch, channels, *extents)),
        "output_size": (1,) * rank if draw(one_in(8)) else output_size,
        **({"return_indices": draw(one_in(2))} if maximum else {}),
    }


OPS = tuple(
    Op(f"{name}{rank}d", "pooling", partial(strategy, rank=rank, maximum="max" in name), make(rank), among)
    for name, strategy, make, among in (
        ("avg_pool", _poolings, _avg_pool, FLOATS),
        ("max_pool", _poolings, _max_pool, (*FLOATS, "int32", "uint8")),
        ("adaptive_avg_pool", _adaptive_poolings, _adaptive_avg_pool, FLOATS),
        ("adaptive_max_pool", _adaptive_poolings, _adaptive_max_pool, FLOATS),
    )
    for rank in RANKS
)
