"""The geometry that convolution, pooling and sampling share.

An image is (batch, channels, *spatial axes). A *tap* is an index along one spatial axis that a window
reads. A *place* is an index into the flattened image, or OUTSIDE, where a zero is read.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import require, require_size
from fuzzops.core.tensor import Shape, strides_for
from fuzzops.reference.ball import Ball

from .._choices import one_in, weighted
from .._layouts import Layout
from .._shapes import sizes
from .._tensors import Values, operand

RANKS = (1, 2, 3)
OUTSIDE = -1
_LATEST: dict[object, Array] = {}


def batched(x: Ball, rank: int) -> Ball:
    """`x` with a batch axis, which a single image may lack."""
    require(x.ndim - rank in (1, 2), f"x must have channels and {rank} spatial axes", "rank")
    x = x if x.ndim == rank + 2 else x.reshape((1, *x.shape))
    require(all(x.shape[1:]), "only the batch may be empty")
    return x


def require_steps(rank: int, padding: Shape, *positive: Shape) -> None:
    require(
        all(len(numbers) == rank for numbers in (padding, *positive)), "each spatial axis needs one number"
    )
    require(min(map(min, positive)) >= 1, "a kernel, stride or dilation is not positive", "count")
    require(min(padding) >= 0, "the padding is negative")


def reaches(kernel: Shape, dilation: Shape) -> Shape:
    return tuple(step * (size - 1) + 1 for size, step in zip(kernel, dilation, strict=True))


@lru_cache(maxsize=16)
def sliding(
    size: int, kernel: int, stride: int, added: int, dilation: int = 1, ceil_mode: bool = False
) -> Array:
    """The taps, as (windows, kernel), of an axis with `added` padding over both of its sides.

    With `ceil_mode` a last window may overhang, but it never starts in the padding.
    """
    before = added // 2
    count = (size + added - dilation * (kernel - 1) - 1 + (stride - 1) * ceil_mode) // stride + 1
    count -= ceil_mode and (count - 1) * stride >= size + before
    require(count >= 0, "the window is far larger than the padded image", "shape")
    require(count >= 1, "the window does not fit the padded image")
    require_size((count, kernel))
    require_size((size + added + stride + dilation,))
    taps = np.arange(count)[:, None] * stride + np.arange(kernel) * dilation - before
    taps.flags.writeable = False
    return taps


def places_of(shape: Shape, taps: Sequence[Array]) -> Array:
    """From each axis's taps, which broadcast to (batch, channels, ...), to places."""
    planes = np.arange(shape[0] * shape[1]).reshape(*shape[:2], *[1] * (taps[0].ndim - 2))
    require_size(np.broadcast_shapes(planes.shape, *(tap.shape for tap in taps)))
    within: Any = 0
    inside: Any = True
    for tap, size in zip(taps, shape[2:], strict=True):
        within, inside = within * size + tap, inside & (tap >= 0) & (tap < size)
    return np.where(inside, planes * math.prod(shape[2:]) + within, OUTSIDE)


def window_places(shape: Shape, taps: Sequence[Array]) -> Array:
    """The places of every window, as (batch, channels, the kernel's elements, windows).

    The fills of a structure follow each other, and all ask for the same.
    """
    key = shape, *((tap.shape, tap.tobytes()) for tap in taps)
    if key not in _LATEST:
        _LATEST.clear()
        _LATEST[key] = _window_places(shape, taps)
        _LATEST[key].flags.writeable = False
    return _LATEST[key]


def _window_places(shape: Shape, taps: Sequence[Array]) -> Array:
    rank, spread = len(taps), []
    for axis, tap in enumerate(taps):
        lengths = [1] * (2 + 2 * rank)
        lengths[2 + rank + axis], lengths[2 + axis] = tap.shape
        spread.append(tap.T.reshape(lengths))
    windows, kernel = (math.prod(tap.shape[i] for tap in taps) for i in (0, 1))
    return places_of(shape, spread).reshape(*shape[:2], kernel, windows)


def values_at(values: Array, places: Array) -> Array:
    return np.asarray(np.append(values, np.zeros(1, values.dtype))[places])


def read(x: Ball, places: Array) -> Ball:
    error = None if x.error is None else values_at(x.error, places)
    result = Ball(values_at(x.value, places), x.dtype, error)
    return result.derived((x, lambda g: deposited(g, places, x.shape)))


def deposited(terms: Ball, places: Array, shape: Shape) -> Ball:
    """The adjoint of `read`: each term is added to its place, in the terms' own dtype."""

    def add(array: Array) -> Array:
        totals = np.zeros(math.prod(shape) + 1, array.dtype)
        np.add.at(totals, places.reshape(-1), array.reshape(-1))
        return totals[:-1].reshape(shape)

    totals = terms.total(add, add(np.ones(terms.shape)), narrow=True)
    return totals.derived((terms, lambda g: read(g, places)))


BATCHES = weighted({1: 12, 2: 7, 3: 2, 0: 1, 16: 1})
"""An empty batch limits the other lengths as one image does: a reference still lays out its windows."""
_KERNELS = weighted({1: 4, 2: 4, 3: 6, 4: 1, 5: 1, 7: 1})
_SMALL_KERNELS = weighted({1: 4, 2: 5, 3: 4})
_STEPS = weighted({1: 6, 2: 3, 3: 1, 4: 1})
_BUDGET = 12000
"""About the most elements that a reference's largest array should have."""


def draw_kernel(draw: st.DrawFn, rank: int) -> Shape:
    """Often square, as kernels have fast paths for that."""
    lengths = _SMALL_KERNELS if rank == 3 and not draw(one_in(5)) else _KERNELS
    return (draw(lengths),) * rank if rank < 3 and draw(one_in(3)) else tuple(map(draw, [lengths] * rank))


def draw_steps(draw: st.DrawFn, rank: int, plain: bool = False) -> Shape:
    return tuple(1 if plain else draw(_STEPS) for _ in range(rank))


def draw_channels(draw: st.DrawFn, cost: int) -> int:
    """Few enough to leave room for some windows, if each takes `cost` elements for a channel."""
    return draw(sizes(min_size=1, max_size=min(max(_BUDGET // (3 * max(cost, 1)), 2), 65)))


def draw_extents(draw: st.DrawFn, least: Sequence[int], cost: int, longest: int = 65) -> Shape:
    """Spatial sizes of at least `least`, small enough if each window takes `cost` elements."""
    room, extents = _BUDGET // max(cost, 1), []
    for low in reversed(least):
        windows = draw(sizes(min_size=1, max_size=min(max(room, 2), longest)))
        extents.append(max(low, 1) + windows - 1)
        room //= windows
    return tuple(extents[::-1])


def draw_image(
    draw: st.DrawFn, dtype: str, shape: Shape, batch_optional: bool = True, **options: Any
) -> Values:
    """Often channels-last, which selects other kernels."""
    if batch_optional and shape[0] == 1 and draw(one_in(8)):
        return operand(draw, dtype, shape[1:], **options)
    if all(shape) and shape[1] > 1 and draw(one_in(5)):
        strides = strides_for(shape, (0, *range(2, len(shape)), 1), [1] * len(shape))
        return Values(dtype, shape, Layout(strides), **options)
    return operand(draw, dtype, shape, **options)


def moderate(dtype: str) -> Callable[[Array], Array]:
    """Removes NaN, infinities and factors that overflow, any of which leaves much of a result undecided."""
    limit = math.sqrt(FORMATS[dtype].max) / 8
    return lambda values: np.where(np.abs(values) < limit, values, np.ones_like(values))
