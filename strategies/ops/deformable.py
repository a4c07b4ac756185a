"""Convolution whose taps are each moved by an offset, and read between the pixels."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import convert
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._tensors import Values, operand
from . import windows
from .formulas import detached
from .operands import Arguments, alike
from .sampling import grid_sample
from .tempering import tempered

Pair = tuple[int, int]
# `grid_sample` lays out so many pixels for each point.
_STENCIL = 9


def _output_size(image: Shape, kernel: Shape, stride: Pair, padding: Pair, dilation: Pair) -> Shape:
    axes = zip(image, windows.reaches(kernel, dilation), stride, padding, strict=True)
    return tuple((size + 2 * margin - reach) // step + 1 for size, reach, step, margin in axes)


def _grid(offset: Ball, image: Shape, kernel: Shape, stride: Pair, padding: Pair, dilation: Pair) -> Ball:
    """The moved taps as `grid_sample` takes them: one grid for each image and group of offsets."""
    places = np.indices((*kernel, *offset.shape[2:]))
    taps = [
        places[axis] * dilation[axis] + places[2 + axis] * stride[axis] - padding[axis] for axis in (1, 0)
    ]
    moves = offset.reshape((-1, *kernel, 2, *offset.shape[2:])).move(
        lambda a: np.moveaxis(a, 3, -1)[..., ::-1]
    )
    sizes = np.array(image[::-1], offset.value.dtype)
    # No kernel takes this detour, so it adds no error.
    grid = Ball((2 * (moves.value + np.stack(taps, -1)) + 1) / sizes - 1, offset.dtype)
    grid = grid.derived((moves, lambda g: g * Ball(2 / sizes, g.dtype)))
    return grid.reshape((len(moves.value), kernel[0] * kernel[1], -1, 2))


def deform_conv2d(
    x: Ball,
    offset: Ball,
    weight: Ball,
    bias: Ball | None = None,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Ball | None = None,
) -> Ball:
    """For each group of channels and each tap, `offset` has a row and a column, and `mask` a factor."""
    require(x.ndim == alike(x, offset).ndim == alike(x, weight).ndim == 4, "each needs four axes", "rank")
    require(x.size and offset.size and weight.size, "no tensor may be empty")
    windows.require_steps(2, padding, stride, dilation)
    require(max(*stride, *padding, *dilation) < 2**31, "the steps must fit int32")
    (batch, channels), image, kernel = x.shape[:2], x.shape[2:], weight.shape[2:]
    taps, size = kernel[0] * kernel[1], _output_size(image, kernel, stride, padding, dilation)
    require((offset.shape[0], *offset.shape[2:]) == (batch, *size), "each result needs offsets", "shape")
    moved = deformable_groups
    require(offset.shape[1] == 2 * taps * moved, "each tap of each group needs an offset", "shape")
    require(channels == groups * weight.shape[1], "the weight does not suit the channels", "shape")
    require(not (channels % moved or weight.shape[0] % groups), "the groups do not divide the channels")
    require_size((batch, channels, taps, *size, _STENCIL))
    grid = _grid(offset, image, kernel, stride, padding, dilation)
    planes = x.reshape((batch * moved, -1, *image))
    # A kernel may skip a pixel of weight zero or multiply by it.
    columns = grid_sample(planes, grid).undecided(~np.isfinite(planes.value).all((2, 3), keepdims=True))
    if mask is not None:
        require(alike(x, mask).shape == (batch, moved * taps, *size), "each tap needs a factor", "shape")
        columns = columns * mask.reshape((batch * moved, 1, taps, -1))
    # Backward sums over the filters first, whose rounding each tap then weighs.
    columns = detached(columns).derived((columns, lambda g: g.jittered()))
    filters = weight.reshape((groups, weight.shape[0] // groups, -1))
    result = (filters @ columns.reshape((batch, groups, filters.shape[2], -1))).reshape((batch, -1, *size))
    if bias is None:
        return result
    require(alike(x, bias).shape == weight.shape[:1], "each filter needs a bias")
    return result + bias.reshape((-1, 1, 1))


@dataclass(frozen=True)
class _Offsets:
    """The recipe for offsets of a few pixels: none, whole, halves or any."""

    anything: Values

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor, steps = self.anything.fill(rng, value_kind), rng.choice((1, 2, 1000, 1000))
        values = np.rint(rng.normal(0, rng.choice((0, 1, 1, 4)), tensor.shape) * steps) / steps
        return tensor.with_values(convert(values, tensor.dtype))


@composed
def _convolutions(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, groups, moved = (draw(between(1, 2)) for _ in range(3))
    channels, filters = groups * moved * draw(between(1, 2)), groups * draw(between(1, 3))
    kernel = pick(draw, ((3, 3), (1, 1), (2, 2), (1, 3), (2, 1)))
    stride, dilation = (pick(draw, ((1, 1), (1, 1), (2, 2), (1, 2))) for _ in range(2))
    padding = pick(draw, ((0, 0), (1, 1), (0, 2)))
    image = tuple(reach + draw(between(0, 3)) for reach in windows.reaches(kernel, dilation))
    size, taps = _output_size(image, kernel, stride, padding, dilation), moved * kernel[0] * kernel[1]
    return {
        "x": tempered(draw, dtype, (batch, channels, *image)),
        "offset": _Offsets(operand(draw, dtype, (batch, 2 * taps, *size))),
        "weight": tempered(draw, dtype, (filters, channels // groups, *kernel)),
        "bias": tempered(draw, dtype, (filters,)) if draw(one_in(3)) else None,
        "stride": stride,
        "padding": padding,
        "dilation": dilation,
        "deformable_groups": moved,
        "groups": groups,
        "mask": tempered(draw, dtype, (batch, taps, *size)) if draw(one_in(2)) else None,
    }


OPS = (Op("deform_conv2d", "convolution", _convolutions, deform_conv2d, ("float32", "float64")),)
