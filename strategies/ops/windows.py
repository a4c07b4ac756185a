"""Ops that slide a window over NCHW images."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops import bounds
from fuzzops.ball import Ball
from fuzzops.dtypes import FLOATS, Array, accumulator
from fuzzops.op import Op, require, require_size

from .._choices import between, one_in, weighted
from .._shapes import sizes
from .._tensors import operand
from .operands import Arguments, alike

Pair = tuple[int, int]


def _taps(count: int, kernel: int, stride: int, before: int, dilation: int = 1) -> Array:
    """The index that each tap of each of `count` windows reads. Padding lies outside the axis."""
    require(count >= 1, "the window does not fit the padded image")
    require_size((count, kernel))
    return np.arange(count)[:, None] * stride + np.arange(kernel) * dilation - before


def _patches(x: Ball, taps: Sequence[Array]) -> Callable[[Array], Array]:
    """From NCHW to (N, C, kernel height, kernel width, result height, result width), with zeros outside."""
    require_size((*x.shape[:2], taps[0].size, taps[1].size))
    rows, columns = (np.where((t >= 0) & (t < n), t, n).T for t, n in zip(taps, x.shape[2:], strict=True))

    def patches(array: Array) -> Array:
        bordered = np.zeros((*x.shape[:2], x.shape[2] + 1, x.shape[3] + 1), array.dtype)
        bordered[:, :, :-1, :-1] = array
        return bordered[:, :, rows[:, None, :, None], columns[None, :, None, :]]

    return patches


def _mixed(operand: Ball) -> Ball:
    return operand.widened(bounds.transformed(operand.value, operand.dtype))


def conv2d(
    x: Ball,
    weight: Ball,
    bias: Ball | None = None,
    stride: Pair = (1, 1),
    padding: Pair | Literal["same", "valid"] = (0, 0),
    dilation: Pair = (1, 1),
    groups: int = 1,
) -> Ball:
    require(x.ndim == weight.ndim == 4 and all(x.shape[1:] + weight.shape), "only the batch may be empty")
    require(min(*stride, *dilation, groups) >= 1, "stride, dilation and groups must be positive")
    batch, filters = x.shape[0], weight.shape[0]
    require(x.shape[1] == weight.shape[1] * groups and filters % groups == 0, "the channels do not match")
    require(bias is None or bias.shape == (filters,), "the bias must have one element for each filter")
    require(padding != "same" or stride == (1, 1), "same padding needs stride 1")
    taps = []
    for i, (size, kernel) in enumerate(zip(x.shape[2:], weight.shape[2:], strict=True)):
        reach = dilation[i] * (kernel - 1)
        added = 2 * padding[i] if isinstance(padding, tuple) else reach * (padding == "same")
        require(added >= 0, "the padding is negative")
        taps.append(
            _taps((size + added - reach - 1) // stride[i] + 1, kernel, stride[i], added // 2, dilation[i])
        )
    shape = (batch, filters, len(taps[0]), len(taps[1]))
    require_size(shape)
    depth = weight.size // filters
    # Fast algorithms (Winograd, FFT) mix neighbouring windows. So a NaN or an infinity may spread, and
    # every term is only as exact as the largest.
    spoiled = not (np.isfinite(x.value).all() and np.isfinite(weight.value).all())
    x, weight = (_mixed(each.gradient_undecided(spoiled)) for each in (x, alike(x, weight)))
    columns = x.move(_patches(x, taps)).reshape((batch, groups, depth, shape[2] * shape[3]))
    result = (weight.reshape((groups, filters // groups, depth)) @ columns).reshape(shape)
    result = Ball(result.value, result.dtype, result.error).derived((result, _mixed))
    if bias is not None:
        # The accumulator may start from the bias, which then takes part in every rounding.
        start = alike(x, bias).reshape((filters, 1, 1))
        result = result + start.widened(bounds.carried_term(start.value, depth, x.dtype))
    return result.undecided(spoiled | bounds.terms_may_overflow(result.radius, x.dtype))


def pooled_size(size: int, kernel: int, stride: int, padding: int, ceil_mode: bool) -> int:
    """With `ceil_mode` a last window may overhang, but it never starts in the padding."""
    count = (size + 2 * padding - kernel + (stride - 1) * ceil_mode) // stride + 1
    return count - (ceil_mode and (count - 1) * stride >= size + padding)


def avg_pool2d(
    x: Ball,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Pair = (0, 0),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Ball:
    require(x.ndim == 4 and all(x.shape[1:]), "x must be NCHW, and only the batch may be empty")
    stride = stride or kernel_size
    require(min(*kernel_size, *stride) >= 1, "the kernel and the stride must be positive")
    require(divisor_override is None or divisor_override >= 1, "the divisor must be positive")
    taps, counted = [], []
    for size, kernel, step, added in zip(x.shape[2:], kernel_size, stride, padding, strict=True):
        require(0 <= 2 * added <= kernel <= size + 2 * added, "the kernel does not suit the padded image")
        taps.append(_taps(pooled_size(size, kernel, step, added, ceil_mode), kernel, step, added))
        margin = added if count_include_pad else 0
        counted.append(((taps[-1] >= -margin) & (taps[-1] < size + margin)).sum(1))
    patches = x.jittered().move(_patches(x, taps))
    patches = patches.rounded_to(accumulator(x.dtype))
    totals = patches.sum((2, 3))
    result = totals / totals.constant(divisor_override or np.outer(*counted))
    # A mean always fits its dtype. With another divisor it is a sum, which may overflow on the way, or
    # a mean that is stored and scaled, which magnifies its underflow.
    if divisor_override:
        result = result.widened(
            bounds.underflow(x.dtype) * kernel_size[0] * kernel_size[1] / divisor_override
        )
        result = result.undecided(bounds.sum_is_unsafe(patches.value, (2, 3), x.dtype))
    return result.rounded_to(x.dtype).reshape((*x.shape[:2], len(taps[0]), len(taps[1])))


_BATCHES = weighted({1: 10, 2: 6, 3: 2, 0: 1, 16: 1})
_KERNELS = weighted({1: 4, 2: 4, 3: 6, 4: 1, 5: 1, 7: 1})
_STRIDES = weighted({1: 6, 2: 3, 3: 1, 4: 1})


def _image(draw: st.DrawFn, least: Sequence[int], planes: int) -> Pair:
    """A height and a width of at least `least`, small enough for so many `planes` of patches."""
    room = max(20000 // max(planes, 1), 1)
    width = max(least[1], 1) + draw(sizes(min_size=1, max_size=min(room, 65))) - 1
    height = max(least[0], 1) + draw(sizes(min_size=1, max_size=min(max(room // width, 1), 33))) - 1
    return height, width


@st.composite
def _convolutions(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, groups = draw(_BATCHES), draw(weighted({1: 6, 2: 2, 3: 1, 8: 1}))
    inputs, filters = (draw(sizes(min_size=1, max_size=33 // groups)) for _ in range(2))
    kernel = draw(_KERNELS), draw(_KERNELS)
    dilation = (draw(_STRIDES), draw(_STRIDES)) if draw(one_in(3)) else (1, 1)
    reach = [step * (size - 1) + 1 for step, size in zip(dilation, kernel, strict=True)]
    padding: Pair | str = draw(st.sampled_from(("same", "same", "valid"))) if draw(one_in(6)) else (0, 0)
    least = [1, 1] if padding == "same" else reach
    if padding == (0, 0) and draw(one_in(2)):
        padding = draw(between(0, 3)), draw(between(0, 3))
        least = [size - 2 * added for size, added in zip(reach, padding, strict=True)]
    image = _image(draw, least, batch * groups * max(inputs * kernel[0] * kernel[1], filters))
    return {
        "x": operand(draw, dtype, (batch, inputs * groups, *image)),
        "weight": operand(draw, dtype, (filters * groups, inputs, *kernel)),
        "bias": operand(draw, dtype, (filters * groups,)) if draw(one_in(2)) else None,
        "stride": (1, 1) if padding == "same" else (draw(_STRIDES), draw(_STRIDES)),
        "padding": padding,
        "dilation": dilation,
        "groups": groups,
    }


@st.composite
def _poolings(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, channels = draw(_BATCHES), draw(sizes(min_size=1, max_size=33))
    kernel = draw(_KERNELS), draw(_KERNELS)
    padding = tuple(draw(between(0, size // 2)) for size in kernel)
    least = [size - 2 * added for size, added in zip(kernel, padding, strict=True)]
    image = _image(draw, least, batch * channels * kernel[0] * kernel[1])
    return {
        "x": operand(draw, dtype, (batch, channels, *image)),
        "kernel_size": kernel,
        "stride": None if draw(one_in(4)) else (draw(_STRIDES), draw(_STRIDES)),
        "padding": padding,
        "ceil_mode": draw(one_in(2)),
        "count_include_pad": not draw(one_in(2)),
        "divisor_override": draw(between(1, 7)) if draw(one_in(5)) else None,
    }


OPS = (
    Op("conv2d", "windows", _convolutions, conv2d, FLOATS),
    Op("avg_pool2d", "windows", _poolings, avg_pool2d, FLOATS),
)
