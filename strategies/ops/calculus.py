"""Integrals and derivatives of sampled functions."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, Array
from fuzzops.core.op import Axis, Op, Scalar, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._arguments import axes, axis_tuples
from .._choices import composed, one_in, pick
from .._shapes import deepened, shapes
from .._tensors import Values, operand
from .formulas import detached
from .operands import Arguments, alike
from .reduction import Axes, finished
from .scan import cumsum
from .selectors import axis_within, distinct_axes, resized

_STEPS = (1, 2, 0.5, 0.1, 3.0, -1.5, 1e-3, 100.0)
MOST_POINTS = 65
"""Of `increasing`, so that every float dtype holds them."""
# The weights of a stencil add up to at most this, in units of the spacing.
_STENCIL_GAIN = 4


def _uneven_steps(values: Array) -> Array:
    points = np.cumsum(1 + values.argsort() % 3)
    return np.asarray((points - values.size) / 2)


def increasing(draw: st.DrawFn, dtype: str, count: int) -> Values:
    """A vector that rises in steps of 0.5 to 1.5."""
    return operand(draw, dtype, (count,), True, restrict=_uneven_steps, differentiable=False)


def _ends(x: Ball, axis: int) -> tuple[Ball, Ball]:
    """The left and the right end of each interval along `axis`."""
    before = (slice(None),) * axis
    return x.move(lambda a: a[(*before, slice(-1))]), x.move(lambda a: a[(*before, slice(1, None))])


def _doubled_areas(x: Ball, points: Ball | None, dx: float, axis: int) -> Ball:
    left, right = _ends(x.jittered(), axis)
    if points is None:
        return (left + right) * alike(x, dx)
    require(dx == 1, "either the points or their spacing is given")
    if alike(x, points).ndim == 1:
        points = points.reshape(resized((1,) * x.ndim, axis, points.size))
    require(points.ndim == x.ndim, "the points must be a vector, or have the rank of x")
    # One or two points make no interval or one, which broadcasts.
    lengths = (points.shape[axis], x.shape[axis])
    require(lengths[0] == lengths[1] or min(lengths) <= 2, "there must be a point for each value", "shape")
    require(points.shape in (x.shape, resized((1,) * x.ndim, axis, lengths[1])), "the points do not fit x")
    start, stop = _ends(points, axis)
    return (left + right) * (stop - start)


def trapezoid(x: Ball, points: Ball | None = None, dx: Scalar = 1, dim: Axis = -1) -> Ball:
    axis = axis_within(x.ndim, dim)
    total = _doubled_areas(x, points, dx, axis).sum((axis,)) * 0.5
    if points is None:
        # At one spacing a kernel may sum the values themselves, and take off half of the two ends.
        total = total.widened((detached(x).jittered().sum((axis,)) * 2 * dx).radius)
    return finished(total, (axis,), False)


def cumulative_trapezoid(x: Ball, points: Ball | None = None, dx: Scalar = 1, dim: Axis = -1) -> Ball:
    axis = axis_within(x.ndim, dim)
    require(x.shape[axis], "there must be a value")
    return cumsum(_doubled_areas(x, points, dx, axis), axis) * 0.5


def _stencils(points: Array, edge_order: int) -> tuple[Array, Array]:
    """For each point three taps, and their weights in the slope of the parabola through them.

    With `edge_order` 1 the first and the last point take the slope of a line instead.
    """
    count = points.size
    taps = np.clip(np.clip(np.arange(count) - 1, 0, max(count - 3, 0))[:, None] + np.arange(3), 0, count - 1)
    nodes = points[taps]
    first, second = np.roll(nodes, 1, 1), np.roll(nodes, 2, 1)
    weights = (2 * points[:, None] - first - second) / ((nodes - first) * (nodes - second))
    if edge_order == 1:
        for end, pair in ((0, [0, 1]), (-1, [count - 2, count - 1])):
            taps[end, :2], weights[end] = pair, np.array([-1, 1, 0]) / np.diff(points[pair])
    return taps, weights


def _slopes(x: Ball, spacing: Ball | float, axis: int, edge_order: int) -> Ball:
    count, given = x.shape[axis], alike(x, spacing)
    require(count > edge_order, "the axis is too short for the order", "shape")
    if isinstance(spacing, Ball):
        require(given.ndim == 1, "the coordinates must be a vector")
        require(given.size == count, "there must be a coordinate for each value", "shape")
        gaps = np.diff(given.value)
        taps, weights = _stencils(given.value, edge_order)
    else:
        gaps = np.abs(given.value)
        taps, weights = _stencils(np.arange(count).astype(x.value.dtype), edge_order)
        weights = weights / given.value
    require(((gaps >= 2**-10) & (gaps <= 2**7)).all(), "the coordinates must rise in moderate steps")
    values = x.jittered().move(lambda a: np.moveaxis(a, axis, -1)[..., taps])
    terms = values * Ball(weights, x.dtype, 2 * bounds.close(weights, x.dtype))
    slopes = terms.select(weights != 0, 0).sum((-1,))
    # A kernel may weigh the values first, and divide by the spacing afterwards.
    gain = _STENCIL_GAIN * np.maximum(np.abs(weights).sum(-1, keepdims=True), 1)
    unsafe = bounds.finite_magnitude(values.value).max(-1, keepdims=True) * gain > FORMATS[x.dtype].max
    if isinstance(spacing, Ball):
        # Between equal steps, a point's own value may or may not be multiplied by its weight of zero.
        unsafe |= (~np.isfinite(values.value) & (weights == 0)).any(-1, keepdims=True)
    slopes = slopes.widened(gain * bounds.underflow(x.dtype)).undecided(unsafe)
    return slopes.move(lambda a: np.moveaxis(a[..., 0], -1, axis))


def gradient(x: Ball, spacing: Ball | Scalar = 1, dim: Axes = None, edge_order: int = 1) -> tuple[Ball, ...]:
    """Central differences along each axis. A tensor for `spacing` holds the coordinates of a single one."""
    require(edge_order in (1, 2), "the order at the edges must be 1 or 2", "count")
    chosen = distinct_axes(x.ndim, tuple(range(x.ndim)) if dim is None else tuple(np.ravel(dim).tolist()))
    require(chosen, "there must be an axis")
    require(type(dim) is int or not isinstance(spacing, Ball), "coordinates are for a single axis")
    return tuple(_slopes(x, spacing, axis, edge_order) for axis in chosen)


@composed
def _integrals(draw: st.DrawFn, dtype: str, least: int = 0) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = -1 if draw(one_in(3)) else draw(axes(len(shape)))
    shape = deepened(draw, dtype, resized(shape, dim, max(shape[dim], least)), dim)
    args = {"x": operand(draw, dtype, shape), "dim": dim}
    if draw(one_in(2)):
        return {**args, "points": operand(draw, dtype, shape if draw(one_in(2)) else (shape[dim],))}
    return {**args, "dx": pick(draw, _STEPS)}


@composed
def _differences(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, edge_order = draw(shapes(min_rank=1, max_rank=5, max_elements=1100)), pick(draw, (1, 2))
    dim = draw(st.one_of(axes(len(shape)), st.none(), axis_tuples(len(shape))))
    for axis in range(len(shape)) if dim is None else np.ravel(dim):
        shape = resized(shape, axis, max(shape[axis], edge_order + 1))
    spacing: object = pick(draw, _STEPS)
    if isinstance(dim, int) and draw(one_in(2)):
        shape = resized(shape, dim, min(shape[dim], MOST_POINTS))
        spacing = increasing(draw, dtype, shape[dim])
    return {"x": operand(draw, dtype, shape), "spacing": spacing, "dim": dim, "edge_order": edge_order}


OPS = (
    Op("trapezoid", "reduction", _integrals, trapezoid, FLOATS),
    Op("cumulative_trapezoid", "scan", partial(_integrals, least=1), cumulative_trapezoid, FLOATS),
    Op("gradient", "scan", _differences, gradient, FLOATS),
)
