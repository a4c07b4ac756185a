"""Distances between all pairs of rows."""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Op, broadcast, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import products

from .._choices import composed, one_in, pick, weighted
from .._shapes import MOST_ELEMENTS, draw_broadcastable, shapes, sizes
from .._tensors import operand
from .operands import Arguments, alike

Mode = Literal[
    "use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"
]

_ORDERS = {2.0: 8, 1.0: 2, 0.0: 1, math.inf: 2, 0.5: 1, 1.5: 1, 3.0: 2}
# Past so many rows, the default mode expands the square into a matrix product.
_MOST_ROWS = 25


def _largest(differences: Array, dtype: str) -> tuple[Ball, Ball]:
    """The distances for an infinite p, and their slopes. Tied elements may share the gradient."""
    size = np.abs(differences)
    value = size.max(-1, keepdims=True, initial=0)
    near = size >= value - bounds.close(value, dtype)
    tied = near & ((near.sum(-1, keepdims=True) > 1) | (value == 0))
    # NaN and the infinities have no derivative.
    slopes = Ball(np.sign(differences) * near, dtype, tied * 1.0).undecided(~np.isfinite(value))
    return Ball(value, dtype, bounds.close(value, dtype)), slopes


def _rooted(differences: Array, spans: Array | None, p: float, dtype: str) -> tuple[Ball, Ball]:
    """The distances and their slopes. `spans` are `abs(a) + abs(b)` if the square may be expanded."""
    size, terms = np.abs(differences), differences.shape[-1]
    sums = (size**p).sum(-1, keepdims=True)
    summed = sums if spans is None else (spans**2).sum(-1, keepdims=True)
    value = sums ** (1 / p)
    error = products.of_root(sums, products.of_power_sum(summed, terms, p, dtype), p, dtype)
    slopes = np.where(size == 0, 0, np.sign(differences) * (size / value) ** (p - 1))
    if spans is None:
        radius = products.of_slope(slopes, error / value, p, dtype)
        # At a kink any slope up to 1 is a subgradient; below p = 1 there is none.
        kink = (size == 0) & ((value == 0) | (p <= 1))
        radius = np.where(kink, 1.0 if p >= 1 else np.inf, radius)
        radius = np.where((size > 0) & (size < bounds.underflow(dtype)), np.inf, radius)
    else:
        # The expanded backward sums each operand's share apart, over all the pairs.
        apart = max(differences.shape[-3:-1]) * bounds.close(spans / value, dtype)
        radius = products.of_slope(slopes, error / value, p, dtype) + apart
    # A distance that may overflow has no slope in the dtype.
    fits = value + error <= FORMATS[dtype].max
    return Ball(value, dtype, error), Ball(slopes, dtype, radius).undecided(~fits)


def cdist(
    x: Ball,
    other: Ball,
    p: float = 2.0,
    compute_mode: Mode = "use_mm_for_euclid_dist_if_necessary",
) -> Ball:
    require(x.ndim >= 2 and alike(x, other).ndim >= 2, "the operands must be matrices", "rank")
    require(x.shape[-1] == other.shape[-1], "the rows differ in length", "shape")
    require(not p < 0, "p is negative", "count")
    require(p in (0, math.inf) or (0.5 <= p <= 4 and p % 0.5 == 0), "p is not covered")
    shape = (*broadcast(x.shape[:-2], other.shape[:-2]), x.shape[-2], other.shape[-2])
    require_size((*shape, x.shape[-1]))
    left, right, dtype = x.value[..., None, :], other.value[..., None, :, :], x.dtype
    differences = left - right
    if p == 0:
        counts = Ball((differences != 0).sum(-1).astype(differences.dtype), dtype)
        # NaN may propagate, or count as a number that is not zero.
        return counts.undecided(np.isnan(differences).any(-1))
    many = max(shape[-2:]) > _MOST_ROWS and compute_mode.endswith("necessary")
    expands = p == 2 and (many or compute_mode == "use_mm_for_euclid_dist")
    spans = np.abs(left) + np.abs(right) if expands else None
    distances, slopes = (
        _largest(differences, dtype) if p == math.inf else _rooted(differences, spans, p, dtype)
    )

    def share(g: Ball, axis: int) -> Ball:
        terms = g.reshape((*shape, 1)) * slopes
        return terms.total(lambda a: a.sum(axis), terms.shape[axis])

    return distances.reshape(shape).derived(
        (x, lambda g: x.gathered(share(g, -2))), (other, lambda g: other.gathered(-share(g, -3)))
    )


def _moderate(values: Array) -> Array:
    """Powers of extreme values leave the range, and then nothing is decided."""
    size = np.abs(values)
    extreme = np.isfinite(values) & (size != 0) & ((size > 2.0**30) | (size < 2.0**-30))
    return np.where(extreme, np.frexp(values)[0], values)


@composed
def _cdists(draw: st.DrawFn, dtype: str) -> Arguments:
    length = draw(sizes(max_size=257))
    rows = draw(sizes(max_size=min(65, 2100 // max(length, 1))))
    columns = draw(sizes(max_size=min(65, MOST_ELEMENTS // max(length * rows, 1))))
    room = MOST_ELEMENTS // max(length * rows * columns, 1)
    batch = draw(shapes(max_rank=3, max_size=5, max_elements=room)) if draw(one_in(2)) else ()
    args: Arguments = {"p": draw(weighted(_ORDERS))}
    if draw(one_in(2)):
        args["compute_mode"] = pick(draw, ("use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"))
    for name, count in (("x", rows), ("other", columns)):
        shape = (*draw_broadcastable(draw, batch), count, length)
        args[name] = operand(draw, dtype, shape, restrict=_moderate, differentiable=args["p"] > 0)
    return args


OPS = (Op("cdist", "linear", _cdists, cdist, ("float32", "float64")),)
