"""Pooling over boxes. A box is (left, top, right, bottom), and `boxes_num` counts those of each image."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array, convert
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import resampling

from .._choices import between, composed, one_in, pick
from .._shapes import sizes
from .._tensors import operand
from . import windows
from .operands import Arguments, alike

Pair = tuple[int, int]
# Beyond this, a box would take more samples than a reference can.
_FARTHEST = 2**12
# Multiples of this, and their few sums, are exact in float32.
_EXACT_STEP = 2**-8


def _owners(x: Ball, boxes: Ball, boxes_num: Ball, output_size: Pair, scale: float) -> Array:
    """The image of each box."""
    require(x.ndim == 4 and boxes.ndim == 2, "x must be a batch of images, and the boxes a matrix", "rank")
    require(alike(x, boxes).shape[1] == 4, "a box has four coordinates", "shape")
    require(min(output_size) > 0, "the output must have a bin", "count")
    require(x.size and boxes.size and 0 < scale <= 1, "there must be pixels, a box and a scale of at most 1")
    corners, counts = boxes.value, boxes_num.value
    require(
        ((abs(corners) < _FARTHEST).all() and (corners[:, :2] <= corners[:, 2:]).all()), "a box is no box"
    )
    require(boxes_num.dtype == "int32" and counts.shape == x.shape[:1], "each image needs a count in int32")
    require(counts.min() >= 0, "a count is negative", "count")
    require(sum(counts.tolist()) == len(corners), "the counts must add up to the boxes", "shape")
    require_size((len(corners), x.shape[1], *output_size))
    return np.repeat(np.arange(len(counts)), counts)


def _is_vague(numbers: Array, *terms: Array | float) -> Array:
    """Whether rounding could take a number across a whole one. A scale is a float32 in every framework."""
    is_exact = np.all(np.broadcast_arrays(*(np.asarray(term) % _EXACT_STEP == 0 for term in terms)), 0)
    slack = resampling.of_coordinate(sum(np.abs(term) for term in (numbers, *terms)), "float32")
    return np.asarray((np.abs(numbers - np.rint(numbers)) <= slack) & ~is_exact)


def _weighed(x: Ball, owners: Array, rows: Ball, columns: Ball, vague: Array) -> Ball:
    """The weights are (boxes, bins, pixels) for each axis. A box that is `vague` has no one result."""
    batch, channels, height, width = x.shape
    count, bins, _ = rows.shape
    require_size((count, bins, max(channels * width, batch * height)))
    # A kernel may skip a pixel of weight zero or multiply by it.
    unsafe = resampling.difference_is_unsafe(x.value * height * width, x.dtype)
    images = x.gradient_undecided(np.isin(np.arange(batch), owners[vague])[:, None, None, None])
    images = Ball(np.where(unsafe, 0, x.value), x.dtype).derived((images, lambda g: g))
    stacked = images.swapaxes(0, 1).reshape((channels, batch * height, width))
    is_own = (owners[:, None] == np.arange(batch))[:, None, :, None]
    of_all = rows.reshape((count, bins, 1, height)).select(is_own, 0).reshape((count * bins, batch * height))
    result = (of_all @ stacked).reshape((channels, count, bins, width)) @ columns.swapaxes(1, 2)
    return result.swapaxes(0, 1).undecided(
        (np.asarray(unsafe.any((2, 3)))[owners] | vague[:, None])[..., None, None]
    )


def _sampled(
    x: Ball, start: Array, length: Array, size: int, bins: int, samples: Array
) -> tuple[Ball, Array]:
    """The mean of the linear weights of evenly spaced samples. One over a pixel outside counts as zero."""
    require_size((len(start), bins, max(int(samples.max()), 1), size))
    order, each = np.arange(max(samples.max(), 1)), np.maximum(samples, 1)[:, None, None]
    fractions = (np.arange(bins)[:, None] + (order + 0.5) / each) / bins
    points = start[:, None, None] + length[:, None, None] * fractions
    slack = resampling.of_coordinate(np.abs(start) + length + 1, "float32")[:, None, None]
    is_taken = order < samples[:, None, None]
    vague = is_taken & (np.minimum(np.abs(points + 1), np.abs(points - size)) <= slack)
    is_inside = (is_taken & (points >= -1) & (points <= size))[..., None]
    distances = np.abs(np.clip(points, 0, size - 1)[..., None] - np.arange(size))
    weights = (is_inside * np.maximum(1 - distances, 0)).sum(2) / each
    error = (is_inside & (distances <= 1 + slack[..., None])).sum(2) / each * slack
    # A kernel adds the samples of both axes one by one.
    return Ball(weights, x.dtype, error + each**2 * bounds.jitter(weights, x.dtype)), np.asarray(
        vague.any((1, 2))
    )


def roi_align(
    x: Ball,
    boxes: Selector,
    boxes_num: Selector,
    output_size: Pair,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
) -> Ball:
    """Bins are means of bilinear samples, by default one a pixel. Unaligned, a box spans at least 1."""
    owners = _owners(x, boxes, boxes_num, output_size, spatial_scale)
    require(sampling_ratio < _FARTHEST, "there are too many samples")
    weights, vague = [], np.zeros(len(owners), bool)
    for axis, bins in enumerate(output_size):
        start, end = (boxes.value[:, place - axis] * spatial_scale - aligned / 2 for place in (1, 3))
        length = np.maximum(end - start, not aligned)
        samples = (
            np.full(len(start), sampling_ratio) if sampling_ratio > 0 else np.ceil(length / bins).astype(int)
        )
        along, at_edge = _sampled(x, start, length, x.shape[2 + axis], bins, samples)
        weights.append(along)
        # The mean of no samples has no value.
        vague |= (
            at_edge
            | (samples == 0)
            | ((sampling_ratio <= 0) & _is_vague((end - start) / bins, start, end, spatial_scale))
        )
    return _weighed(x, owners, weights[0], weights[1], vague)


def _rounded(numbers: Array) -> Array:
    """Halves go away from zero."""
    return np.asarray(np.trunc(numbers + np.copysign(0.5, numbers)))


def _covered(start: Array, length: Array, size: int, bins: int) -> tuple[Array, Array]:
    """Which pixels each bin of each box touches, and the boxes for which rounding decides that."""
    require_size((len(start), bins, size))
    step = (length / bins)[:, None]
    edges = start[:, None] + step * np.arange(bins + 1)
    pixels = np.arange(size)
    is_touched = (np.floor(edges[:, :-1, None]) <= pixels) & (pixels < np.ceil(edges[:, 1:, None]))
    return is_touched, np.asarray(_is_vague(edges, start[:, None], step).any(1))


def psroi_pool(
    x: Ball, boxes: Selector, boxes_num: Selector, output_size: Pair, spatial_scale: float = 1.0
) -> Ball:
    """Each bin is the mean over it of a channel of its own. A box includes its last pixel, as in R-FCN."""
    owners = _owners(x, boxes, boxes_num, output_size, spatial_scale)
    channels, rest = divmod(x.shape[1], output_size[0] * output_size[1])
    require(not rest, "the bins must divide the channels", "shape")
    weights, vague, corners = [], np.zeros(len(owners), bool), _rounded(boxes.value)
    for axis, bins in enumerate(output_size):
        start, end = corners[:, 1 - axis] * spatial_scale, (corners[:, 3 - axis] + 1) * spatial_scale
        is_touched, is_vague = _covered(start, np.maximum(end - start, 0.1), x.shape[2 + axis], bins)
        counts = np.maximum(is_touched.sum(2, keepdims=True), 1)
        weights.append(Ball(is_touched / counts, x.dtype, counts * bounds.jitter(is_touched * 1.0, x.dtype)))
        vague |= is_vague
    means = _weighed(x, owners, weights[0], weights[1], vague)
    return means.reshape((len(owners), channels, *output_size * 2)).move(
        lambda a: np.einsum("kcijij->kcij", a)
    )


def roi_pool(
    x: Ball, boxes: Selector, boxes_num: Selector, output_size: Pair, spatial_scale: float = 1.0
) -> Ball:
    """The largest pixel of each bin, or zero. A box includes its last pixel, as in Fast R-CNN."""
    owners, scaled = _owners(x, boxes, boxes_num, output_size, spatial_scale), boxes.value * spatial_scale
    corners = _rounded(scaled)
    (rows, vague_rows), (columns, vague_columns) = (
        _covered(
            corners[:, 1 - axis], corners[:, 3 - axis] - corners[:, 1 - axis] + 1, x.shape[2 + axis], bins
        )
        for axis, bins in enumerate(output_size)
    )
    vague = vague_rows | vague_columns | _is_vague(scaled + 0.5, scaled, spatial_scale).any(1)
    numbers, channels = np.arange(x.size).reshape(x.shape), np.arange(x.shape[1])
    places = np.full((len(owners), x.shape[1], *output_size), windows.OUTSIDE)
    # The gradient may go to any of several equal pixels.
    is_open = np.zeros(x.shape, bool)
    is_open[owners[vague]] = True
    for box, row, column in np.argwhere(rows[:, :, None].any(3) & columns[:, None].any(3)):
        inside = numbers[owners[box]][:, rows[box, row, :, None] & columns[box, column]]
        values = x.value.flat[inside]
        places[box, :, row, column] = inside[channels, values.argmax(1)]
        is_rival = ~(values < values.max(1, keepdims=True))
        is_open.flat[inside[is_rival & ((is_rival.sum(1) > 1) | np.isnan(values).any(1))[:, None]]] = True
    return windows.read(x.gradient_undecided(is_open), places).undecided(vague[:, None, None, None])


@dataclass(frozen=True)
class _Boxes:
    """The recipe for boxes in and around an image: on its pixels, on their quarters, or anywhere."""

    dtype: str
    count: int
    extents: tuple[float, float]

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        margin, steps = rng.choice((0, 0, 0.3)), rng.choice((1, 1, 4, 1000))
        corners = np.sort(rng.uniform(-margin, 1 + margin, (self.count, 2, 2)), 1) * self.extents
        return Tensor(self.dtype, convert(np.rint(corners.reshape(-1, 4) * steps) / steps, self.dtype))


def _regions(
    has_samples: bool = False, by_bin: bool = False
) -> Callable[[str], st.SearchStrategy[Arguments]]:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        counts = [draw(between(0, 3)) for _ in range(draw(between(1, 3)))]
        counts[-1] += not any(counts)
        bins = pick(draw, ((2, 2), (1, 1), (2, 2), (1, 4), (3, 2), (4, 4)))
        channels = draw(between(1, 2)) * bins[0] * bins[1] if by_bin else draw(sizes(min_size=1, max_size=9))
        height, width = (draw(sizes(min_size=1, max_size=17)) for _ in range(2))
        scale = pick(draw, (1.0, 1.0, 0.5, 0.0625, 0.3))
        args = {
            "x": operand(draw, dtype, (len(counts), channels, height, width)),
            "boxes": _Boxes(dtype, sum(counts), (width / scale, height / scale)),
            "boxes_num": Tensor("int32", np.array(counts, np.int32)),
            "output_size": bins,
            "spatial_scale": scale,
        }
        if has_samples:
            args |= {"sampling_ratio": pick(draw, (-1, 2, 1, 0, 3)), "aligned": not draw(one_in(2))}
        return args

    return arguments


_DTYPES = ("float32", "float64")
OPS = (
    Op("roi_align", "regions", _regions(has_samples=True), roi_align, _DTYPES),
    Op("roi_pool", "regions", _regions(), roi_pool, _DTYPES),
    Op("psroi_pool", "regions", _regions(by_bin=True), psroi_pool, _DTYPES),
)
