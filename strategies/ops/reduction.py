"""Sums, means, products and counts, and the arguments that all reductions share."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, COMPLEX, FLOATS, Array, convert
from fuzzops.core.op import Axis, DType, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, Pullback

from .._arguments import axes, axis_tuples
from .._choices import composed, one_in, pick, weighted
from .._dtypes import dtypes
from .._shapes import deepened, shapes
from .._tensors import operand
from .operands import Arguments, axes_of, stored

Axes = Axis | tuple[Axis, ...] | None


def _result_kinds(dtype: str) -> tuple[str, ...]:
    return COMPLEX if dtype in COMPLEX else FLOATS if dtype in FLOATS else (*FLOATS, "int32", "int64")


def accumulated(x: Ball, dtype: str | None) -> Ball:
    """`x` in the dtype of the result: integers and bools widen to int64 unless told otherwise."""
    fitting = dtype in _result_kinds(x.dtype) or not (x.is_float or dtype in COMPLEX)
    require(dtype is None or fitting, f"{x.dtype} is not reduced into {dtype}")
    return stored(x, dtype or (x.dtype if x.is_float else "int64"))


def in_either_dtype(pullback: Pullback, given: str) -> Pullback:
    """Where an op casts its input, backward may work in the `given` dtype, as well as in the result's."""

    def either(g: Ball) -> Ball:
        gradient = pullback(g)
        if given == g.dtype:
            return gradient
        other = pullback(g.rounded_to(given))
        return Ball(gradient.value, g.dtype, np.maximum(gradient.radius, other.radius))

    return either


def finished(kept: Ball, reduced: Shape, keepdim: bool) -> Ball:
    """`kept` has length 1 along the `reduced` axes."""
    return kept if keepdim else kept.reshape([n for axis, n in enumerate(kept.shape) if axis not in reduced])


def sum_(x: Ball, dim: Axes = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    return finished(accumulated(x, dtype).sum(reduced), reduced, keepdim)


def mean(x: Ball, dim: Axes = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    return finished(accumulated(x, dtype).mean(reduced), reduced, keepdim)


def nansum(x: Ball, dim: Axes = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    return sum_(x.select(x.value == x.value, 0), dim, keepdim, dtype)


def nanmean(x: Ball, dim: Axes = None, keepdim: bool = False) -> Ball:
    reduced = axes_of(x, dim)
    present = ~np.isnan(x.value)
    count = np.asarray(present.sum(reduced, keepdims=True))
    # A mean of nothing has no derivative.
    total = x.gradient_undecided(count == 0).jittered().select(present, 0).sum(reduced)
    return finished((total / x.constant(np.maximum(count, 1))).select(count > 0, np.nan), reduced, keepdim)


def _products_of_others(values: Array, reduced: Shape) -> Array:
    zero = values == 0
    rest = np.where(zero, 1, values)
    other_zeros = zero.sum(reduced, keepdims=True) - zero
    products: Array = rest.prod(reduced, keepdims=True) / rest * (other_zeros == 0)
    return products


def prod(x: Ball, dim: Axis | None = None, keepdim: bool = False, dtype: DType | None = None) -> Ball:
    reduced = axes_of(x, dim)
    x = accumulated(x, dtype)
    value = x.value.prod(reduced, keepdims=True)
    if not x.is_float:
        return finished(Ball(convert(value, x.dtype), x.dtype), reduced, keepdim)
    count = x.count(reduced)
    # No order of the factors is promised, and some leave the range.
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
    return finished(result.undecided(unsafe), reduced, keepdim)


def _of_nonzeros(reduce: Callable[..., Any], dtype: str) -> Callable[..., Ball]:
    def reference(x: Ball, dim: Axes = None, keepdim: bool = False, *, result_dtype: str = dtype) -> Ball:
        value = reduce(x.value != 0, axes_of(x, dim), keepdims=keepdim)
        return Ball(convert(value, result_dtype), result_dtype)

    return reference


@composed
def reductions(draw: st.DrawFn, dtype: str, several: bool = True, nonempty: bool = False) -> Arguments:
    shape = draw(shapes())
    form = draw(weighted({"all": 2, "one": 5, "several": 3 if several and shape else 0}))
    dim: int | Shape | None = None
    if form != "all":
        dim = draw(axes(len(shape))) if form == "one" else draw(axis_tuples(len(shape)))
    shape = deepened(draw, dtype, shape, int(np.ravel(dim or 0)[0]))
    if nonempty and shape:
        reduced = range(len(shape)) if dim is None else np.ravel(dim) % len(shape)
        shape = tuple(max(size, 1) if axis in reduced else size for axis, size in enumerate(shape))
    return {"x": operand(draw, dtype, shape), "dim": dim, "keepdim": draw(one_in(3))}


@composed
def result_dtypes(draw: st.DrawFn, dtype: str) -> str | None:
    if not draw(one_in(5)):
        return None
    return draw(dtypes(among=_result_kinds(dtype)))


@composed
def _accumulations(draw: st.DrawFn, dtype: str, several: bool = True) -> Arguments:
    return {**draw(reductions(dtype, several)), "dtype": draw(result_dtypes(dtype))}


def _zero_but_one(values: Array) -> Array:
    place = np.argmax(values.real) if values.size else 0
    return np.where(np.arange(values.size) == place, values, np.zeros_like(values))


def _one_but_one(values: Array) -> Array:
    return np.asarray(_zero_but_one(values) == 0, values.dtype)


@composed
def _truths(draw: st.DrawFn, dtype: str) -> Arguments:
    """In a long row, a dropped element shows only if it alone settles the answer."""
    args = draw(reductions(dtype))
    restrict = pick(draw, (None, None, _zero_but_one, _one_but_one))
    return args | {"x": replace(args["x"], restrict=restrict)}


@composed
def along_one_axis(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    dim = draw(axes(len(shape)))
    return {
        "x": operand(draw, dtype, deepened(draw, dtype, shape, dim)),
        "dim": dim,
        "dtype": draw(result_dtypes(dtype)),
    }


OPS = (
    Op("sum", "reduction", _accumulations, sum_, ALL),
    Op("mean", "reduction", _accumulations, mean, (*FLOATS, *COMPLEX)),
    Op("prod", "reduction", partial(_accumulations, several=False), prod),
    Op("nansum", "reduction", _accumulations, nansum, (*FLOATS, "int32")),
    Op("nanmean", "reduction", reductions, nanmean, FLOATS),
    Op("all", "reduction", _truths, _of_nonzeros(np.all, "bool"), ALL),
    Op("any", "reduction", _truths, _of_nonzeros(np.any, "bool"), ALL),
    Op("count_nonzero", "reduction", reductions, _of_nonzeros(np.sum, "int64"), ALL),
)
