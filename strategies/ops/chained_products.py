"""The product of a chain of matrices in any order, and the conjugated product of two vectors."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.op import Op, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import products

from .._choices import composed, one_in, weighted
from .._shapes import depths, sizes
from .._tensors import operand
from .formulas import detached
from .linear import DTYPES, adjoint, dot
from .operands import Arguments, alike

# Three matrices have a rule of their own, and longer chains a search for the cheapest order.
_COUNTS = weighted({3: 4, 2: 2, 4: 3, 5: 1, 6: 1})


def vdot(x: Ball, other: Ball) -> Ball:
    """`x` is conjugated."""
    require(x.ndim == other.ndim == 1, "the operands must be vectors", "rank")
    return dot(x.conj(), other)


def _in_any_order(factors: Sequence[Ball]) -> Ball:
    """Of exact matrices, with no derivative."""
    if len(factors) == 2 or not factors[0].is_float:
        return reduce(Ball.__matmul__, map(detached, factors))
    dtype, values = factors[0].dtype, [factor.value for factor in factors]
    magnitudes = [bounds.finite_magnitude(value) for value in values]
    value, magnitude = reduce(np.matmul, values), reduce(np.matmul, magnitudes)
    reach = reduce(np.matmul, [np.maximum(size, 1) for size in magnitudes])
    terms = sum(factor.shape[0] for factor in factors[1:])
    error = products.contracted(value, magnitude, reach, terms, len(factors), dtype, whole=False)
    # Whether infinities cancel depends on the order.
    is_finite = all(np.isfinite(value).all() for value in values)
    return Ball(value, dtype, error).undecided(
        products.regrouping_is_unsafe(reach, values, dtype) | (not is_finite)
    )


def multi_dot(tensors: tuple[Ball, ...]) -> Ball:
    """The first may be a row vector, and the last a column vector."""
    require(len(tensors) >= 2, "there must be two tensors")
    first, *middle, last = (alike(tensors[0], tensor) for tensor in tensors)
    has_matrices = {first.ndim, last.ndim} <= {1, 2} and all(tensor.ndim == 2 for tensor in middle)
    require(has_matrices, "only the ends may be vectors, and the rest must be matrices", "rank")
    factors = [first.reshape((1, *first.shape)[-2:]), *middle, last.reshape((*last.shape, 1)[:2])]
    require(all(a.shape[1] == b.shape[0] for a, b in pairwise(factors)), "the inner sizes differ", "shape")
    require_size((max(factor.shape[0] for factor in factors), max(factor.shape[1] for factor in factors)))

    def pullback(place: int, g: Ball) -> Ball:
        before, after = (map(adjoint, part[::-1]) for part in (factors[:place], factors[place + 1 :]))
        return _in_any_order([*before, g, *after])

    sources = ((factor, partial(pullback, place)) for place, factor in enumerate(factors))
    return _in_any_order(factors).derived(*sources).reshape(first.shape[:-1] + last.shape[1:])


@composed
def _vectors(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = (draw(depths(dtype)),)
    return {"x": operand(draw, dtype, shape), "other": operand(draw, dtype, shape)}


@composed
def _chains(draw: st.DrawFn, dtype: str) -> Arguments:
    sides = [draw(sizes(max_size=33)) for _ in range(draw(_COUNTS) + 1)]
    shapes: list[tuple[int, ...]] = list(pairwise(sides))
    if draw(one_in(4)):
        shapes[0] = shapes[0][1:]
    if draw(one_in(4)):
        shapes[-1] = shapes[-1][:1]
    return {"tensors": tuple(operand(draw, dtype, shape) for shape in shapes)}


OPS = (Op("vdot", "linear", _vectors, vdot, DTYPES), Op("multi_dot", "linear", _chains, multi_dot, DTYPES))
