"""The distance of two whole tensors, those between the rows of one, and slices that are cut to a norm."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS
from fuzzops.core.op import Axis, Op, broadcast, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in, pick, weighted
from .._shapes import MOST_ELEMENTS, draw_broadcastable, shapes, sizes
from .distance import ORDERS, p_norm
from .distances import cdist
from .formulas import ratio
from .operands import Arguments, alike, axis_of
from .steps import attribute, loosely
from .tempering import tempered

_ANY_ORDER = weighted({2.0: 8, 1.0: 3, 3.0: 2, math.inf: 2, 0.0: 2, 1.5: 1, 0.5: 1, -math.inf: 1, -1.0: 1})
_ROW_ORDERS = _ANY_ORDER.map(abs)


def dist(x: Ball, other: Ball, p: float = 2.0) -> Ball:
    shape = broadcast(x.shape, alike(x, other).shape)
    require(p == 0 or math.isinf(p) or 1 / 4 <= abs(p) <= 16, "the order is too extreme")
    return p_norm((loosely(x) - loosely(other)).reshape((math.prod(shape),)), p, 0, False).reshape(())


def pdist(x: Ball, p: float = 2.0) -> Ball:
    """Of each row from every later one."""
    require(x.ndim == 2, "x must be a matrix", "rank")
    require(p >= 0, "p is not covered")
    require_size((x.shape[0], *x.shape))
    earlier, later = np.triu_indices(x.shape[0], 1)
    pair = x.move(lambda a: a[earlier, None]), x.move(lambda a: a[later, None])
    return cdist(*pair, p, "donot_use_mm_for_euclid_dist").reshape(earlier.shape)


def renorm(
    x: Ball, p: float, dim: Axis, maxnorm: float, *, margin: float = 0, float32_attributes: bool = False
) -> Ball:
    """Each slice along `dim` whose norm exceeds `maxnorm` is scaled by that, over its norm plus `margin`."""
    require(x.ndim >= 2, "x must have two axes")
    require(1 / 4 <= p <= 16 or p == math.inf, "the order is too extreme")
    require(0 <= maxnorm < 2**15, "maxnorm is negative or huge")
    moved = x.jittered().swapaxes(0, axis := axis_of(x, dim))
    rows = moved.reshape((moved.shape[0], math.prod(moved.shape[1:])))
    norm, limit = p_norm(rows, p, 1, float32_attributes), attribute(x, maxnorm, float32_attributes)
    is_over = norm.value > maxnorm
    is_near = np.abs(norm.value - maxnorm) <= norm.radius + limit.radius
    # The divisor of a slice that is kept must not spoil its gradient.
    divisor = norm.select(is_over, 1) + margin
    result = ratio(rows, limit, divisor).select(is_over, rows)
    doubt = np.where(is_near, np.abs(rows.value) * (2 * (norm.radius + limit.radius) + margin) / maxnorm, 0)
    result = result.widened(np.nan_to_num(doubt, posinf=np.inf)).undecided(~np.isfinite(norm.value))
    # A backward may multiply by a power of the norm before it divides by one.
    is_unsafe = is_over & bounds.cube_is_unsafe(norm.value ** (p / 2 if 2 < p < math.inf else 1), x.dtype)
    return result.gradient_undecided(is_near | is_unsafe).reshape(moved.shape).swapaxes(0, axis)


@composed
def _pairs(draw: st.DrawFn, dtype: str) -> Arguments:
    p = draw(_ANY_ORDER)
    shape = draw(shapes(max_rank=6, min_size=0 if 0 <= p < math.inf else 1))
    pair = [tempered(draw, dtype, one) for one in (shape, draw_broadcastable(draw, shape))]
    x, other = pair[::-1] if draw(one_in(3)) else pair
    return {"x": x, "other": other, "p": p}


@composed
def _rows(draw: st.DrawFn, dtype: str) -> Arguments:
    p, rows = draw(_ROW_ORDERS), draw(sizes(max_size=65))
    length = draw(sizes(max_size=min(257, 2 * MOST_ELEMENTS // max(rows, 1) ** 2)))
    return {"x": tempered(draw, dtype, (rows, length), differentiable=p > 0), "p": p}


@composed
def _slices(draw: st.DrawFn, dtype: str) -> Arguments:
    p = draw(ORDERS)
    shape = draw(shapes(min_rank=2, max_rank=6, min_size=int(p == math.inf)))
    limits = {"p": p, "maxnorm": pick(draw, (1.0, 2.5, 0.1, 5.0, 100.0, 1e-3, 0.0))}
    return {"x": tempered(draw, dtype, shape), "dim": draw(axes(len(shape))), **limits}


OPS = (
    Op("dist", "distance", _pairs, dist, FLOATS, broadcasts=True),
    Op("pdist", "distance", _rows, pdist, ("float32", "float64")),
    Op("renorm", "normalisation", _slices, renorm, FLOATS),
)
