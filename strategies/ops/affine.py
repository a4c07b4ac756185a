"""Matrix products that are scaled, or added to something, in one kernel."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, fits
from fuzzops.core.op import Op, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import products

from .._choices import composed, one_in, pick
from .._shapes import draw_broadcastable, shapes
from .._tensors import operand
from .linear import DTYPES, adjoint, expanded, pairs, product_shape, sides
from .operands import Arguments, alike

_WHOLE_SCALES = (1, 0, 2, -1, 3)
_SCALES = (*_WHOLE_SCALES, 0.0, 0.5, 0.1, -2.5, 100.0, 1e-3)
_LARGEST_SCALE = 2**10


def _scaled_product(x: Ball, other: Ball, alpha: Ball) -> Ball:
    """A kernel may scale either operand, each term or the sum; and so again in its backward."""
    if not x.is_float:
        return (x @ other) * alpha
    if alpha.value == 1 and alpha.error is None:
        return x @ other
    scale, dtype = float(alpha.value.real), x.dtype
    left, right = (
        operand.widened(products.scaled_first(operand.value, scale, dtype)) for operand in (x, other)
    )
    product = (left @ right) * alpha
    error = product.radius + x.shape[-1] * bounds.underflow(dtype)
    # BLAS does not read the matrices when alpha is zero.
    undecided = bounds.terms_may_overflow(error, dtype) | (~np.isfinite(product.value) & (scale == 0))
    return Ball(product.value, dtype, np.where(undecided, np.inf, error)).derived(
        (x, lambda g: _scaled_product(g, adjoint(other), alpha)),
        (other, lambda g: _scaled_product(adjoint(x), g, alpha)),
    )


def _accumulated(start: Ball, x: Ball, other: Ball, alpha: Ball) -> Ball:
    """`start + alpha * x @ other`, where `start` may be carried through the whole sum."""
    if not x.is_float:
        return _scaled_product(x, other, alpha) + start
    dtype = x.dtype
    if bounds.all_whole(x.value, None) and not products.adds_exactly(start.value, start.error, dtype):
        x = x.widened(bounds.jitter(x.value, dtype))
    carried = bounds.carried_term(start.value, x.shape[-1], dtype)
    result = (_scaled_product(x, other, alpha) + start).widened(carried)
    # No order of the sum is promised, and some overflow.
    return result.undecided(bounds.terms_may_overflow(result.radius, dtype))


def _added_product(
    rank: int, x: Ball, left: Ball, right: Ball, scales: tuple[float, float], reads_x: bool, single: bool
) -> Ball:
    shape = product_shape(alike(x, left), right, (rank, rank))
    broadcast(x.shape, shape)
    require(np.broadcast_shapes(x.shape, shape) == shape, "x is larger than the product")
    require(
        all(not s or 1 / _LARGEST_SCALE <= abs(s) <= _LARGEST_SCALE for s in scales), "a scale is extreme"
    )
    beta, alpha = (alike(x, scale) for scale in scales)
    if single and FORMATS.get(x.dtype) == FORMATS["float64"]:
        beta, alpha = (
            Ball(s.value, x.dtype, bounds.representation(s.value.real, "float32")) for s in (beta, alpha)
        )
    start = expanded(x, shape)
    if scales[0] == 0:
        start = start.select(np.zeros(shape, bool), 0)
    elif scales[0] != 1:
        start = start * beta
    result = _accumulated(start, left, right, alpha)
    # Where the documented formula has beta * x, zero times NaN is NaN.
    return result.undecided(~np.isfinite(x.value) & (reads_x and scales[0] == 0))


def addmm(
    x: Ball,
    left: Ball,
    right: Ball,
    beta: float = 1,
    alpha: float = 1,
    *,
    may_read_x: bool = False,
    float32_scales: bool = False,
) -> Ball:
    """`beta * x + alpha * left @ right`. With beta 0 a NaN in `x` is ignored, unless `may_read_x`."""
    return _added_product(2, x, left, right, (beta, alpha), may_read_x, float32_scales)


def baddbmm(
    x: Ball,
    left: Ball,
    right: Ball,
    beta: float = 1,
    alpha: float = 1,
    *,
    may_read_x: bool = False,
    float32_scales: bool = False,
) -> Ball:
    return _added_product(3, x, left, right, (beta, alpha), may_read_x, float32_scales)


def addmv(x: Ball, left: Ball, right: Ball, beta: float = 1, alpha: float = 1) -> Ball:
    shape = product_shape(left, right, (2, 1))
    return addmm(x.reshape((*x.shape, 1)), left, right.reshape((right.size, 1)), beta, alpha).reshape(shape)


def addr(x: Ball, left: Ball, right: Ball, beta: float = 1, alpha: float = 1) -> Ball:
    """With the outer product of two vectors."""
    require(left.ndim == right.ndim == 1, "the factors must be vectors", "rank")
    return addmm(x, left.reshape((left.size, 1)), right.reshape((1, right.size)), beta, alpha)


def addbmm(x: Ball, left: Ball, right: Ball, beta: float = 1, alpha: float = 1) -> Ball:
    """With the sum of a batch's products, which is one product over all their inner axes."""
    _, rows, columns = product_shape(left, right, (3, 3))
    inner = right.count((0, 1))
    return addmm(x, left.swapaxes(0, 1).reshape((rows, inner)), right.reshape((inner, columns)), beta, alpha)


def linear(x: Ball, weight: Ball, bias: Ball | None = None) -> Ball:
    """`weight` has a row for each output feature."""
    require(x.ndim and alike(x, weight).ndim == 2, "x must have an axis, and the weight two")
    require(x.shape[-1] == weight.shape[1], "the numbers of input features differ", "shape")
    require_size(shape := (*x.shape[:-1], weight.shape[0]))
    rows, columns = x.reshape((math.prod(x.shape[:-1]), x.shape[-1])), weight.swapaxes(0, 1)
    if bias is None:
        return (rows @ columns).reshape(shape)
    broadcast(bias.shape, shape)
    require(bias.shape == shape[-1:], "the bias must have one element for each output feature")
    return _accumulated(alike(x, bias), rows, columns, x.constant(1)).reshape(shape)


def _addend(draw: st.DrawFn, dtype: str, product: Shape) -> Arguments:
    """`x` and the scales, for a product of this shape."""
    shape = draw_broadcastable(draw, product)
    pool = _SCALES if dtype in FORMATS else [scale for scale in _WHOLE_SCALES if fits(scale, dtype)]
    scales = {name: pick(draw, pool) for name in ("beta", "alpha") if draw(one_in(2))}
    return {"x": operand(draw, dtype, shape), **scales}


@composed
def _added_products(draw: st.DrawFn, ranks: tuple[int, int], dtype: str, sums: bool = False) -> Arguments:
    left, right = draw(pairs(ranks, dtype)).values()
    product = left.shape[:-1] + right.shape[ranks[0] - 1 :]
    return _addend(draw, dtype, product[1:] if sums else product) | {"left": left, "right": right}


@composed
def _added_outer_products(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, columns = shape = draw(shapes(min_rank=2, max_rank=2))
    left, right = operand(draw, dtype, (rows,)), operand(draw, dtype, (columns,))
    return _addend(draw, dtype, shape) | {"left": left, "right": right}


@composed
def _linears(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, inner, columns, room = sides(draw, dtype)
    batch = draw(shapes(max_rank=3, max_size=9, max_elements=room)) if draw(one_in(2)) else ()
    x = operand(draw, dtype, (inner,) if draw(one_in(8)) else (*batch, rows, inner))
    bias = None if draw(one_in(3)) else operand(draw, dtype, (columns,))
    return {"x": x, "weight": operand(draw, dtype, (columns, inner)), "bias": bias}


OPS = (
    Op("addmm", "linear", partial(_added_products, (2, 2)), addmm, DTYPES),
    Op("baddbmm", "linear", partial(_added_products, (3, 3)), baddbmm, DTYPES),
    Op("addmv", "linear", partial(_added_products, (2, 1)), addmv, DTYPES),
    Op("addbmm", "linear", partial(_added_products, (3, 3), sums=True), addbmm, DTYPES),
    Op("addr", "linear", _added_outer_products, addr, DTYPES),
    Op("linear", "linear", _linears, linear, DTYPES),
)
