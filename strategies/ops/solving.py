"""Inverses, linear systems and powers of square matrices."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op, Undefined, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import linalg

from .._choices import composed, one_in, pick
from .._shapes import draw_broadcastable
from .conditioning import conditioned, double, in_range, norm, normwise, require_matrices
from .linear import adjoint
from .matrices import DTYPES, matrices, outside, right_side, side, stack_shape, transposed, triangular
from .operands import Arguments, alike

_HIGHEST_POWER = 32


def inv(x: Ball) -> Ball:
    require_matrices(x)
    relative, gain = conditioned(values := in_range(x), linalg.direct(x.shape[-1], x.dtype))
    inverse = np.linalg.inv(values)
    pullback = normwise(x.dtype, lambda g: -transposed(inverse) @ g @ transposed(inverse), gain**2, relative)
    return Ball(inverse, x.dtype, relative * gain).derived((x, pullback))


def solved(x: Ball, other: Ball) -> Ball:
    """Each column of the solution has a bound of its own."""
    relative, gain = conditioned(values := in_range(x), linalg.direct(x.shape[-1], x.dtype))

    def solution(matrix: Array, sides: Ball) -> Ball:
        value = np.linalg.solve(matrix, double(sides.value))
        passed_on = 0 if sides.error is None else norm(sides.radius, (-2,))
        floor = x.shape[-1] * bounds.underflow(x.dtype)
        return Ball(value, x.dtype, relative * norm(value, (-2,)) + gain * (passed_on + floor) + floor)

    stored = solution(values, other)
    return Ball(stored.value, x.dtype, stored.error).derived(
        (x, lambda g: x.gathered(-solution(transposed(values), g) @ adjoint(stored))),
        (other, lambda g: other.gathered(solution(transposed(values), g))),
    )


def require_system(x: Ball, other: Ball, left: bool = True) -> None:
    require_matrices(x)
    require(alike(x, other).ndim >= 2, "the right-hand side must be a matrix", "rank")
    require(other.shape[-2 if left else -1] == x.shape[-1], "the right-hand side does not fit", "shape")
    require_size(broadcast(x.shape[:-2], other.shape[:-2]) + other.shape[-2:])
    in_range(other)


def _sided(x: Ball, other: Ball, left: bool) -> Ball:
    return solved(x, other) if left else adjoint(solved(adjoint(x), adjoint(other)))


def solve(x: Ball, other: Ball, left: bool = True) -> Ball:
    """`other` holds vectors if it has one axis, or the shape of `x` without the last."""
    require_matrices(x)
    if other.ndim == 1 or other.shape == x.shape[:-1]:
        require(left, "vectors are solved for only from the left")
        require_system(x, columns := other.reshape((*other.shape, 1)))
        return solved(x, columns).reshape(x.shape[:-1])
    require_system(x, other, left)
    return _sided(x, other, left)


def solve_triangular(
    x: Ball,
    other: Ball,
    upper: bool = True,
    left: bool = True,
    unitriangular: bool = False,
    transpose: bool = False,
) -> Ball:
    """Only the triangle of `x` that `upper` names is read, and then transposed."""
    require_system(x, other, left)
    size = x.shape[-1]
    triangle = x.select(~outside(size, upper, unitriangular), Ball(np.eye(size), x.dtype))
    return _sided(triangle.swapaxes(-1, -2) if transpose else triangle, other, left)


def cholesky_solve(x: Ball, factor: Ball, upper: bool = False) -> Ball:
    """`x` is the right-hand side."""
    require_system(factor, x)
    if factor.value.diagonal(0, -2, -1).imag.any():
        raise Undefined("the diagonal of a Cholesky factor is real")
    zeros = outside(factor.shape[-1], upper)

    def pullback(g: Ball) -> Ball:
        # A factor only moves among triangular matrices, so the rest of its gradient is free.
        free = Ball(0, x.dtype, linalg.any_finite(x.dtype))
        return g.select(~zeros, free).undecided(factor.value[..., zeros].any())

    triangle = Ball(np.where(zeros, 0, factor.value), x.dtype).derived((factor, pullback))
    lower = adjoint(triangle) if upper else triangle
    return solved(adjoint(lower), solved(lower, x))


def cholesky_inverse(x: Ball, upper: bool = False) -> Ball:
    require_matrices(x)
    identity = Ball(np.eye(x.shape[-1]), x.dtype)
    result = cholesky_solve(identity, x, upper)
    # An inverse that is formed whole has an error relative to all of it, and not to each column.
    return result.widened(np.max(result.radius, (-2, -1), keepdims=True, initial=0))


def matrix_power(x: Ball, n: int = 2) -> Ball:
    require_matrices(x)
    require(abs(n) <= _HIGHEST_POWER, "the power is too high")
    if n == 0:
        return Ball(np.broadcast_to(np.eye(x.shape[-1], dtype=x.value.dtype), x.shape), x.dtype)
    base, count = inv(x) if n < 0 else x, abs(n)
    if count == 1:
        return base.reshape(base.shape)
    values = in_range(base)
    size = np.linalg.svd(values, compute_uv=False).max(-1, initial=0)[..., None, None]
    low, high = linalg.safe_range(x.dtype)
    if ((size > 0) & ~((low**3 < size ** (count + 1)) & (size ** (count + 1) < high**3))).any():
        raise Undefined("the power may leave the range")
    passed_on = np.max(base.radius, (-2, -1), keepdims=True, initial=0) / size if n < 0 else 0
    relative = count * (linalg.direct(x.shape[-1], x.dtype) + passed_on)

    def formula(g: Array) -> Array:
        total, step, term = g, transposed(values), g
        for _ in range(count - 1):
            term = term @ step
            total = step @ total + term
        return total

    error = relative * size**count + bounds.underflow(x.dtype)
    pullback = normwise(x.dtype, formula, count * size ** (count - 1), relative)
    return Ball(np.linalg.matrix_power(values, count), x.dtype, error).derived((base, pullback))


@composed
def _inverses(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": matrices(draw, dtype, stack_shape(draw))}


def system_shapes(draw: st.DrawFn, left: bool = True) -> tuple[Shape, Shape]:
    shape, count = stack_shape(draw), side(draw)
    first, second = (draw_broadcastable(draw, shape[:-2]) for _ in range(2))
    return first + shape[-2:], second + ((shape[-1], count) if left else (count, shape[-1]))


@composed
def _systems(draw: st.DrawFn, dtype: str) -> Arguments:
    left = not draw(one_in(4))
    shape, sides = system_shapes(draw, left)
    if left and draw(one_in(4)):
        sides = shape[-1:] if draw(one_in(2)) else shape[:-1]
    elif sides == shape[:-1] and not left:
        sides = (1, *sides)
    return {"x": matrices(draw, dtype, shape), "other": right_side(draw, dtype, sides), "left": left}


@composed
def _triangular_systems(draw: st.DrawFn, dtype: str) -> Arguments:
    upper, left, unit = not draw(one_in(2)), not draw(one_in(4)), draw(one_in(3))
    shape, sides = system_shapes(draw, left)
    build = partial(triangular, upper=upper, diagonal="unit" if unit else "any")
    x = matrices(draw, dtype, shape, build, ignored=outside(shape[-1], upper, unit), scaled=not unit)
    flags = {"upper": upper, "left": left, "unitriangular": unit, "transpose": draw(one_in(3))}
    return {"x": x, "other": right_side(draw, dtype, sides), **flags}


@composed
def _factored_systems(draw: st.DrawFn, dtype: str) -> Arguments:
    (shape, sides), upper = system_shapes(draw), draw(one_in(2))
    factor = matrices(draw, dtype, shape, partial(triangular, upper=upper, diagonal="positive"), scaled=False)
    return {"x": right_side(draw, dtype, sides), "factor": factor, "upper": upper}


@composed
def _factors(draw: st.DrawFn, dtype: str) -> Arguments:
    build = partial(triangular, upper=(upper := draw(one_in(2))), diagonal="positive")
    return {"x": matrices(draw, dtype, stack_shape(draw), build, scaled=False), "upper": upper}


@composed
def _powers(draw: st.DrawFn, dtype: str) -> Arguments:
    n = pick(draw, (2, 3, 0, 1, -1, -2, -3, 4, 5, 6, 7, 8, 10, 13, -4, -5, -8))
    return {"x": matrices(draw, dtype, stack_shape(draw), scaled=abs(n) < 3), "n": n}


OPS = (
    Op("inv", "linalg", _inverses, inv, DTYPES),
    Op("solve", "linalg", _systems, solve, DTYPES),
    Op("solve_triangular", "linalg", _triangular_systems, solve_triangular, DTYPES),
    Op("cholesky_solve", "linalg", _factored_systems, cholesky_solve, DTYPES),
    Op("cholesky_inverse", "linalg", _factors, cholesky_inverse, DTYPES),
    Op("matrix_power", "linalg", _powers, matrix_power, DTYPES),
)
