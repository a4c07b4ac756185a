"""Histograms. A value within rounding of a computed edge may count on either side of it."""

import math
import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, Array, convert
from fuzzops.core.op import Op, Scalar, Undefined, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import shapes, sizes
from .._tensors import operand
from .calculus import MOST_POINTS, increasing
from .formulas import any_of, same
from .operands import Arguments, alike
from .selectors import resized

Range = tuple[float, float]
_RANGES = (
    (-4.0, 4.0),
    (0.0, 1.0),
    (-1.0, 1.0),
    (-2.5, 3.0),
    (0.5, 1.5),
    (0.0, 10.0),
    (-100.0, 28.0),
    (-0.7, 0.9),
)
_MOST_VALUES, _MOST_BINS = 2100, 129


class _Bins(NamedTuple):
    edges: Ball
    holds: Array
    """Whether each value lies in each bin, as (values, bins)."""
    may_hold: Array
    is_sure: Array
    """For each value, whether every kernel puts it in the same bin, or in none."""


def _between(values: Array, edges: Ball, slack: Array) -> _Bins:
    """A bin holds its left edge, and the last one its right edge too."""
    require_size((values.size, edges.size))
    column, ends = values[:, None], edges.value
    holds = (column >= ends[:-1]) & np.c_[column < ends[1:-1], column <= ends[-1]]
    near = np.abs(column - ends) < slack
    return _Bins(edges, holds, holds | near[:, :-1] | near[:, 1:], ~near.any(1))


def _is_power_of_two(number: float) -> bool:
    return math.frexp(number)[0] == 0.5


def _even_bins(x: Ball, count: int, limits: Range | None) -> _Bins:
    require(count > 0, "there must be a bin", "count")
    require_size((count,))
    if limits is None and not (x.size and np.isfinite(x.value).all()):
        raise Undefined("the values have no finite range")
    outer = np.array(limits or (x.value.min(), x.value.max()), x.value.dtype)
    require(np.isfinite(outer).all(), "the range is not finite")
    require(outer[0] <= outer[1], "the range ends before it starts", "range")
    width, size = outer[1] - outer[0], np.abs(outer).max()
    if width <= count * bounds.close(size, x.dtype) or max(width, size) * count > FORMATS[x.dtype].max / 2:
        raise Undefined("the dtype cannot tell the edges apart, or cannot hold the range")
    edges = outer[0] + width * np.arange(count + 1) / count
    edges[-1] = outer[1]
    slack = np.full(edges.shape, 2 * bounds.close(size, x.dtype))
    # A framework may declare the limits as float32.
    rounding = np.maximum(*(np.abs(convert(outer, dtype) - outer).max() for dtype in (x.dtype, "float32")))
    if limits and rounding:
        slack += 2 * rounding
    else:
        slack[[0, -1]] = 0
    error, values = slack.copy(), x.value.reshape(-1)
    # Then every formula is exact, for values that lie on the same grid as the edges.
    if _is_power_of_two(width) and _is_power_of_two(count) and not (limits and rounding):
        shifted = values - outer[0]
        steps = np.concatenate((edges, edges - outer[0], shifted))
        if bounds.representation(steps, x.dtype) is None and same(shifted + outer[0], values).all():
            slack[:] = 0
    return _between(values, Ball(edges, x.dtype, error), slack)


def _bins(x: Ball, bins: Ball | int, limits: Range | None) -> _Bins:
    if isinstance(bins, int):
        return _even_bins(x, bins, limits)
    require(alike(x, bins).ndim == 1, "the edges must be a vector", "rank")
    require(limits is None, "edges leave no range to choose")
    require(bins.size > 1 and np.isfinite(bins.value).all(), "there must be two edges, and all finite")
    require((np.diff(bins.value) > 0).all(), "the edges must rise")
    return _between(x.value.reshape(-1), Ball(bins.value, x.dtype), np.zeros(bins.shape))


def _cells(masks: list[Array]) -> Array:
    """From the bins of each coordinate to those of the points, as (points, cells)."""

    def crossed(first: Array, second: Array) -> Array:
        require_size(shape := (len(first), first.shape[1] * second.shape[1]))
        return np.asarray(first[:, :, None] & second[:, None, :]).reshape(shape)

    return reduce(crossed, masks)


def _counted(x: Ball, axes: list[_Bins], weight: Ball | None, density: bool) -> Ball:
    holds, may_hold = _cells([bins.holds for bins in axes]), _cells([bins.may_hold for bins in axes])
    unsure = may_hold & ~np.logical_and.reduce([bins.is_sure for bins in axes])[:, None]
    weights = np.ones(len(holds), x.value.dtype) if weight is None else alike(x, weight).value
    column = weights.reshape(-1, 1)
    moved = np.nan_to_num(np.where(unsure, np.abs(column), 0).sum(0), nan=np.inf, posinf=np.inf)
    counts = Ball(np.where(holds, column, 0), x.dtype).total(lambda a: a.sum(0), may_hold.sum(0))
    counts = counts.widened(moved + bounds.carried_term(moved, len(column), x.dtype))
    counts = counts.reshape([bins.edges.size - 1 for bins in axes])
    if not density:
        return counts
    widths = [
        (bins.edges.move(lambda a: a[1:]) - bins.edges.move(lambda a: a[:-1])).reshape(
            resized((1,) * len(axes), axis, -1)
        )
        for axis, bins in enumerate(axes)
    ]
    total = counts.sum(tuple(range(counts.ndim)))
    # Each order of the divisions leaves the range for other inputs.
    return any_of(
        reduce(operator.truediv, [*widths, total], counts),
        reduce(operator.truediv, [total, *widths], counts),
        counts / total / reduce(operator.mul, widths),
        counts / reduce(operator.mul, widths, total),
    )


def histc(x: Ball, bins: int = 100, min: Scalar = 0, max: Scalar = 0, *, in_int64: bool = False) -> Ball:
    """With both limits at zero, the range is that of the values."""
    counts = _counted(x, [_even_bins(x, bins, (min, max) if min or max else None)], None, False)
    return Ball(counts.value.astype(np.int64), "int64", np.floor(counts.radius)) if in_int64 else counts


def histogram(
    x: Ball,
    bins: Ball | int = 100,
    range: Range | None = None,
    weight: Ball | None = None,
    density: bool = False,
) -> tuple[Ball, Ball]:
    """The counts and the edges. `bins` is the number of equal bins, or the edges."""
    require(not weight or weight.size == x.size, "there must be a weight for each value", "shape")
    require(not weight or weight.shape == x.shape, "the weights must have the shape of x")
    found = _bins(x, bins, range)
    return _counted(x, [found], weight, density), found.edges


def histogramdd(
    x: Ball,
    bins: tuple[int, ...] | tuple[Ball, ...],
    range: tuple[float, ...] | None = None,
    weight: Ball | None = None,
    density: bool = False,
) -> tuple[Ball, ...]:
    """The counts of the points along the last axis, and the edges of each coordinate."""
    require(x.ndim >= 2, "x must have an axis of points and one of coordinates", "rank")
    require(bins, "there must be a coordinate")
    require(len(bins) == x.shape[-1], "each coordinate needs its bins", "shape")
    require(range is None or len(range) == 2 * len(bins), "each coordinate needs two limits", "shape")
    require(not weight or weight.size * len(bins) == x.size, "there must be a weight for each point", "shape")
    require(not weight or weight.shape == x.shape[:-1], "the weights must have the shape of the points")
    of_each: tuple[Ball | int, ...] = bins
    axes = [
        _bins(Ball(x.value[..., i], x.dtype), own, (range[2 * i], range[2 * i + 1]) if range else None)
        for i, own in enumerate(of_each)
    ]
    return _counted(x, axes, weight, density), *(found.edges for found in axes)


def _weighing(draw: st.DrawFn, dtype: str, shape: tuple[int, ...]) -> Arguments:
    weight = operand(draw, dtype, shape, differentiable=False) if draw(one_in(3)) else None
    return {"weight": weight, "density": draw(one_in(4))}


@composed
def _counts(draw: st.DrawFn, dtype: str) -> Arguments:
    low, high = (0, 0) if draw(one_in(3)) else pick(draw, _RANGES)
    x = operand(draw, dtype, draw(shapes(max_elements=_MOST_VALUES)), differentiable=False)
    return {"x": x, "bins": draw(sizes(min_size=1, max_size=_MOST_BINS)), "min": low, "max": high}


@composed
def _histograms(draw: st.DrawFn, dtype: str) -> Arguments:
    counts = draw(_counts(dtype))
    args = {"x": counts["x"], **_weighing(draw, dtype, counts["x"].shape)}
    if draw(one_in(3)):
        return {**args, "bins": increasing(draw, dtype, min(counts["bins"] + 1, MOST_POINTS))}
    return {
        **args,
        "bins": counts["bins"],
        "range": (counts["min"], counts["max"]) if counts["max"] else None,
    }


@composed
def _grids(draw: st.DrawFn, dtype: str) -> Arguments:
    points = draw(shapes(min_rank=1, max_rank=3, max_elements=_MOST_VALUES // 4))
    bins = tuple(draw(between(1, 6)) for _ in range(pick(draw, (2, 2, 1, 3))))
    x = operand(draw, dtype, (*points, len(bins)), differentiable=False)
    args = {"x": x, **_weighing(draw, dtype, points)}
    if draw(one_in(3)):
        return {**args, "bins": tuple(increasing(draw, dtype, count + 1) for count in bins)}
    limits = tuple(limit for _ in bins for limit in pick(draw, _RANGES)) if draw(one_in(2)) else None
    return {**args, "bins": bins, "range": limits}


OPS = (
    Op("histc", "searching", _counts, histc, FLOATS),
    Op("histogram", "searching", _histograms, histogram, FLOATS),
    Op("histogramdd", "searching", _grids, histogramdd, FLOATS),
)
