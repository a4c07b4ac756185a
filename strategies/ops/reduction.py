"""Reductions and scans."""

import numpy as np
from hypothesis import strategies as st

from fuzzops import bounds
from fuzzops.ball import Ball
from fuzzops.case import Shape
from fuzzops.dtypes import FLOATS, FORMATS, NUMBERS, Array, convert
from fuzzops.op import Answers, Axis, DType, Op, require

from .._arguments import axes, axis_tuples
from .._choices import one_in, weighted
from .._dtypes import dtypes
from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments, axes_of, axis_of, stored

Axes = Axis | tuple[Axis, ...] | None


def _accumulated(x: Ball, dtype: str | None) -> Ball:
    """`x` in the dtype of the result: integers and bools widen to int64 unless told otherwise."""
    require(dtype is None or dtype in FLOATS or not x.is_float, "floats are not reduced into integers")
    return stored(x, dtype or (x.dtype if x.is_float else "int64"))


def _finished(kept: Ball, reduced: Shape, keepdim: bool) -> Ball:
    return kept if keepdim else kept.reshape([n for axis, n in enumerate(kept.shape) if axis not in reduced])


def sum_(x: Ball, dim: Axes = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    return _finished(_accumulated(x, dtype).sum(reduced), reduced, keepdim)


def mean(x: Ball, dim: Axes = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    return _finished(_accumulated(x, dtype).mean(reduced), reduced, keepdim)


def _products_of_others(values: Array, reduced: Shape) -> Array:
    zero = values == 0
    rest = np.where(zero, 1, values)
    other_zeros = zero.sum(reduced, keepdims=True) - zero
    products: Array = rest.prod(reduced, keepdims=True) / rest * (other_zeros == 0)
    return products


def prod(x: Ball, dim: Axis | None = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    x = _accumulated(x, dtype)
    value = x.value.prod(reduced, keepdims=True)
    if not x.is_float:
        return _finished(Ball(convert(value, x.dtype), x.dtype), reduced, keepdim)
    count = x.count(reduced)
    unsafe = bounds.product_is_unsafe(x.value, reduced, x.dtype) & (count > 1 or x.error is not None)

    def pullback(g: Ball) -> Ball:
        others = _products_of_others(x.value, reduced)
        slope = Ball(others, x.dtype, bounds.multiplied(others, count + 2, x.dtype))
        # Kernels divide the product by each factor, in either order with the upstream gradient.
        lost = ~np.isfinite(x.value).all(reduced, keepdims=True)
        lost |= bounds.product_is_unsafe(x.value, reduced, x.dtype)
        scaled = g * Ball(value, x.dtype)
        lost |= (scaled.radius > np.abs(scaled.value) / 64) & (scaled.value != 0)
        return (g * slope).widened(np.where(x.value == 0, 0, scaled.radius / np.abs(x.value))).undecided(lost)

    result = Ball(value, x.dtype, bounds.multiplied(value, count + 1, x.dtype)).derived((x, pullback))
    return _finished(result.undecided(unsafe), reduced, keepdim)


def amax(x: Ball, dim: Axes = None, keepdim: bool = False) -> Ball:
    reduced = axes_of(x, dim)
    require(x.count(reduced), "there is no maximum of nothing")
    value = x.value.max(reduced, keepdims=True)

    def pullback(g: Ball) -> Ball:
        # Any split of the gradient among tied maxima is right, so the target's own is taken.
        tied = x.value == value
        claims = np.zeros(x.shape)
        if x.claimed is not None:
            claims = tied * np.clip(np.nan_to_num(x.claimed / g.value), 0, 1)
        claims = np.where(np.abs(claims.sum(reduced, keepdims=True) - 1) < 0.1, claims, tied)
        shares = Ball(claims / claims.sum(reduced, keepdims=True), x.dtype)
        return (g * shares.jittered().jittered()).undecided(np.isnan(value))

    return _finished(Ball(value, x.dtype).derived((x, pullback)), reduced, keepdim)


def argmax(
    x: Ball, dim: Axis | None = None, keepdim: bool = False, *, any_tie: bool = False, answers: Answers = None
) -> Ball:
    """The first maximum, or with `any_tie` any of them. NaN is the largest value."""
    reduced = axes_of(x, dim)
    require(x.count(reduced), "there is no maximum of nothing")
    axis = 0 if dim is None else axis_of(x, dim)
    rows = x.value.reshape(-1) if dim is None or not x.ndim else x.value
    first = rows.argmax(axis, keepdims=True)
    if any_tie and answers:
        chosen = np.clip(answers[0].reshape(first.shape), 0, rows.shape[axis] - 1)
        theirs, ours = np.take_along_axis(rows, chosen, axis), np.take_along_axis(rows, first, axis)
        first = np.where((theirs == ours) | (theirs != theirs), chosen, first)
    kept = [1 if i in reduced else size for i, size in enumerate(x.shape)]
    return _finished(Ball(first.astype(np.int64).reshape(kept), "int64"), reduced, keepdim)


def cumsum(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    axis = axis_of(x, dim)
    rows = _accumulated(x, dtype).reshape(x.shape or (1,))
    terms = np.ones(rows.shape).cumsum(axis)

    def pullback(g: Ball) -> Ball:
        # The gradient may be brought to the dtype of x before it is summed, as well as after.
        g = g.rounded_to(max(x.dtype, g.dtype, key=lambda name: FORMATS[name].eps))
        sums = g.total(lambda a: np.flip(np.flip(a, axis).cumsum(axis), axis), np.flip(terms, axis))
        return sums.rounded_to(rows.dtype)

    return rows.total(lambda a: a.cumsum(axis), terms).derived((rows, pullback)).reshape(x.shape)


@st.composite
def _reductions(draw: st.DrawFn, dtype: str, several: bool = True, nonempty: bool = False) -> Arguments:
    shape = draw(shapes())
    form = draw(weighted({"all": 2, "one": 5, "several": 3 if several and shape else 0}))
    dim: int | Shape | None = None
    if form != "all":
        dim = draw(axes(len(shape))) if form == "one" else draw(axis_tuples(len(shape)))
    if nonempty and shape:
        reduced = range(len(shape)) if dim is None else np.ravel(dim) % len(shape)
        shape = tuple(max(size, 1) if axis in reduced else size for axis, size in enumerate(shape))
    return {"x": operand(draw, dtype, shape), "dim": dim, "keepdim": draw(one_in(3))}


@st.composite
def result_dtypes(draw: st.DrawFn, dtype: str) -> str | None:
    if not draw(one_in(5)):
        return None
    return draw(dtypes(among=FLOATS if dtype in FLOATS else (*FLOATS, "int32", "int64")))


@st.composite
def _accumulations(draw: st.DrawFn, dtype: str, several: bool = True) -> Arguments:
    return {**draw(_reductions(dtype, several)), "dtype": draw(result_dtypes(dtype))}


@st.composite
def along_one_axis(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {
        "x": operand(draw, dtype, shape),
        "dim": draw(axes(len(shape))),
        "dtype": draw(result_dtypes(dtype)),
    }


OPS = (
    Op("sum", "reduction", _accumulations, sum_),
    Op("mean", "reduction", _accumulations, mean, FLOATS),
    Op("prod", "reduction", lambda dtype: _accumulations(dtype, several=False), prod),
    Op("amax", "reduction", lambda dtype: _reductions(dtype, nonempty=True), amax),
    Op(
        "argmax", "reduction", lambda dtype: _reductions(dtype, several=False, nonempty=True), argmax, NUMBERS
    ),
    Op("cumsum", "reduction", along_one_axis, cumsum),
)
