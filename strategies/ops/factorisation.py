"""Factorisations by elimination and reflection, and the determinants that follow from them."""

from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers, Op, Undefined, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, one_in, weighted
from .conditioning import (
    among_hermitian,
    conditioned,
    extremes,
    in_range,
    is_hermitian,
    normwise,
    real_dtype,
    require_matrices,
    rotation,
)
from .linear import adjoint
from .matrices import (
    ANY_RANK,
    DTYPES,
    REGULAR,
    hermitian,
    independent_columns,
    matrices,
    stack_shape,
    transposed,
)
from .operands import Arguments


def _examined(x: Ball) -> tuple[Array, Array, Array, Array]:
    """Values, singular values, the relative error of the inverse, and the inverse where there is one."""
    require_matrices(x)
    singular = np.linalg.svd(values := in_range(x), compute_uv=False)
    largest, smallest = extremes(singular)
    relative = linalg.direct(x.shape[-1], x.dtype) * largest / smallest
    regular = relative < linalg.FIRST_ORDER_LIMIT
    inverse = np.linalg.inv(np.where(regular, values, np.eye(x.shape[-1])))
    return values, singular, np.where(regular, relative, np.inf), np.where(regular, inverse, np.nan)


def det(x: Ball) -> Ball:
    values, singular, relative, inverse = _examined(x)
    value = np.linalg.det(values)
    error = linalg.of_determinant(singular, linalg.direct(x.shape[-1], x.dtype), x.dtype)
    stored = Ball(value, x.dtype, error).reshape((*x.shape[:-2], 1, 1))
    # The gradient needs the inverse, which a nearly singular matrix does not determine.
    slopes = Ball(transposed(inverse), x.dtype, relative / extremes(singular)[1])
    return Ball(value, x.dtype, error).derived(
        (x, lambda g: (g.reshape(stored.shape) * stored.conj() * slopes).undecided(np.isinf(relative)))
    )


def slogdet(x: Ball) -> tuple[Ball, Ball]:
    """The logarithm comes first, as it has the gradient, and the sign second."""
    values, singular, relative, inverse = _examined(x)
    sign, logarithm = np.linalg.slogdet(values)
    share, (largest, smallest) = linalg.direct(x.shape[-1], x.dtype), extremes(singular)
    moved = np.where(np.isfinite(relative[..., 0, 0]), share * (largest[..., 0] / singular).sum(-1), np.inf)
    error = moved + share * bounds.finite_magnitude(np.log(singular)).sum(-1)
    # A row or a column of zeros gives a pivot that is exactly zero.
    vanishes = ~(values.any(-1) & values.any(-2)).all(-1)
    formula = normwise(x.dtype, lambda g: g * transposed(inverse), 1 / smallest, relative)
    result = Ball(logarithm, real_dtype(x), np.where(vanishes, 0, error))
    turned = moved if x.is_complex else np.where(moved < 1, 0, np.inf)
    return (
        result.derived((x, lambda g: formula(g.reshape((*g.shape, 1, 1))))),
        Ball(sign, x.dtype, np.where(vanishes, 0, turned)),
    )


def _mirrored(values: Array) -> Array:
    """The Hermitian matrices with this lower triangle."""
    lower = np.tril(values, -1)
    return np.asarray(lower + transposed(lower) + values.real * np.eye(values.shape[-1]))


def cholesky(x: Ball, upper: bool = False) -> Ball:
    require_matrices(x)
    require(is_hermitian(x.value), "the matrix must be Hermitian")
    share = linalg.direct(x.shape[-1], x.dtype)
    relative, gain = conditioned(values := in_range(x), share)
    try:
        lower = np.linalg.cholesky(values)
    except np.linalg.LinAlgError:
        raise Undefined("a matrix is not positive definite") from None
    size = np.sqrt(relative / share / gain)

    def formula(g: Array) -> Array:
        inverse = np.linalg.inv(lower)
        return np.asarray(transposed(inverse) @ _mirrored(transposed(lower) @ np.tril(g)) @ inverse / 2)

    result = Ball(lower, x.dtype, relative * size * np.tri(x.shape[-1]))
    result = result.derived((among_hermitian(x), normwise(x.dtype, formula, size * gain, relative)))
    return adjoint(result) if upper else result


def qr(
    x: Ball, mode: Literal["reduced", "complete", "r"] = "reduced", *, answers: Answers = None
) -> Ball | tuple[Ball, Ball]:
    """The signs on the diagonal of R are free, and so are the columns that complete Q."""
    require_matrices(x, square=False)
    (rows, columns), count = x.shape[-2:], min(x.shape[-2:])
    require_size((*x.shape[:-1], rows if mode == "complete" else count))
    values = in_range(x)
    relative, gain = conditioned(values[..., :count], share := linalg.direct(max(rows, columns), x.dtype))
    q, r = np.linalg.qr(values, "complete" if mode == "complete" else "reduced")
    if answers:
        flipped = answers[-1].diagonal(0, -2, -1).real * r.diagonal(0, -2, -1).real < 0
        signs = np.where(flipped, -1, 1)
        q[..., :count] *= signs[..., None, :]
        r[..., :count, :] *= signs[..., None]
        if (rest := q[..., count:]).size:
            rest[...] = rest @ rotation(rest, answers[0][..., count:], np.zeros(rows - count))
    relative = np.maximum(relative, share)
    lengths = np.linalg.norm(values, axis=-2, keepdims=True)
    triangle = Ball(
        r, x.dtype, np.triu(np.broadcast_to(relative * lengths + bounds.underflow(x.dtype), r.shape))
    )
    if mode == "r":
        return triangle

    def formula(g: Array) -> Array:
        leading = (g - q @ _mirrored(transposed(g) @ q)) @ transposed(np.linalg.inv(r[..., :count]))
        return np.concatenate([leading, np.zeros((*x.shape[:-1], columns - count))], -1)

    basis = Ball(q, x.dtype, relative)
    if q.shape[-1] == count:
        basis = basis.derived((x, normwise(x.dtype, formula, gain, relative)))
    return basis, triangle


@composed
def _determinants(draw: st.DrawFn, kinds: dict[str, int], dtype: str) -> Arguments:
    return {"x": matrices(draw, dtype, stack_shape(draw), kinds=kinds, smooth=tuple(REGULAR))}


@composed
def _choleskys(draw: st.DrawFn, dtype: str) -> Arguments:
    x = matrices(draw, dtype, stack_shape(draw), partial(hermitian, definite=True))
    return {"x": x, "upper": draw(one_in(2))}


@composed
def _qrs(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, mode = stack_shape(draw, square=False), draw(weighted({"reduced": 3, "complete": 2, "r": 1}))
    smooth = mode == "reduced" or (mode == "complete" and shape[-2] <= shape[-1])
    return {
        "x": matrices(draw, dtype, shape, independent_columns, smooth=tuple(REGULAR) * smooth),
        "mode": mode,
    }


OPS = (
    Op("det", "linalg", partial(_determinants, ANY_RANK), det, DTYPES),
    Op("slogdet", "linalg", partial(_determinants, REGULAR), slogdet, DTYPES),
    Op("cholesky", "linalg", _choleskys, cholesky, DTYPES),
    Op("qr", "linalg", _qrs, qr, DTYPES),
)
