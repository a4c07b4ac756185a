"""Reading images at the points of a grid, and making such grids."""

import math
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS, FORMATS, HALVES, Array, convert
from fuzzops.core.op import Answers, Op, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import resampling

from .._choices import between, composed, one_in, pick, weighted
from .._shapes import sizes
from .._tensors import Values, operand
from . import candidates, stencils, windows
from .operands import Arguments, alike

Padding = Literal["zeros", "border", "reflection"]


def _padded(taps: Array, size: int, padding_mode: Padding, align_corners: bool) -> Array:
    if padding_mode != "reflection":
        return taps if padding_mode == "zeros" else np.clip(taps, 0, size - 1)
    # The mirrors stand at -1 and 1: on the outer pixels if the corners are aligned, else at their edges.
    period = max(2 * (size - align_corners), 1)
    return np.asarray(np.minimum(taps % period, period - (not align_corners) - taps % period))


def _coordinates(
    points: Array, size: int, dtype: str, padding_mode: Padding, align_corners: bool, cubic: bool
) -> tuple[Array, Array, Array]:
    """Coordinates in pixels, their errors, and where they are too vague to tell the stencil."""
    coordinates = (points * (size - align_corners) + size - 1) / 2
    magnitude = (np.abs(points) + 1) * size
    # A reflection takes as many roundings again.
    slack = resampling.of_coordinate(magnitude if padding_mode == "reflection" else magnitude / 2, dtype)
    if padding_mode != "reflection":
        # Further out nothing changes. At the border the stencil keeps the neighbour that kernels read too.
        margin = 0.25 if padding_mode == "border" and not cubic else 3.25
        far = (coordinates + slack < -margin) | (coordinates - slack > size - 1 + margin)
        coordinates = np.where(far, np.clip(coordinates, -margin, size - 1 + margin), coordinates)
        slack = np.where(far, resampling.of_coordinate(1, dtype), slack)
    lost = ~((slack < 0.5) & (magnitude < FORMATS[dtype].max))
    return np.where(lost, 0, coordinates), np.where(lost, 0, slack), lost


def _along(array: Array, axis: int, rank: int) -> Array:
    """From (batch, points, taps) to (batch, 1, an axis of taps for each spatial axis, points)."""
    lengths = [array.shape[2] if other == axis else 1 for other in range(rank)]
    return array.swapaxes(1, 2).reshape(len(array), 1, *lengths, array.shape[1])


def _weights(point: Ball, distances: Array, slack: Array, pixels: float, cubic: bool) -> Ball:
    """The weights along one axis, on which a unit of `point` is so many `pixels`."""
    rounding = resampling.of_weight(point.dtype, cubic)
    weights = stencils.weights(distances, slack, point.dtype, cubic, rounding)
    return weights.derived(
        (point, lambda g: point.gathered(g * stencils.slopes(distances, slack, g.dtype, cubic)) * pixels)
    )


def grid_sample(
    x: Ball,
    grid: Ball,
    mode: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
    padding_mode: Padding = "zeros",
    align_corners: bool = False,
    *,
    answers: Answers = None,
) -> Ball:
    """A point of `grid` lists its coordinates from the last axis on, and -1 to 1 spans the image."""
    rank, cubic = x.ndim - 2, mode == "bicubic"
    require(grid.ndim == x.ndim and rank >= 1, "x and the grid must be batches of one rank", "rank")
    require(grid.shape[0] == x.shape[0], "each image needs one grid", "shape")
    require(grid.shape[-1] == rank, "a point needs one coordinate for each spatial axis", "shape")
    require(rank in ((2,) if cubic else (2, 3)), "the rank does not suit the mode")
    require(all(x.shape[1:] + grid.shape[1:]), "only the batch may be empty")
    batch, count = x.shape[0], math.prod(grid.shape[1:-1])
    points = alike(x, grid).reshape((batch, count, rank))
    axes = [
        _coordinates(points.value[..., -1 - axis], size, x.dtype, padding_mode, align_corners, cubic)
        for axis, size in enumerate(x.shape[2:])
    ]
    # A coordinate that is not finite, or too coarse, names no pixel.
    lost = np.any([is_lost for _, _, is_lost in axes], 0)
    image = x.gradient_undecided(lost.any(1).reshape(batch, *[1] * (rank + 1)))
    if mode == "nearest":
        taps = [np.rint(np.stack([c + slack, c - slack], 2)).astype(np.int64) for c, slack, _ in axes]
    else:
        taps = [stencils.taps_around(c, 1 + cubic) for c, _, _ in axes]
    padded = [_padded(t, n, padding_mode, align_corners) for t, n in zip(taps, x.shape[2:], strict=True)]
    places = windows.places_of(x.shape, [_along(part, axis, rank) for axis, part in enumerate(padded)])
    places = places.reshape(*x.shape[:2], taps[0].shape[2] ** rank, count)
    if mode == "nearest":
        # The result does not move with the grid, so the grid's gradient is zero.
        result = candidates.nearest(image, places, answers, x.claimed)
        result = Ball(result.value, x.dtype).derived(
            (result, lambda g: g), (grid, lambda _: Ball(np.zeros(grid.shape), x.dtype))
        )
    else:

        def touched(mask: Array) -> Array:
            return np.asarray(windows.values_at(mask, places).any(2, keepdims=True))

        unsafe = touched(resampling.difference_is_unsafe(x.value, x.dtype)).any((1, 2))
        points = points.gradient_undecided((lost | unsafe)[..., None])
        factors = []
        for axis, (coordinates, slack, _) in enumerate(axes):
            column = np.arange(points.size).reshape(points.shape)[..., rank - 1 - axis, None]
            point = windows.read(points, column)
            distances = _along(coordinates[..., None] - taps[axis], axis, rank)
            slack = _along(slack[..., None], axis, rank)
            pixels = (x.shape[2 + axis] - align_corners) / 2
            factors.append(_weights(point.reshape(slack.shape), distances, slack, pixels, cubic))
        weights = reduce(mul, factors).reshape((batch, 1, *places.shape[2:]))
        result = stencils.blended(
            image, lambda ball: (windows.read(ball, places) * weights).sum((2,)), touched, answers
        )
    return result.undecided(lost[:, None, None]).reshape((*x.shape[:2], *grid.shape[1:-1]))


def affine_grid(theta: Ball, size: Shape, align_corners: bool = False) -> Ball:
    """`size` is that of the batch of images. An axis of one pixel lies at 0."""
    rank = len(size) - 2
    require(rank in (2, 3), "the size must be that of a batch of images or volumes")
    require(size[0] >= 0 and size[1] >= 1 and all(size[2:]), "only the batch may be empty")
    require(size[0] or not theta.size, "an empty batch has no matrices")
    require(theta.ndim == 3, "theta must be a batch of matrices", "rank")
    require(theta.shape[1:] == (rank, rank + 1), "theta does not suit the size", "shape")
    require(min(size[2:]) >= 0, "a size is negative", "count")
    require(theta.shape[0] == size[0], "each image needs one matrix")
    require_size((*size, rank + 1))
    steps = [np.arange(1 - n, n, 2, dtype=theta.value.dtype) / max(n - align_corners, 1) for n in size[2:]]
    columns = np.meshgrid(*steps, indexing="ij")[::-1]
    base = np.stack([*columns, np.ones(size[2:])], -1).reshape(-1, rank + 1)
    error = resampling.of_coordinate([1] * rank + [0], theta.dtype)
    return (Ball(base, theta.dtype, error) @ theta.swapaxes(1, 2)).reshape((size[0], *size[2:], rank))


@dataclass(frozen=True)
class _Points:
    """The recipe for a grid: inside the image, around it, on its pixels and their edges, or any values."""

    anything: Values
    extents: Shape

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor, kind = self.anything.fill(rng, value_kind), rng.random()
        if kind < 0.1:
            return tensor
        if kind < 0.35:
            units = np.array(self.extents[::-1]) - rng.integers(2)
            values = rng.integers(-units - 2, units + 3, tensor.shape) / np.maximum(units, 1)
        else:
            values = rng.uniform(-1, 1, tensor.shape) * rng.choice((1, 1, 1.3, 1.3, 4))
        return tensor.with_values(convert(values, tensor.dtype))


@composed
def _samplings(draw: st.DrawFn, dtype: str) -> Arguments:
    mode = draw(weighted({"bilinear": 5, "nearest": 3, "bicubic": 2}))
    rank = 3 if mode != "bicubic" and draw(one_in(3)) else 2
    batch, taps = draw(windows.BATCHES), (5 if mode == "bicubic" else 3) ** rank
    channels = windows.draw_channels(draw, max(batch, 1) * taps)
    # A half type cannot tell the pixels of a larger image apart.
    longest = 65 if dtype not in HALVES else 33 if dtype == "float16" else 5
    extents = windows.draw_extents(draw, [1] * rank, max(batch, 1) * channels, longest)
    points = windows.draw_extents(draw, [1] * rank, max(batch, 1) * channels * taps * 4)
    shape, restrict = (batch, channels, *extents), None if draw(one_in(2)) else windows.moderate(dtype)
    return {
        "x": windows.draw_image(draw, dtype, shape, batch_optional=False, restrict=restrict),
        "grid": _Points(operand(draw, dtype, (batch, *points, rank)), extents),
        "mode": mode,
        "padding_mode": pick(draw, ("zeros", "border", "reflection")),
        "align_corners": draw(one_in(2)),
    }


@composed
def _affine_grids(draw: st.DrawFn, dtype: str) -> Arguments:
    rank, batch = draw(between(2, 3)), draw(sizes(max_size=17))
    return {
        "theta": operand(draw, dtype, (batch, rank, rank + 1)),
        "size": (batch, draw(between(1, 3)), *windows.draw_extents(draw, [1] * rank, max(batch, 1) * 4)),
        "align_corners": draw(one_in(2)),
    }


OPS = (
    Op("grid_sample", "sampling", _samplings, grid_sample, FLOATS),
    Op("affine_grid", "sampling", _affine_grids, affine_grid, FLOATS),
)
