"""Eigenvalues and singular values, their vectors, and the pseudo-inverse.

A vector is determined up to its phase, and vectors whose values lie too close to be told apart only
up to a rotation among themselves. In a dispute they are turned toward the target's.
"""

from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, Array
from fuzzops.core.op import Answers, Op, Undefined, broadcast, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, one_in, pick, weighted
from . import matrices as recipes
from .conditioning import (
    among_hermitian,
    extremes,
    in_range,
    is_hermitian,
    normwise,
    real_dtype,
    require_matrices,
    rotation,
)
from .matrices import ANY_RANK, DTYPES, REGULAR, matrices, outside, right_side, side, stack_shape, transposed
from .operands import Arguments, alike

Triangle = Literal["L", "U"]

_APART = ("dense",)


class _Spectrum:
    """Sorted values, in groups that a backward error cannot mix."""

    def __init__(self, values: Array, x: Ball) -> None:
        self.share = linalg.iterative(max(x.shape[-2:]), x.dtype)
        self.error: Array = self.share * np.abs(values).max(-1, keepdims=True, initial=0)
        steps = np.abs(np.diff(values, prepend=values[..., :1]))
        self.groups: Array = np.cumsum(steps > self.error / linalg.FIRST_ORDER_LIMIT, -1)
        together = self.groups[..., None] == self.groups[..., None, :]
        distances = np.where(together, np.inf, np.abs(values[..., None] - values[..., None, :]))
        self.gaps: Array = distances.min(-1, initial=np.inf)
        self.alone: Array = together.sum(-1) == 1

    def of_vectors(self, count: int) -> Array:
        """The error of the first `count` columns."""
        return np.asarray(self.share + self.error / self.gaps)[..., None, :count]

    def drift(self, count: int) -> Array:
        """The worst of these errors; infinite where a value is repeated, and so has no derivative."""
        errors = np.where(self.alone[..., None, :count], self.of_vectors(count), np.inf)
        return np.asarray(errors.max(-1, keepdims=True, initial=0))


def _values(x: Ball, values: Array, spectrum: _Spectrum, left: Array, right: Array) -> Ball:
    """The diagonal of `left^H @ x @ right`."""
    formula = normwise(x.dtype, lambda g: (left * g) @ transposed(right), 1, spectrum.drift(values.shape[-1]))
    result = Ball(values, real_dtype(x), spectrum.error + bounds.underflow(x.dtype))
    return result.derived((x, lambda g: formula(g.reshape((*g.shape[:-1], 1, g.shape[-1])))))


def eigh(x: Ball, uplo: Triangle = "L", *, answers: Answers = None) -> tuple[Ball, Ball]:
    """Only the triangle that `uplo` names is read."""
    require_matrices(x)
    require(not x.value.diagonal(0, -2, -1).imag.any(), "the diagonal must be real")
    read = np.where(outside(x.shape[-1], uplo == "U"), transposed(x.value), x.value)
    values, vectors = np.linalg.eigh(in_range(Ball(read, x.dtype)))
    spectrum = _Spectrum(values, x)
    if answers:
        vectors = vectors @ rotation(vectors, answers[1], spectrum.groups)
    return (
        _values(among_hermitian(x), values, spectrum, vectors, vectors),
        Ball(vectors, x.dtype, spectrum.of_vectors(x.shape[-1])),
    )


def eigvalsh(x: Ball, uplo: Triangle = "L") -> Ball:
    return eigh(x, uplo)[0]


def _decomposed(x: Ball, full: bool) -> tuple[Array, Array, Array, _Spectrum]:
    """U, S and V. The spectrum goes on with zeros, which stand for the null spaces."""
    require_matrices(x, square=False)
    longer = max(x.shape[-2:])
    require_size((*x.shape[:-2], longer, longer))
    left, values, right = np.linalg.svd(in_range(x), full)
    zeros = np.zeros((*x.shape[:-2], longer + 1 - values.shape[-1] if full else 1))
    return left, values, transposed(right), _Spectrum(np.concatenate([values, zeros], -1), x)


def svdvals(x: Ball) -> Ball:
    left, values, right, spectrum = _decomposed(x, False)
    return _values(x, values, spectrum, left, right)


def svd(x: Ball, full_matrices: bool = False, *, answers: Answers = None) -> tuple[Ball, Ball, Ball]:
    """U has a derivative only if it is real and has no more columns than there are singular values."""
    left, values, right, spectrum = _decomposed(x, full_matrices or answers is not None)
    count, groups = values.shape[-1], spectrum.groups
    if answers:
        first = rotation(left, answers[0], groups[..., : x.shape[-2]])
        second = rotation(right, transposed(answers[2]), groups[..., : x.shape[-1]])
        # The two vectors of a singular value turn together, unless it is zero.
        paired = (groups != groups[..., -1:])[..., None, :count]
        corner = (..., slice(count), slice(count))
        second[corner] = np.where(paired, first[corner], second[corner])
        left, right = left @ first, right @ second

    def formula(g: Array) -> Array:
        row, inside = values[..., None, :], transposed(left) @ g
        spread = np.where(np.eye(count), np.inf, row**2 - transposed(row) ** 2)
        turned = left @ ((inside - transposed(inside)) / spread * row)
        return np.asarray((turned + (g - left @ inside) / row) @ transposed(right[..., :count]))

    basis = Ball(left, x.dtype, spectrum.of_vectors(left.shape[-1]))
    if not x.is_complex and left.shape[-1] == count:
        gain = 1 / extremes(spectrum.gaps[..., :count])[1]
        basis = basis.derived((x, normwise(x.dtype, formula, gain, spectrum.drift(count))))
    cobasis = Ball(transposed(right), x.dtype, transposed(spectrum.of_vectors(right.shape[-1])))
    return basis, Ball(values, real_dtype(x), spectrum.error + bounds.underflow(x.dtype)), cobasis


def pinv(x: Ball, rtol: float | None = None, hermitian: bool = False) -> Ball:
    """Singular values up to `rtol` times the largest count as zero. Its default differs by framework."""
    require_matrices(x, square=hermitian)
    require(rtol is None or 0 <= rtol < 1, "rtol must be a share")
    require(not hermitian or is_hermitian(x.value), "the matrix must be Hermitian")
    left, values, right, spectrum = _decomposed(x, False)
    largest = values.max(-1, keepdims=True, initial=0)
    cutoff = (rtol or 0) * largest
    kept = values > cutoff
    smallest = np.where(kept, values, np.inf).min(-1, keepdims=True, initial=np.inf)
    gap = smallest - np.where(kept, 0, values).max(-1, keepdims=True, initial=0)
    if (np.abs(values - cutoff) < spectrum.error).any() or (
        spectrum.error > gap * linalg.FIRST_ORDER_LIMIT
    ).any():
        raise Undefined("the rank is in doubt")
    inverse = (right * np.where(kept, 1 / values, 0)[..., None, :]) @ transposed(left)
    relative, gain = (spectrum.error / gap)[..., None], 1 / smallest[..., None]

    def formula(g: Array) -> Array:
        back, turned = transposed(inverse), transposed(g)
        first, second = turned @ inverse @ back, back @ inverse @ turned
        outside_range = first - left @ (transposed(left) @ first)
        return np.asarray(outside_range + second - second @ right @ transposed(right) - back @ g @ back)

    # The projections in the backward formula are built from the stored inverse, at one more factor of
    # the condition number. Where the rank drops there is no derivative.
    drift = np.where(kept.all(-1)[..., None, None], relative * largest[..., None] * gain, np.inf)
    source = among_hermitian(x) if hermitian else x
    return Ball(inverse, x.dtype, relative * gain).derived(
        (source, normwise(x.dtype, formula, gain**2, drift))
    )


def lstsq(x: Ball, other: Ball) -> Ball:
    """The solution alone, for matrices of full rank; the shortest one if there are many."""
    require_matrices(x, square=False)
    require(alike(x, other).ndim == x.ndim, "the operands must have one rank")
    require(other.shape[-2] == x.shape[-2], "the right-hand side does not fit", "shape")
    require_size((*broadcast(x.shape[:-2], other.shape[:-2]), x.shape[-1], other.shape[-1]))
    require(x.shape[:-2] == other.shape[:-2], "the batches must be equal")
    in_range(other)
    return pinv(x) @ other


@composed
def _hermitians(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, uplo = stack_shape(draw), pick(draw, "LU")
    ignored = outside(shape[-1], uplo == "U")
    return {"x": matrices(draw, dtype, shape, recipes.hermitian, ANY_RANK, _APART, ignored), "uplo": uplo}


@composed
def _rectangles(draw: st.DrawFn, vectors: bool, dtype: str) -> Arguments:
    shape = stack_shape(draw, square=False)
    args: Arguments = {"full_matrices": True} if vectors and draw(one_in(2)) else {}
    free = vectors and (dtype in COMPLEX or (args and shape[-2] > shape[-1]))
    return args | {"x": matrices(draw, dtype, shape, kinds=ANY_RANK, smooth=() if free else _APART)}


@composed
def _pinvs(draw: st.DrawFn, dtype: str) -> Arguments:
    rtol, hermitian = draw(weighted({None: 4, 1e-3: 2, 0.0: 1, 0.55: 1})), draw(one_in(3))
    build = recipes.hermitian if hermitian else recipes.general
    smooth = () if rtol == 0.55 else tuple(REGULAR)
    x = matrices(draw, dtype, stack_shape(draw, hermitian), build, ANY_RANK if rtol else REGULAR, smooth)
    return {"x": x, "rtol": rtol, "hermitian": hermitian}


@composed
def _fits(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = stack_shape(draw, square=False)
    return {"x": matrices(draw, dtype, shape), "other": right_side(draw, dtype, (*shape[:-1], side(draw)))}


OPS = (
    Op("eigh", "linalg", _hermitians, eigh, DTYPES),
    Op("eigvalsh", "linalg", _hermitians, eigvalsh, DTYPES),
    Op("svd", "linalg", partial(_rectangles, True), svd, DTYPES),
    Op("svdvals", "linalg", partial(_rectangles, False), svdvals, DTYPES),
    Op("pinv", "linalg", _pinvs, pinv, DTYPES),
    Op("lstsq", "linalg", _fits, lstsq, DTYPES),
)
