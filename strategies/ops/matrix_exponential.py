"""The exponential of a matrix."""

import math
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op, Undefined
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, pick
from .conditioning import extremes, in_range, norm, normwise, require_matrices
from .matrices import ANY_RANK, DTYPES, Builder, any_matrices, general, hermitian, stack_shape, transposed
from .operands import Arguments

# At a norm of 1, the first term left out is below 1e-17.
_TERMS = 18
# Of two. Kernels choose the degree of their polynomial, and the number of squarings, by the norm.
_SCALE_EXPONENTS = (-14, 5)


def _series(values: Array, sizes: Array, direction: Array | None = None) -> Array:
    """The exponentials of matrices with the norms `sizes`, or their derivatives along `direction`."""
    squarings = np.ceil(np.log2(np.maximum(sizes, 1)))
    small, identity = values / 2**squarings, np.eye(values.shape[-1])
    total, slope = identity + 0 * values, 0 * values
    for term in range(_TERMS, 0, -1):
        if direction is not None:
            slope = (direction / 2**squarings @ total + small @ slope) / term
        total = identity + small @ total / term
    for step in range(int(squarings.max(initial=0))):
        if direction is not None:
            slope = np.where(step < squarings, total @ slope + slope @ total, slope)
        total = np.where(step < squarings, total @ total, total)
    return np.asarray(total if direction is None else slope)


def matrix_exp(x: Ball) -> Ball:
    require_matrices(x)
    values, side = in_range(x), x.shape[-1]
    sizes = extremes(np.linalg.svd(values, compute_uv=False))[0]
    # The logarithmic norm: its exponential bounds the result, and the result's derivative.
    rate = np.linalg.eigvalsh((values + transposed(values)) / 2)[..., -1:, None] if side else sizes
    relative, gain = linalg.of_exponential(sizes, rate, side, x.dtype), np.exp(rate)
    if not ((relative < linalg.FIRST_ORDER_LIMIT) & (gain < linalg.safe_range(x.dtype)[1] ** 3)).all():
        raise Undefined("the exponential may leave the range, or lose its digits")

    def pullback(g: Ball) -> Ball:
        # A backward may take the exponential of a block matrix that holds the gradient.
        share = linalg.of_exponential(sizes + norm(g.value), rate, 2 * side, x.dtype)
        gradient = normwise(x.dtype, partial(_series, transposed(values), sizes), gain, share)(g)
        return gradient.widened(side * bounds.underflow(x.dtype) * norm(g.value))

    error = relative * gain + side * bounds.underflow(x.dtype)
    return Ball(_series(values, sizes), x.dtype, error).derived((x, pullback))


def _of_any_norm(build: Builder, rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """Each matrix of a batch has its own."""
    scales = np.exp2(rng.uniform(*_SCALE_EXPONENTS, (*shape[:-2], 1, 1))) if rng.random() < 0.7 else 1
    return np.asarray(build(rng, shape, dtype, kind) * scales / (shape[-1] if kind == "whole" else 1))


def _rotating(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """Skew-Hermitian matrices, whose exponentials are unitary at any norm."""
    values = general(rng, shape, dtype, kind)
    return np.asarray((values - transposed(values)) / math.sqrt(2))


@composed
def _exponents(draw: st.DrawFn, dtype: str) -> Arguments:
    build = partial(_of_any_norm, pick(draw, (general, general, hermitian, _rotating)))
    return {"x": any_matrices(draw, dtype, stack_shape(draw), build, kinds=ANY_RANK, scaled=False)}


OPS = (Op("matrix_exp", "linalg", _exponents, matrix_exp, DTYPES),)
