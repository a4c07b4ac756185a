"""Steps of pointwise formulas in several operands, for which kernels have more than one right way."""

from collections.abc import Callable
from functools import reduce
from itertools import product as combinations

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball


def detached(x: Ball) -> Ball:
    return Ball(x.value, x.dtype, x.error)


def spread(*operands: Ball) -> list[Ball]:
    """Broadcast first: backward may then scale each term before it sums them, which overflows sooner."""
    shape = np.broadcast_shapes(*(operand.shape for operand in operands))
    return [
        operand
        if operand.shape == shape
        else Ball(np.broadcast_to(operand.value, shape), operand.dtype, operand.error).derived(
            (operand, operand.gathered)
        )
        for operand in operands
    ]


def guarded_if_empty(operands: list[Ball]) -> list[Ball]:
    """For an empty result, backward may scale an empty sum, and zero times an infinite factor is NaN."""
    if all(operand.size for operand in operands) or not operands[0].is_float:
        return operands
    unsafe = any(bounds.cube_is_unsafe(operand.value, operand.dtype).any() for operand in operands)
    return [operand.gradient_undecided(unsafe) for operand in operands]


def any_of(first: Ball, *others: Ball) -> Ball:
    """`first`, with room for other ways to compute the same thing."""
    errors = [operand.error for operand in (first, *others) if operand.error is not None]
    error = reduce(np.maximum, errors) if errors else None
    return Ball(first.value, first.dtype, error).derived((first, lambda g: g))


def product(a: Ball, b: Ball, c: Ball) -> Ball:
    """Of three factors in any order, each of which leaves the range for other inputs."""
    p, q, r = map(detached, (a, b, c))
    return any_of(p * q * r, p * r * q, q * r * p).derived(
        (a, lambda g: a.gathered(product(g, q.conj(), r.conj()))),
        (b, lambda g: b.gathered(product(g, p.conj(), r.conj()))),
        (c, lambda g: c.gathered(product(g, p.conj(), q.conj()))),
    )


def ratio(a: Ball, b: Ball, c: Ball) -> Ball:
    """`a * b / c` in any order."""
    return any_of(a * b / c, a / c * b, b / c * a)


def primitive(function: Callable[[Array, Array], Array], x: Ball, y: Ball) -> Ball:
    """An elementary function of two operands, with no derivative. It is monotonic within their errors."""
    value = function(x.value, y.value)

    def ends(ball: Ball) -> list[Array]:
        if ball.error is None:
            return [ball.value]
        # Adding a zero would lose the sign of one.
        radius = ball.radius
        return [np.where(radius == 0, ball.value, ball.value + side * radius) for side in (-1, 1)]

    passed_on = np.zeros(())
    for corner in combinations(ends(x), ends(y)) if x.error is not None or y.error is not None else ():
        moved = function(*corner)
        passed_on = np.maximum(passed_on, np.where(same(moved, value), 0, np.abs(moved - value)))
    return Ball(value, x.dtype, bounds.rounded(value, passed_on, x.dtype, bounds.FUNCTION_ULPS))


def same(first: Array, second: Array) -> Array:
    return np.asarray((first == second) | ((first != first) & (second != second)))
