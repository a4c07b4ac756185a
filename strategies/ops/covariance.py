"""Covariance and correlation. Each row is a variable, and a single variable gives a 0-d result."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, INTEGERS, PARTS, Array
from fuzzops.core.op import Op, Recipe, Selector, Undefined, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, weighted
from .._shapes import MOST_ELEMENTS, sizes
from .._tensors import index_operand, operand
from .conditioning import real_dtype
from .formulas import detached
from .linear import adjoint
from .matrices import DTYPES
from .operands import Arguments
from .tempering import Changed, tempered, weights

_CORRECTIONS = weighted({1: 6, 0: 4, 2: 1, -1: 1})
_HIGHEST_FREQUENCY = 5


def _as_row(x: Ball, given: Ball | None) -> Ball:
    """The weights of the observations, in the dtype of `x`."""
    if given is None:
        return Ball(np.ones((1, x.shape[1]), x.value.dtype), x.dtype)
    require(given.ndim == 1, "the weights must be a vector", "rank" if given.ndim else None)
    require(given.size == x.shape[1], "each observation must have a weight", "shape")
    require(not (given.value < 0).any(), "a weight is negative", "range")
    require((given.value < 2**24).all(), "a weight is huge, or NaN")
    return Ball(given.value[None].astype(x.value.dtype), x.dtype)


def _covariances(x: Ball, correction: int, fweights: Ball | None, aweights: Ball | None) -> Ball:
    require(x.ndim <= 2, "x has more than two axes", "rank")
    require(x.ndim and abs(correction) < 2**24, "x needs an axis, and the correction must be moderate")
    require(fweights is None or fweights.dtype in INTEGERS, "frequencies must be integers")
    require(aweights is None or aweights.dtype == real_dtype(x), "aweights must have the real dtype of x")
    x = x.reshape((1, *x.shape)[-2:]).jittered()
    require_size((x.shape[0], x.shape[0]))
    reliability = _as_row(x, aweights)
    weight = _as_row(x, fweights) * reliability
    total = weight.sum((1,))
    freedom = total - (weight * reliability).sum((1,)) * correction / total
    if not freedom.value.real > 2 * freedom.radius:
        raise Undefined("no degree of freedom is left")
    centred = x - (x * weight).sum((1,)) / total
    # The weights may go with either factor.
    result = (centred * weight) @ adjoint(centred)
    result = result.widened(np.transpose(result.radius)) / freedom
    return result.undecided(np.isinf(x.value).any(1) | np.isinf(x.value).any(1, keepdims=True))


def _squeezed(matrix: Ball) -> Ball:
    return matrix.reshape(()) if matrix.size == 1 else matrix


def cov(x: Ball, correction: int = 1, fweights: Selector | None = None, aweights: Ball | None = None) -> Ball:
    """`fweights` say how often each observation was made, and `aweights` how much it counts."""
    return _squeezed(_covariances(x, correction, fweights, aweights))


def corrcoef(x: Ball) -> Ball:
    covariances = _covariances(x, 1, None, None)
    deviations = covariances.move(lambda a: a.diagonal()[None]).sqrt()
    # A backward divides by the third power of a deviation.
    unsafe = bounds.cube_is_unsafe(deviations.value, x.dtype).any()
    result = covariances / deviations / deviations.swapaxes(0, 1)
    # What rounding takes past 1 is clipped, and so has no gradient. The diagonal has none in any case.
    may_clip = (np.abs(result.value) + result.radius >= 1) & ~np.eye(len(result.value), dtype=bool)
    clipped = detached(result).derived((result, lambda g: g.widened(may_clip * np.abs(g.value))))
    return _squeezed(clipped.gradient_undecided(unsafe))


def _observations(draw: st.DrawFn, dtype: str) -> tuple[Recipe, Shape]:
    count = draw(sizes(max_size=1025))
    rows = () if draw(one_in(6)) else (draw(sizes(max_size=min(65, MOST_ELEMENTS // max(count, 1)))),)
    recipe = operand if dtype in COMPLEX else tempered
    return recipe(draw, dtype, (*rows, count)), (count,)


def _below_a_limit(values: Array, _: str) -> Array:
    return np.minimum(values, 2**10)


@composed
def _weighted(draw: st.DrawFn, dtype: str) -> Arguments:
    x, shape = _observations(draw, dtype)
    args: Arguments = {"x": x, "correction": draw(_CORRECTIONS)}
    if draw(one_in(3)):
        args["fweights"] = index_operand(draw, shape, _HIGHEST_FREQUENCY + 1)
    if draw(one_in(3)):
        args["aweights"] = Changed(weights(draw, PARTS.get(dtype, dtype), shape), _below_a_limit)
    return args


@composed
def _unweighted(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": _observations(draw, dtype)[0]}


OPS = (Op("cov", "linalg", _weighted, cov, DTYPES), Op("corrcoef", "linalg", _unweighted, corrcoef, DTYPES))
