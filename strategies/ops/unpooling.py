"""The partial inverse of maximum pooling: each value goes back to its index, and the rest is zero."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in
from .._layouts import Layout
from . import windows
from .operands import Arguments
from .placing import written
from .selectors import Distinct, distinct_operand, indices_of
from .windows import RANKS, batched, draw_channels, draw_extents, draw_image, draw_steps


def _default_size(lengths: Shape, kernel: Shape, stride: Shape, padding: Shape) -> Shape:
    return tuple((n - 1) * s + k - 2 * p for n, k, s, p in zip(lengths, kernel, stride, padding, strict=True))


def _max_unpool(rank: int) -> Callable[..., Ball]:
    zeros = (0,) * rank

    def max_unpool(
        x: Ball,
        indices: Selector,
        kernel_size: Shape,
        stride: Shape | None = None,
        padding: Shape = zeros,
        output_size: Shape | None = None,
    ) -> Ball:
        """Indices count within a plane of the result."""
        steps = kernel_size if stride is None else stride
        # They only give the result its size, which the formula may still do.
        require(all(number >= 1 for number in (*kernel_size, *steps)), "a kernel or stride is not positive")
        windows.require_steps(rank, padding, kernel_size, steps)
        default = _default_size(batched(x, rank).shape[2:], kernel_size, steps, padding)
        require(indices.shape == x.shape, "the indices must have the shape of x", "shape")
        size = default if output_size is None else output_size
        require(len(size) == rank, "each spatial axis needs one size")
        is_near = all(abs(n - usual) < step for n, usual, step in zip(size, default, steps, strict=True))
        require(is_near, "the size is a stride or more from the default")
        require(min(size) >= 1, "the result is empty")
        planes, area = x.shape[:-rank], math.prod(size)
        require_size((*planes, *size))
        starts = area * np.arange(math.prod(planes)).reshape(*planes, *[1] * rank)
        return written(Ball(np.zeros((*planes, *size)), x.dtype), starts + indices_of(indices, area), x)

    return max_unpool


@dataclass(frozen=True)
class _Indices:
    """The recipe for indices that differ within each plane, which is the last `rank` axes."""

    distinct: Distinct
    rank: int

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        dtype, shape, layout = self.distinct.dtype, self.distinct.shape, self.distinct.layout
        rows = math.prod(shape[: -self.rank]), math.prod(shape[-self.rank :])
        drawn = replace(self.distinct, shape=rows, layout=Layout(), axis=1).fill(rng, value_kind)
        return Tensor(dtype, drawn.values.reshape(shape), *layout)


@composed
def _unpoolings(draw: st.DrawFn, dtype: str, rank: int) -> Arguments:
    batch, kernel = draw(windows.BATCHES), windows.draw_kernel(draw, rank)
    stride = None if draw(one_in(3)) else draw_steps(draw, rank)
    steps = stride or kernel
    cost = max(batch, 1) * math.prod(map(max, kernel, steps))
    channels = draw_channels(draw, cost)
    extents = draw_extents(draw, [1] * rank, cost * channels)
    # The result must have a place for each value.
    padding = tuple(
        draw(between(0, min(k // 2, ((n - 1) * s + k - n) // 2)))
        for n, k, s in zip(extents, kernel, steps, strict=True)
    )
    default = _default_size(extents, kernel, steps, padding)
    size = None
    if draw(one_in(3)):
        axes = zip(extents, default, steps, strict=True)
        size = tuple(draw(between(max(usual - s + 1, n), usual + s - 1)) for n, usual, s in axes)
    x = draw_image(draw, dtype, (batch, channels, *extents))
    indices = _Indices(distinct_operand(draw, x.shape, math.prod(size or default)), rank)
    steps_of_pooling = {"kernel_size": kernel, "stride": stride, "padding": padding}
    return {"x": x, "indices": indices, **steps_of_pooling, "output_size": size}


OPS = tuple(
    Op(f"max_unpool{rank}d", "pooling", partial(_unpoolings, rank=rank), _max_unpool(rank), FLOATS)
    for rank in RANKS
)
