"""Eigenvalues and eigenvectors of general matrices.

The values come in any order, and a vector is any of length 1 in its eigenspace. In a dispute both follow
the target's.
"""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers, Op, Undefined
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, pick
from .conditioning import conditioned, extremes, in_range, norm, normwise, require_matrices
from .matrices import (
    ANY_RANK,
    DTYPES,
    Builder,
    any_matrices,
    general,
    hermitian,
    stack_shape,
    transposed,
    triangular,
)
from .operands import Arguments

_COMPLEX_OF = {"float32": "complex64", "float64": "complex128"}
_BUILDERS: tuple[Builder, ...] = (
    general,
    general,
    general,
    hermitian,
    *(partial(triangular, upper=up) for up in (True, False)),
)


def _matched(values: Array, answer: Array) -> Array:
    """The order of `values` in which each is the nearest one left to the answer in its place."""
    order, taken = np.zeros(values.shape, int), np.zeros(values.shape, bool)
    for place in range(values.shape[-1]):
        distances = np.nan_to_num(np.abs(values - answer[..., place, None]))
        order[..., place] = np.where(taken, np.inf, distances).argmin(-1)
        np.put_along_axis(taken, order[..., place, None], True, -1)
    return order


def eig(x: Ball, *, answers: Answers = None) -> tuple[Ball, Ball]:
    """Only the values have a derivative, as the phase of a vector is free."""
    require_matrices(x)
    matrix, size, dtype = in_range(x), x.shape[-1], _COMPLEX_OF.get(x.dtype, x.dtype)
    try:
        values, vectors = (part.astype(np.complex128) for part in np.linalg.eig(matrix))
    except np.linalg.LinAlgError:
        raise Undefined("the iteration does not converge") from None
    if answers:
        order = _matched(values, answers[0])
        values = np.take_along_axis(values, order, -1)
        vectors = np.take_along_axis(vectors, order[..., None, :], -1)
    share = linalg.iterative(size, x.dtype)
    # Nearly dependent vectors mean a nearly defective matrix, whose values move by a root of the error.
    relative, _ = conditioned(vectors, share)
    duals, condition = np.linalg.inv(vectors), relative / share
    backward = share * linalg.of_balancing(matrix) * extremes(np.linalg.svd(matrix, compute_uv=False))[0]
    sensitivities = norm(duals, (-1,))
    error = backward * sensitivities.max(-2, keepdims=True, initial=0) + bounds.underflow(x.dtype)
    distances = np.abs(values[..., None] - values[..., None, :])
    together = distances <= error / linalg.FIRST_ORDER_LIMIT
    # A vector takes in each other one, by that one's sensitivity over the distance of their values.
    drift = relative + 2 * backward * np.where(together, 0, sensitivities / distances).sum(-2, keepdims=True)

    def formula(g: Array) -> Array:
        gradient = (transposed(duals) * g) @ transposed(vectors)
        return np.asarray(gradient if x.is_complex else gradient.real)

    worst = np.where(together.sum(-2, keepdims=True) > 1, np.inf, drift).max(-1, keepdims=True, initial=0)
    pullback = normwise(x.dtype, formula, condition, worst * condition)
    result = Ball(values, dtype, error[..., 0])
    result = result.derived((x, lambda g: pullback(g.reshape((*g.shape[:-1], 1, size)))))
    if answers is None or len(answers) == 1:
        return result, Ball(vectors, dtype, drift)
    inside = vectors @ (together * (duals @ np.where(np.abs(answers[1]) < 2, answers[1], 0)))
    lengths = norm(inside, (-2,))
    return result, Ball(np.where(lengths > 0, inside / lengths, vectors), dtype, drift)


def eigvals(x: Ball, *, answers: Answers = None) -> Ball:
    return eig(x, answers=answers)[0]


@composed
def _squares(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": any_matrices(draw, dtype, stack_shape(draw), pick(draw, _BUILDERS), kinds=ANY_RANK)}


OPS = (Op("eig", "linalg", _squares, eig, DTYPES), Op("eigvals", "linalg", _squares, eigvals, DTYPES))
