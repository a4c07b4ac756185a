"""The three factors of `P @ L @ U`, and linear systems that are given by them."""

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers, Op, Selector, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in
from .._tensors import operand
from . import linear
from .formulas import detached
from .lu import factorised, lu_factor
from .matrices import DTYPES, matrices, right_side, stack_shape, triangular
from .operands import Arguments
from .pivots import pivots_of, require_pivots
from .solving import require_system, solve_triangular, system_shapes


def _swap(order: Array, step: int, rows: Array) -> None:
    moved = np.take_along_axis(order, rows[..., None], -1)
    np.put_along_axis(order, rows[..., None], order[..., step, None].copy(), -1)
    order[..., step, None] = moved


def lu_unpack(x: Ball, pivots: Selector) -> tuple[Ball, Ball, Ball]:
    """From the results of `lu_factor`."""
    require_pivots(x, pivots)
    rows, count = x.shape[-2], pivots.shape[-1]
    require(((pivots.value >= 1) & (pivots.value <= rows)).all(), "a pivot is out of range", "index")
    require_size((*x.shape[:-1], rows))
    order = np.broadcast_to(np.arange(rows), x.shape[:-1]).copy()
    for step in range(count):
        _swap(order, step, pivots.value[..., step] - 1)
    permutation = (np.arange(rows)[:, None] == order[..., None, :]).astype(x.value.dtype)
    ones = Ball(np.eye(rows, count), x.dtype)
    lower = x.move(lambda a: a[..., :count]).select(np.tri(rows, count, -1, dtype=bool), ones)
    return Ball(permutation, x.dtype), lower, x.move(lambda a: np.triu(a[..., :count, :]))


def _pivots_for(permutation: Array, count: int) -> Array:
    wanted = permutation.real.argmax(-2)
    order = np.broadcast_to(np.arange(wanted.shape[-1]), wanted.shape).copy()
    pivots = np.zeros((*wanted.shape[:-1], count), int)
    for step in range(count):
        pivots[..., step] = (order == wanted[..., step, None]).argmax(-1)
        _swap(order, step, pivots[..., step])
    return pivots + 1


def lu(x: Ball, *, answers: Answers = None) -> tuple[Ball, Ball, Ball]:
    packed = (x.value, _pivots_for(answers[0], min(x.shape[-2:]))) if answers and x.size else None
    return lu_unpack(*lu_factor(x, answers=packed))


def lu_solve(x: Ball, pivots: Selector, other: Ball, left: bool = True, adjoint: bool = False) -> Ball:
    """`x` and `pivots` are the results of `lu_factor`."""
    # A backward may pass the gradient through both factors, which mixes the errors of its elements.
    mixed = detached(x).derived(
        (x, lambda g: g.widened(np.max(g.radius, (-2, -1), keepdims=True, initial=0)))
    )
    permutation, lower, upper = lu_unpack(mixed, pivots)
    require_system(x, other, left)
    # From the right it is the adjoint system that is solved from the left.
    sides = other if left else linear.adjoint(other)
    if adjoint == left:
        halfway = solve_triangular(linear.adjoint(upper), sides, upper=False)
        solution = permutation @ solve_triangular(linear.adjoint(lower), halfway)
    else:
        solution = solve_triangular(
            upper, solve_triangular(lower, linear.adjoint(permutation) @ sides, False)
        )
    return solution if left else linear.adjoint(solution)


def _packed(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    lower = triangular(rng, shape, dtype, kind, upper=False, diagonal="unit")
    return np.asarray(np.tril(lower, -1) + triangular(rng, shape, dtype, kind, upper=True))


@composed
def _packings(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = stack_shape(draw, square=False)
    return {"x": operand(draw, dtype, shape), "pivots": pivots_of(draw, shape)}


@composed
def _systems(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, sides = system_shapes(draw, left := not draw(one_in(3)))
    factors = {"x": matrices(draw, dtype, shape, _packed, scaled=False), "pivots": pivots_of(draw, shape)}
    return factors | {"other": right_side(draw, dtype, sides), "left": left, "adjoint": draw(one_in(2))}


OPS = (
    Op("lu", "linalg", factorised, lu, DTYPES),
    Op("lu_unpack", "linalg", _packings, lu_unpack, DTYPES),
    Op("lu_solve", "linalg", _systems, lu_solve, DTYPES),
)
