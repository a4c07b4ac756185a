"""Resizing images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, accumulator
from fuzzops.core.op import Answers, Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import resampling

from .._choices import between, composed, one_in, pick, weighted
from . import candidates, stencils, windows
from .operands import Arguments
from .pooling import adaptive_taps, averaged

Mode = Literal["nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic", "area"]
_SPATIAL_AXES = {"linear": 1, "bilinear": 2, "trilinear": 3, "bicubic": 2}
"""Of the modes that blend."""

Stencil = tuple[Array, Ball]
"""The taps of one axis and their weights, as (results, taps)."""


@dataclass(frozen=True)
class _Axis:
    size: int
    count: int
    factor: float | None

    def steps(self, shortcuts: Shape) -> list[np.longdouble]:
        """The distances between results that are right, in pixels.

        Kernels take a shortcut that ignores the factor if the sizes are in one of the ratios `shortcuts`.
        """
        of_sizes = np.longdouble(self.size) / self.count
        if self.factor is None or self.factor * self.size == self.count:
            return [of_sizes]
        of_factor = 1 / np.longdouble(self.factor)
        return [of_sizes, of_factor] if self.count / self.size in shortcuts else [of_factor]


def _nearest_taps(axis: _Axis, centred: bool) -> Array:
    options = []
    for step in axis.steps((1,) if centred else (1, 2)):
        coordinates = (np.arange(axis.count) + 0.5 * centred) * step
        # Indices are computed in float32 whatever the dtype, and that is exact for a power of two.
        slack = resampling.of_coordinate(coordinates, "float32") * (math.frexp(step)[0] != 0.5)
        above, below = (np.floor(coordinates + side).astype(np.int64) for side in (slack, -slack))
        options += [above] if (above == below).all() else [above, below]
    return np.asarray(np.minimum(np.stack(options, 1), axis.size - 1))


def _stencil(
    x: Ball, axis: _Axis, step: np.longdouble, shift: float, cubic: bool, antialias: bool
) -> Stencil:
    step, wide = x.value.dtype.type(step), accumulator(x.dtype)
    coordinates = (np.arange(axis.count) + shift) * step - shift
    width = max(step, 1) if antialias else 1
    radius = math.ceil((1 + cubic) * width)
    require_size((axis.count, 2 * radius + 1))
    taps = stencils.taps_around(coordinates, radius)
    slack = resampling.of_coordinate(coordinates + 1, wide)[:, None] / width
    # Weights are computed in the accumulator, and may be stored in the image's dtype.
    rounding = resampling.of_weight(wide, cubic) + resampling.of_weight(x.dtype, False)
    a = stencils.SMOOTH if antialias else stencils.SHARP
    weights = stencils.weights((coordinates[:, None] - taps) / width, slack, x.dtype, cubic, rounding, a)
    if antialias:
        weights = weights.select((taps >= 0) & (taps < axis.size), 0)
        weights = weights / weights.sum((1,))
    return np.clip(taps, 0, axis.size - 1), weights


def _separably(x: Ball, axes: Sequence[Stencil], answers: Answers) -> Ball:
    def blend(image: Ball) -> Ball:
        for axis, (taps, weights) in enumerate(axes, 2):
            rows = image.swapaxes(axis, -1)
            require_size((*rows.shape[:-1], taps.size))
            starts = np.arange(0, rows.size, rows.shape[-1]).reshape(*rows.shape[:-1], 1, 1)
            terms = windows.read(rows, starts + taps) * weights
            image = terms.sum((-1,)).reshape(terms.shape[:-1]).swapaxes(axis, -1)
        return image

    def touched(mask: Array) -> Array:
        for axis, (taps, _) in enumerate(axes, 2):
            mask = np.asarray(mask.take(taps, axis).any(axis + 1))
        return mask

    return stencils.blended(x, blend, touched, answers)


def _axes(x: Ball, size: Shape | None, scale_factor: float | tuple[float, ...] | None) -> list[_Axis]:
    extents = x.shape[2:]
    require((size is None) != (scale_factor is None), "either a size or a scale factor is needed")
    factors = scale_factor if isinstance(scale_factor, tuple) else (scale_factor,) * len(extents)
    require(len(factors if size is None else size) == len(extents), "each axis needs one number", "rank")
    if size is None:
        require(all(factor and 0 < factor < 2**24 for factor in factors), "a scale factor must be positive")
        size = tuple(
            math.floor(extent * (factor or 0)) for extent, factor in zip(extents, factors, strict=True)
        )
    require_size((*x.shape[:2], *size))
    require(all(size), "the result is empty")
    return list(map(_Axis, extents, size, factors))


def interpolate(
    x: Ball,
    size: Shape | None = None,
    scale_factor: float | tuple[float, ...] | None = None,
    mode: Mode = "nearest",
    align_corners: bool = False,
    recompute_scale_factor: bool = False,
    antialias: bool = False,
    align_mode: Literal[0, 1] = 0,
    *,
    answers: Answers = None,
) -> Ball:
    """With Paddle's `align_mode=1`, results are not shifted by half a pixel."""
    rank, cubic = x.ndim - 2, mode == "bicubic"
    require(rank >= 1 and rank == _SPATIAL_AXES.get(mode, rank), "the rank does not suit the mode", "rank")
    require(rank <= 3 and all(x.shape[1:]), "x must be a batch of images, and only the batch may be empty")
    require(x.is_float or mode.startswith("nearest"), "integers are not blended")
    require(mode in _SPATIAL_AXES or not align_corners, "only a mode that blends can align the corners")
    require(not antialias or (mode.startswith("bi") and not align_corners), "the mode has no antialiasing")
    require(not align_mode or (mode.endswith("linear") and not antialias), "the mode has one alignment")
    require(not recompute_scale_factor or size is None, "there is no scale factor to recompute")
    axes = _axes(x, size, scale_factor)
    if recompute_scale_factor:
        axes = [_Axis(axis.size, axis.count, None) for axis in axes]
    counts = tuple(axis.count for axis in axes)
    if mode == "area":
        return averaged(x, adaptive_taps(x, rank, counts))
    if mode not in _SPATIAL_AXES:
        places = windows.window_places(x.shape, [_nearest_taps(axis, mode != "nearest") for axis in axes])
        return candidates.nearest(x, places, answers, x.claimed).reshape((*x.shape[:2], *counts))
    steps = [
        [np.longdouble(axis.size - 1) / max(axis.count - 1, 1)] if align_corners else axis.steps((1,))
        for axis in axes
    ]
    shift = 0 if align_corners or align_mode else 0.5

    def resized(image: Ball, chosen: Sequence[np.longdouble]) -> Ball:
        pairs = zip(axes, chosen, strict=True)
        return _separably(image, [_stencil(x, *pair, shift, cubic, antialias) for pair in pairs], answers)

    readings = list(product(*steps))
    if answers and len(readings) > 1:
        readings = [reading for reading in readings if _admits(resized(x, reading), answers[0])] or readings[
            :1
        ]
        # The result does not show which of the readings backward follows.
        x = x.gradient_undecided(len(readings) > 1)
    return resized(x, readings[0])


def _admits(result: Ball, answer: Array) -> bool:
    finite = np.isfinite(answer) == np.isfinite(result.value)
    return bool(((finite & ~(np.abs(answer - result.value) > result.radius)) | np.isinf(result.radius)).all())


_FACTORS = (2.0, 0.5, 1.0, 1.5, 3.0, 4.0, 0.25, 0.75, 2.5, 0.6, 0.7, 1.1, 1.3, 1.7, 2.3, 1 / 3, 2 / 3)


def _draw_factor(draw: st.DrawFn, extents: Shape, most: float) -> float:
    """A factor that leaves a pixel of each of `extents`."""
    factor = draw(between(10, 400)) / 100 if draw(one_in(4)) else pick(draw, _FACTORS)
    return factor if min(extents) * factor >= 1 and factor <= most else 2.0


@composed
def _resizings(draw: st.DrawFn, dtype: str) -> Arguments:
    modes = {"nearest": 5, "nearest-exact": 2}
    if dtype in FLOATS:
        modes |= {"bilinear": 6, "bicubic": 4, "linear": 3, "trilinear": 3, "area": 1}
    mode = draw(weighted(modes))
    rank = _SPATIAL_AXES.get(mode) or draw(weighted({2: 3, 1: 1, 3: 1}))
    batch = draw(windows.BATCHES)
    channels = windows.draw_channels(draw, max(batch, 1) * 4 * 3**rank)
    cost, args = max(batch, 1) * channels * 8, Arguments(mode=mode)
    if draw(one_in(2)):
        extents = windows.draw_extents(draw, [1] * rank, cost * 2**rank)
        most = 4 if rank < 3 else 3
        args["scale_factor"] = tuple(_draw_factor(draw, (extent,), most) for extent in extents)
        if draw(one_in(3)):
            args["scale_factor"] = _draw_factor(draw, extents, most)
        args["recompute_scale_factor"] = draw(one_in(4))
    else:
        extents, args["size"] = (windows.draw_extents(draw, [1] * rank, cost) for _ in range(2))
    if mode in _SPATIAL_AXES:
        options = {
            "": 4,
            "align_corners": 4,
            "antialias": 2 * (rank == 2),
            "align_mode": 2 * (mode != "bicubic"),
        }
        if option := draw(weighted(options)):
            args[option] = 1 if option == "align_mode" else True
    return args | {"x": windows.draw_image(draw, dtype, (batch, channels, *extents), batch_optional=False)}


OPS = (Op("interpolate", "sampling", _resizings, interpolate, (*FLOATS, "uint8")),)
