"""Householder reflections `I - tau v v^H`, as LAPACK packs them: each `v` lies below a diagonal of ones."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import COMPLEX, Array, convert
from fuzzops.core.op import Answers, Op, Undefined, require
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import between, composed, one_in, pick
from .._layouts import Layout, draw_layout
from .._tensors import laid_out
from .conditioning import conditioned, double, in_range, norm, require_matrices
from .linear import adjoint
from .matrices import (
    DTYPES,
    any_matrices,
    general,
    independent_columns,
    matrices,
    outside,
    right_side,
    side,
    stack_shape,
    transposed,
)
from .operands import Arguments, alike


def _reflected(vectors: Ball, tau: Ball, other: Ball) -> Ball:
    """`H_1 ... H_k @ other`, where `vectors` has a column for each reflection."""
    columns, scales, count = in_range(vectors), double(tau.value)[..., None, :], tau.shape[-1]
    lengths = norm(columns, (-2,))
    # Along its vector a reflection stretches by this, and by 1 if it is a true one.
    stretches = np.abs(1 - scales * lengths**2)
    gain = np.maximum(stretches, 1).prod(-1, keepdims=True)
    if not (gain < 1 / linalg.FIRST_ORDER_LIMIT).all():
        raise Undefined("the reflections are far from unitary")
    share, floor = linalg.direct(vectors.shape[-2] + count, other.dtype), bounds.underflow(other.dtype)
    steps = [(columns[..., place, None], scales[..., place, None]) for place in range(count)]
    products = [in_range(other)]
    for v, scale in steps[::-1]:
        products.append(products[-1] - scale * v * (transposed(v) @ products[-1]))

    @cache
    def gradients(upstream: Ball) -> tuple[Ball, Ball, Ball]:
        g, of_vectors, of_tau = double(upstream.value), np.zeros_like(columns), np.zeros_like(scales)
        # A backward may undo one reflection after another.
        relative = linalg.GRADIENT_FACTOR * share * gain**2 / np.minimum(stretches, 1).prod(-1, keepdims=True)
        error = relative * norm(g)
        for place, (v, scale) in enumerate(steps):
            rest, seen = products[-2 - place], transposed(v) @ g
            along = g @ (transposed(rest) @ v)
            of_tau[..., place, None] = -transposed(v) @ along
            of_vectors[..., place, None] = -scale.conj() * along - scale * rest @ transposed(seen)
            g = g - scale.conj() * v * seen
        both = error * norm(products[0]) * lengths
        return (
            Ball(of_vectors, other.dtype, both * np.maximum(np.abs(scales), 1) + floor),
            Ball(of_tau, other.dtype, both * lengths + floor).reshape(tau.shape),
            Ball(g, other.dtype, error + floor),
        )

    error = share * gain * norm(products[0], (-2,)) + (count + 1) * vectors.shape[-2] * floor
    return Ball(products[-1], other.dtype, error).derived(
        (vectors, lambda g: gradients(g)[0]),
        (tau, lambda g: gradients(g)[1]),
        (other, lambda g: gradients(g)[2]),
    )


def _unpacked(x: Ball, tau: Ball) -> Ball:
    require_matrices(x, square=False)
    require(alike(x, tau).ndim == x.ndim - 1, "tau must have one axis less than x", "rank")
    require(tau.shape[:-1] == x.shape[:-2], "the batches differ", "shape")
    rows, count = x.shape[-2], tau.shape[-1]
    require(count <= min(x.shape[-2:]), "there are more scales than vectors", "shape")
    ones = Ball(np.eye(rows, count), x.dtype)
    return x.move(lambda a: a[..., :count]).select(np.tri(rows, count, -1, dtype=bool), ones)


def householder_product(x: Ball, tau: Ball) -> Ball:
    """The leading columns of the product, as many as `x` has."""
    vectors = _unpacked(x, tau)
    require(x.shape[-2] >= x.shape[-1], "the matrix must not be wide", "shape")
    identity = np.broadcast_to(np.eye(*x.shape[-2:], dtype=x.value.dtype), x.shape)
    return _reflected(vectors, tau, Ball(identity, x.dtype))


def ormqr(x: Ball, tau: Ball, other: Ball, left: bool = True, transpose: bool = False) -> Ball:
    """Multiplies `other` by the product of the reflections, or by its conjugate transpose."""
    vectors = _unpacked(x, tau)
    require(alike(x, other).ndim == x.ndim, "x and other must have one rank", "rank")
    require(other.shape[:-2] == x.shape[:-2], "the batches differ", "shape")
    require(other.shape[-2 if left else -1] == x.shape[-2], "other does not fit", "shape")
    require(tau.shape[-1] == min(x.shape[-2:]), "each vector must have a scale")
    if transpose == left:
        vectors, tau = (part.move(lambda a: a[..., ::-1]) for part in (vectors, tau.conj()))
    return _reflected(vectors, tau, other) if left else adjoint(_reflected(vectors, tau, adjoint(other)))


def geqrf(x: Ball, *, answers: Answers = None) -> tuple[Ball, Ball]:
    """R with the vectors below it, and tau. A reflection takes its column to the far side of the axis.

    Rounding may decide which side that is, and whether there is anything to reflect.
    """
    require_matrices(x, square=False)
    packed, (rows, columns), count = in_range(x).copy(), x.shape[-2:], min(x.shape[-2:])
    relative, _ = conditioned(packed[..., :count], share := linalg.direct(max(rows, columns), x.dtype))
    relative, lengths = 2 * np.maximum(relative, share), norm(packed, (-2,))
    tau = np.zeros((*x.shape[:-2], 1, count), packed.dtype)
    for step in range(count):
        here, below = slice(step, step + 1), slice(step + 1, None)
        head, tail = packed[..., here, here].copy(), packed[..., below, here]
        length, to_remove = norm(packed[..., step:, here]), norm(tail) + np.abs(head.imag)
        sign, is_skipped = -np.copysign(1, head.real), to_remove == 0
        if answers:
            theirs = np.copysign(1, answers[0][..., here, here].real)
            sign = np.where(np.abs(head.real) <= relative * length, theirs, sign)
            is_skipped = (to_remove <= relative * length) & (answers[1][..., None, here] == 0)
        diagonal = np.where(is_skipped, head.real, sign * length)
        scale = tau[..., here] = np.where(is_skipped, 0, 1 - head / diagonal)
        v = np.concatenate([np.ones_like(head), np.where(is_skipped, 0, tail / (head - diagonal))], -2)
        packed[..., step:, below] -= scale.conj() * v * (transposed(v) @ packed[..., step:, below])
        packed[..., step:, here], packed[..., here, here] = v, diagonal
    error = relative * np.where(np.tri(rows, columns, -1), 1, lengths) + bounds.underflow(x.dtype)
    return Ball(packed, x.dtype, error), Ball(tau[..., 0, :], x.dtype, relative[..., 0])


def _vectors(tail: float, rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """Below the diagonal each column has the length `tail`."""
    below = np.tril(general(rng, shape, dtype, "dense"), -1)
    return np.asarray(
        np.triu(general(rng, shape, dtype, kind)) + tail * below / (norm(below, (-2,)) + 1e-300)
    )


@dataclass(frozen=True)
class _Scales:
    """The recipe for the tau of vectors with these squared lengths. Most make a reflection unitary."""

    dtype: str
    shape: Shape
    layout: Layout
    squares: tuple[float, ...]

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        turns = np.exp(2j * np.pi * rng.random(self.shape)) if self.dtype in COMPLEX else -np.ones(self.shape)
        if rng.random() < 0.3:
            turns = np.where(rng.random(self.shape) < 0.3, 1, turns)
        if rng.random() < 0.2:
            turns = turns * rng.uniform(0.3, 1.5, self.shape) ** (1 / max(self.shape[-1], 1))
        return laid_out(self.dtype, convert((1 - turns) / self.squares, self.dtype), self.layout, True)


def _reflections(draw: st.DrawFn, dtype: str, shape: Shape, count: int) -> Arguments:
    tail, (rows, columns) = pick(draw, (1.0, 0.8, 0.5, 0.1)), shape[-2:]
    unread = ~outside(max(rows, columns), True)[:rows, :columns] | (np.arange(columns) >= count)
    x = matrices(draw, dtype, shape, partial(_vectors, tail), ignored=unread, scaled=False)
    squares = tuple(1 + tail**2 if place < rows - 1 else 1 for place in range(count))
    scales = (*shape[:-2], count)
    return {"x": x, "tau": _Scales(dtype, scales, draw_layout(draw, scales, False), squares)}


@composed
def _products(draw: st.DrawFn, dtype: str) -> Arguments:
    *batch, rows, columns = stack_shape(draw, square=False)
    rows, columns = max(rows, columns), min(rows, columns)
    count = draw(between(0, columns)) if draw(one_in(3)) else columns
    return _reflections(draw, dtype, (*batch, rows, columns), count)


@composed
def _applications(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, left, count = stack_shape(draw, square=False), not draw(one_in(2)), side(draw)
    other = right_side(draw, dtype, shape[:-2] + ((shape[-2], count) if left else (count, shape[-2])))
    flags = {"left": left, "transpose": draw(one_in(2))}
    return _reflections(draw, dtype, shape, min(shape[-2:])) | {"other": other, **flags}


@composed
def _factorised(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": any_matrices(draw, dtype, stack_shape(draw, square=False), independent_columns, smooth=())}


OPS = (
    Op("householder_product", "linalg", _products, householder_product, DTYPES),
    Op("ormqr", "linalg", _applications, ormqr, DTYPES),
    Op("geqrf", "linalg", _factorised, geqrf, DTYPES),
)
