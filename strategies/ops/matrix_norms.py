"""One number for each matrix: its norm, its condition number, its rank and its log-determinant."""

import math
from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS
from fuzzops.core.op import Axis, Op, Recipe, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._arguments import axis_tuples
from .._choices import composed, one_in, pick, weighted
from .._tensors import operand
from . import matrices as recipes
from .conditioning import conditioned, in_range, is_hermitian, real_dtype, require_matrices
from .distance import p_norm
from .factorisation import slogdet
from .matrices import ANY_RANK, DTYPES, REGULAR, any_matrices, matrices, stack_shape
from .operands import Arguments, axis_of
from .solving import inv
from .spectral import svdvals

Order = Literal["fro", "nuc"] | float

_ORDERS: tuple[Order, ...] = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


def _real_sizes(x: Ball) -> Ball:
    """A real ball with the same norms."""
    if not x.is_complex:
        return x.jittered()
    sizes, dtype = np.abs(x.value), real_dtype(x)
    error = np.where(np.isfinite(x.value), x.radius + bounds.close(sizes, dtype), np.inf)
    phases = Ball(x.value, x.dtype, x.error) / Ball(sizes, x.dtype, error)
    return Ball(sizes, dtype, error).derived((x, lambda g: phases * Ball(g.value, x.dtype, g.error)))


def _norms(x: Ball, order: Order) -> Ball:
    """Over the last two axes, which are dropped."""
    batch, last = x.shape[:-2], x.ndim - 1
    if order == "fro":
        result = p_norm(_real_sizes(x).reshape((*batch, x.count((-2, -1)))), 2, last - 1, False)
    elif order == "nuc":
        result = svdvals(x).sum((last - 1,))
    elif abs(order) == 2:
        result = svdvals(x).move(lambda a: a[..., 0 if order == 2 else -1])
    else:
        summed, compared = (last - 1, last) if abs(order) == 1 else (last, last - 1)
        sums = p_norm(_real_sizes(x), 1, summed, False)
        result = p_norm(sums, math.copysign(math.inf, order), compared, False)
        # Sums that may overflow cannot be told apart.
        result = result.gradient_undecided(~np.isfinite(result.value + result.radius))
    return result.reshape(batch)


def matrix_norm(
    x: Ball, ord: Order = "fro", dim: tuple[Axis, Axis] = (-2, -1), keepdim: bool = False
) -> Ball:
    require_matrices(x, square=False)
    require(ord in _ORDERS, "there is no such norm", "range")
    axes = tuple(axis_of(x, axis) for axis in dim)
    require(axes[0] != axes[1], "the axes must differ", "axis")
    require(x.count(axes) or isinstance(ord, str), "nothing has no largest or smallest")
    result = _norms(x.move(lambda a: np.moveaxis(a, axes, (-2, -1))), ord)
    return result.reshape([1 if a in axes else n for a, n in enumerate(x.shape)]) if keepdim else result


def cond(x: Ball, p: Order = 2) -> Ball:
    require(p in _ORDERS, "there is no such norm", "range")
    require_matrices(x, square=p not in (2, -2))
    require(x.count((-2, -1)), "an empty matrix has no condition")
    conditioned(in_range(x), linalg.iterative(max(x.shape[-2:]), x.dtype))
    if p in (2, -2):
        return _norms(x, p) / _norms(x, -2 if p == 2 else 2)
    if p == "nuc":
        singular = svdvals(x)
        return _norms(x, p) * (singular.constant(1) / singular).sum((x.ndim - 2,)).reshape(x.shape[:-2])
    return _norms(x, p) * _norms(inv(x), p)


def matrix_rank(
    x: Ball, atol: float | None = None, rtol: float | None = None, hermitian: bool = False
) -> Ball:
    """Singular values count above both `atol` and `rtol` times the largest. Near that either is right."""
    require_matrices(x, square=False)
    require(all(0 <= (tol or 0) < 2**24 for tol in (atol, rtol)), "a tolerance is negative or huge")
    require(not hermitian or is_hermitian(x.value), "the matrix must be Hermitian")
    singular = svdvals(x)
    if rtol is None:
        rtol = 0 if atol else max(x.shape[-2:]) * FORMATS[x.dtype].eps
    largest = singular.value.max(-1, keepdims=True, initial=0)
    cutoff = np.maximum(atol or 0, rtol * largest)
    in_doubt = (np.abs(singular.value - cutoff) < singular.radius * (1 + rtol)) & (largest > 0)
    return Ball((singular.value > cutoff).sum(-1), "int64", in_doubt.sum(-1) * 1.0)


def logdet(x: Ball) -> Ball:
    """NaN for a real matrix whose determinant is negative."""
    size, sign = slogdet(x)
    if x.is_complex:
        # On the negative axis the angle may be either end of its range.
        on_the_cut = (sign.value.real < 0) & (np.abs(sign.value.imag) <= sign.radius)
        angle = Ball(1j * np.angle(sign.value), x.dtype, 2 * sign.radius).undecided(on_the_cut)
        result = Ball(size.value + 0j, x.dtype, size.error) + angle
    else:
        result = Ball(np.where(sign.value < 0, np.nan, size.value), x.dtype, size.radius + sign.radius)
    return result.derived((size, lambda g: g.undecided(np.isnan(result.value))))


def _shape(draw: st.DrawFn, square: bool, may_be_empty: bool) -> Shape:
    shape = stack_shape(draw, square)
    return shape if may_be_empty else (*shape[:-2], max(shape[-2], 1), max(shape[-1], 1))


def _measured(draw: st.DrawFn, dtype: str, shape: Shape, kinds: dict[str, int]) -> Recipe:
    if draw(one_in(2)):
        return operand(draw, dtype, shape)
    return matrices(draw, dtype, shape, kinds=kinds, smooth=tuple(kinds))


@composed
def _normed(draw: st.DrawFn, dtype: str) -> Arguments:
    order = pick(draw, _ORDERS)
    shape = _shape(draw, False, isinstance(order, str))
    dim = draw(axis_tuples(len(shape), min_size=2))[:2] if draw(one_in(2)) else (-2, -1)
    x = _measured(draw, dtype, np.moveaxis(np.empty(shape, bool), (-2, -1), dim).shape, ANY_RANK)
    return {"x": x, "ord": order, "dim": dim, "keepdim": draw(one_in(3))}


@composed
def _conditioned(draw: st.DrawFn, dtype: str) -> Arguments:
    p = pick(draw, (2, *_ORDERS))
    return {"x": _measured(draw, dtype, _shape(draw, p not in (2, -2), False), REGULAR), "p": p}


@composed
def _ranked(draw: st.DrawFn, dtype: str) -> Arguments:
    hermitian = draw(one_in(3))
    shape, kinds = stack_shape(draw, hermitian), REGULAR | {"low rank": 12}
    build = partial(matrices, build=recipes.hermitian) if hermitian else any_matrices
    return {
        "x": build(draw, dtype, shape, kinds=kinds, smooth=()),
        "atol": draw(weighted({None: 5, 0.0: 1, 1e-2: 2, 1.0: 2})),
        "rtol": draw(weighted({None: 5, 0.0: 1, 1e-3: 3, 0.55: 2})),
        "hermitian": hermitian,
    }


@composed
def _determinants(draw: st.DrawFn, dtype: str) -> Arguments:
    build = partial(recipes.hermitian, definite=True) if draw(one_in(2)) else recipes.general
    return {"x": any_matrices(draw, dtype, stack_shape(draw), build)}


OPS = (
    Op("matrix_norm", "linalg", _normed, matrix_norm, DTYPES),
    Op("cond", "linalg", _conditioned, cond, DTYPES),
    Op("matrix_rank", "linalg", _ranked, matrix_rank, DTYPES),
    Op("logdet", "linalg", _determinants, logdet, DTYPES),
)
