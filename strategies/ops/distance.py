"""Ops that are built on the p-norms of vectors."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Axis, Op, broadcast, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in, weighted
from .._shapes import draw_broadcastable, shapes
from .formulas import any_of, detached
from .normalisation import epsilon
from .operands import Arguments, alike, axis_of
from .steps import absolute, at_least, attribute, loosely, power
from .tempering import tempered

_ORDERS = {2.0: 8, 1.0: 3, 3.0: 2, math.inf: 2, 1.5: 1, 1.2: 1, 0.5: 1}
ORDERS = weighted(_ORDERS)


def extreme(sizes: Ball, row: Shape, sign: int) -> Ball:
    """The largest size, or the smallest. Those that may tie for it may have any share of the gradient."""
    signed = sign * sizes.value
    peak = signed.max(row, keepdims=True)
    tied = signed + sizes.radius >= (signed - sizes.radius).max(row, keepdims=True)
    spread = tied * (tied.sum(row, keepdims=True) > 1) / 2
    # NaN and the infinities have no derivative.
    shares = Ball(tied - spread, sizes.dtype, spread).undecided(~np.isfinite(peak))
    error = np.where(tied, sizes.radius, 0).max(row, keepdims=True)
    return Ball(sign * peak, sizes.dtype, error).derived((sizes, lambda g: g * shares))


def p_norm(x: Ball, p: float, axis: int, in_float32: bool) -> Ball:
    """Along `axis`, which is kept."""
    require(not math.isnan(p) and (x.shape[axis] or 0 <= p < math.inf), "there is no such norm")
    sizes, row = absolute(x), (axis,)
    if math.isinf(p):
        return extreme(sizes, row, 1 if p > 0 else -1)
    if p == 0:
        unsure = (sizes.value <= sizes.radius) & (sizes.radius > 0)
        return Ball((sizes.value != 0).astype(x.value.dtype), x.dtype, unsure * 1.0).sum(row)
    if p == 1:
        return sizes.sum(row)
    order, root = (attribute(x, number, in_float32 and p != 2) for number in (p, 1 / p))
    if p != 2:
        root = root.jittered()
    norm = power(power(detached(sizes), order).sum(row), root)

    def pullback(g: Ball) -> Ball:
        own, whole = power(detached(sizes), order - 1), power(norm, order - 1)
        # Every order is in use, and each leaves the range for other inputs.
        smooth = any_of(g * (own / whole), g / whole * own, g * own / whole)
        # The zero vector is a kink, where no slope is steeper than 1.
        kink = (norm.value == 0) & (p > 1)
        return (g * Ball(np.zeros(x.shape), x.dtype, 1.0)).select(kink, smooth) if kink.any() else smooth

    return detached(norm).derived((sizes, pullback))


def without(x: Ball, axis: int) -> Ball:
    return x.reshape(x.shape[:axis] + x.shape[axis + 1 :])


def _unit(x: Ball, p: float, axis: int, floor: Ball, in_float32: bool) -> tuple[Ball, Array]:
    """`x` over its norm, and where `floor` may stand in for a norm that is not zero."""
    norm = p_norm(x, p, axis, in_float32)
    clamped = (norm.value > 0) & (norm.value - norm.radius <= floor.value + floor.radius)
    # An infinite vector has no direction.
    return (x / at_least(norm, floor)).undecided(np.isinf(norm.value)), clamped


def normalize(
    x: Ball, p: float = 2.0, dim: Axis = -1, eps: float = 1e-12, *, float32_attributes: bool = False
) -> Ball:
    require(x.ndim and p > 0, "x needs an axis, and p must be positive")
    return _unit(x.jittered(), p, axis_of(x, dim), epsilon(x, eps, float32_attributes), float32_attributes)[0]


def cosine_similarity(
    x: Ball,
    other: Ball,
    dim: Axis = -1,
    eps: float = 1e-8,
    *,
    clamps_product: bool = False,
    float32_attributes: bool = False,
) -> Ball:
    """Each norm is at least `eps`, or with `clamps_product` their product is."""
    shape = broadcast(x.shape, alike(x, other).shape)
    require(shape, "the operands need an axis")
    a, b = (operand.move(lambda array: np.broadcast_to(array, shape)).jittered() for operand in (x, other))
    axis = axis_of(a, dim)
    floor = epsilon(x, eps, float32_attributes)
    if clamps_product:
        squares = (a * a).sum((axis,)) * (b * b).sum((axis,))
        result = (a * b).sum((axis,)) / at_least(squares, floor * floor).sqrt()
        # An infinite vector has no direction.
        return without(result.undecided(np.isinf(squares.value)), axis)
    # The clamp only guards the division, and backward may pass over it.
    a, b = (
        unit.gradient_undecided(clamped)
        for unit, clamped in (_unit(v, 2, axis, floor, False) for v in (a, b))
    )
    return without((a * b).sum((axis,)), axis)


def pairwise_distance(
    x: Ball,
    other: Ball,
    p: float = 2.0,
    eps: float = 1e-6,
    keepdim: bool = False,
    *,
    float32_attributes: bool = False,
) -> Ball:
    """The norm of `x - other + eps` along the last axis."""
    shape = broadcast(x.shape, alike(x, other).shape)
    require(shape and math.isfinite(eps), "the operands need an axis, and eps must be finite")
    gaps = loosely(x) - loosely(other)
    if eps:
        # A kernel may add eps to either operand first.
        either = bounds.jitter(x.value, x.dtype) + bounds.jitter(other.value, x.dtype)
        gaps = gaps.widened(either) + attribute(x, eps, float32_attributes)
    norm = p_norm(gaps, p, len(shape) - 1, float32_attributes)
    return norm if keepdim else without(norm, len(shape) - 1)


def vectors(axis: int, p: float, shape: Shape) -> Shape:
    """`shape`, with elements along `axis` if the norm of order `p` needs some."""
    sizes = list(shape)
    sizes[axis] = sizes[axis] or int(not 0 <= p < math.inf)
    return tuple(sizes)


def _pair(draw: st.DrawFn, dtype: str, shape: Shape) -> Arguments:
    pair = [shape, draw_broadcastable(draw, shape) if draw(one_in(2)) else shape]
    first, second = pair[::-1] if draw(one_in(3)) else pair
    return {"x": tempered(draw, dtype, first), "other": tempered(draw, dtype, second)}


@composed
def _normalizations(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, p = draw(shapes(min_rank=1, max_rank=6)), draw(ORDERS)
    dim, eps = draw(axes(len(shape))), draw(weighted({1e-12: 4, 1e-6: 1, 1e-3: 1, 2.0: 1}))
    return {"x": tempered(draw, dtype, vectors(dim, p, shape)), "p": p, "dim": dim, "eps": eps}


@composed
def _similarities(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_rank=6))
    eps = draw(weighted({1e-8: 10, 1e-6: 2, 1e-2: 2, 2.0: 1}))
    return _pair(draw, dtype, shape) | {"dim": draw(axes(len(shape))), "eps": eps}


@composed
def _distances(draw: st.DrawFn, dtype: str) -> Arguments:
    p = draw(weighted(_ORDERS | {0.0: 1, -math.inf: 1, -1.0: 1}))
    shape = vectors(-1, p, draw(shapes(min_rank=1, max_rank=4 if draw(one_in(4)) else 2)))
    eps = draw(weighted({1e-6: 3, 0.0: 2, 0.5: 1}))
    return _pair(draw, dtype, shape) | {"p": p, "eps": eps, "keepdim": draw(one_in(3))}


OPS = (
    Op("normalize", "normalisation", _normalizations, normalize, FLOATS),
    Op("cosine_similarity", "distance", _similarities, cosine_similarity, FLOATS, broadcasts=True),
    Op("pairwise_distance", "distance", _distances, pairwise_distance, FLOATS, broadcasts=True),
)
