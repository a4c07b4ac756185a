"""Ops that write or accumulate elements by index."""

import math
from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FORMATS, Array
from fuzzops.core.op import Axis, Op, Scalar, Selector, require
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from .._tensors import operand
from .._values import scalars
from .indexing import (
    coordinate_places,
    coordinates,
    element_indices,
    element_places,
    slice_indices,
    slice_places,
)
from .operands import Arguments, alike
from .placing import Reducer, accumulated, fill_values, group_sums, picked, pooled, stretches, written
from .reduction import prod
from .selectors import distinct_operand, resized

Reduce = Literal["sum", "prod", "mean", "amax", "amin"]


def _cropped(src: Ball, index: Ball) -> Ball:
    """`src` may be larger than the index, and then only its first elements count."""
    require(src.ndim == index.ndim, "src must have the rank of the index", "rank")
    fits = all(size <= most for size, most in zip(index.shape, src.shape, strict=True))
    require(fits, "the index is larger than src", "shape")
    within = tuple(map(slice, index.shape))
    cropped = src.move(lambda a: a[within])
    cropped.claimed = None if src.claimed is None else src.claimed[within]
    return cropped


def scatter(x: Ball, dim: Axis, index: Selector, src: Ball | Scalar) -> Ball:
    places = element_places(x, dim, index)
    return written(x, places, _cropped(src, index) if isinstance(src, Ball) else src)


def scatter_add(x: Ball, dim: Axis, index: Selector, src: Ball) -> Ball:
    return accumulated(x, element_places(x, dim, index), _cropped(src, index))


def _products(terms: Ball, groups: Array, count: int) -> Ball:
    """Each group becomes a row of a table, which is filled up with ones."""
    sizes, order = np.bincount(groups, minlength=count), np.argsort(groups, kind="stable")
    table = np.full((count, sizes.max(initial=1)), terms.size)
    table[np.arange(table.shape[1]) < sizes[:, None]] = order
    return prod(picked(pooled((terms, terms.constant(1))), table), dim=1, dtype=terms.dtype)


def _means(terms: Ball, groups: Array, count: int) -> Ball:
    require(terms.is_float, "frameworks differ in how they round a mean of integers")
    # The terms may be counted in their own dtype too.
    return group_sums(terms, groups, count) / group_sums(terms.constant(np.ones(terms.size)), groups, count)


def _extremes(pick: np.ufunc, terms: Ball, groups: Array, count: int) -> Ball:
    best = np.zeros(count, terms.value.dtype)
    best[groups] = terms.value
    pick.at(best, groups, terms.value)

    def total(shares: Array) -> Array:
        # In float64, the sum of many shares would round by more than the kernel's one division.
        sums = np.zeros(count, np.longdouble)
        np.add.at(sums, groups, shares)
        return sums[groups]

    def pullback(g: Ball) -> Ball:
        # Any split of the gradient among ties is right, so the target's own is taken.
        g, tied = picked(g, groups), terms.value == best[groups]
        assert terms.claimed is not None
        claims = tied * np.clip(np.nan_to_num(terms.claimed / g.value), 0, 1)
        # What is left over may have gone to an operand whose gradient was not asked for.
        unasked = tied & np.isnan(terms.claimed)
        claims = np.where(unasked, np.maximum(1 - total(claims), 0) / total(unasked), claims)
        claims = np.where(np.abs(total(claims) - 1) < 0.1, claims, tied)
        ties = picked(group_sums(terms.constant(tied), groups, count), groups)
        shares = Ball(claims / total(claims), g.dtype).jittered().jittered()
        # The ties may be counted in their own dtype.
        shares = shares.widened(shares.value * ties.radius / ties.value)
        # NaN has no derivative.
        return (g * shares).undecided(np.isnan(best[groups]))

    return Ball(best, terms.dtype).derived((terms, pullback))


_REDUCERS: dict[str, Reducer] = {
    "sum": group_sums,
    "prod": _products,
    "mean": _means,
    "amax": partial(_extremes, np.maximum),
    "amin": partial(_extremes, np.minimum),
}


def _reduced_alone(x: Ball, reduce: Reduce) -> Ball:
    """`x`, with the gradient of a reduction of one term, which kernels use where no index points."""
    if reduce == "prod":
        alone = prod(x.reshape((*x.shape, 1)), dim=-1, dtype=x.dtype)
        return Ball(x.value, x.dtype).derived((alone, lambda g: g))
    # NaN has no derivative.
    alone = x.gradient_undecided(np.isnan(x.value)) if reduce in ("amax", "amin") else x
    alone.claimed = x.claimed
    return alone


def scatter_reduce(
    x: Ball, dim: Axis, index: Selector, src: Ball, reduce: Reduce = "sum", include_self: bool = True
) -> Ball:
    places = element_places(x, dim, index)
    return accumulated(
        _reduced_alone(x, reduce), places, _cropped(src, index), _REDUCERS[reduce], include_self
    )


def _added(x: Ball, places: Array, source: Ball) -> Ball:
    require(stretches(source.shape, places.shape), "the source does not fit the index", "shape")
    # Broadcasting would give the call a meaning, though no framework promises it.
    require(source.shape == places.shape, "the source must have the shape of what is indexed")
    return accumulated(x, places, source)


def index_add(x: Ball, dim: Axis, index: Selector, source: Ball, alpha: Scalar = 1) -> Ball:
    require(alpha == 1 or x.dtype != "bool", "bools are not scaled")
    places, scaled = slice_places(x, dim, index), alike(x, source)
    return _added(x, places, scaled if alpha == 1 else scaled * alike(x, alpha))


def index_fill(x: Ball, dim: Axis, index: Selector, value: Ball | Scalar) -> Ball:
    require(not isinstance(value, Ball) or value.ndim == 0, "a tensor value must be 0-d")
    return written(x, np.unique(slice_places(x, dim, index, negative=True)), value)


def scatter_nd_add(x: Ball, index: Selector, updates: Ball) -> Ball:
    """The inverse of `gather_nd`: the last axis of `index` holds coordinates into the leading axes of `x`."""
    return _added(x, coordinate_places(x, index), updates)


@composed
def _scatter_adds(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(element_indices(dtype))
    shape = args["index"].shape
    if draw(one_in(6)):
        axis = draw(between(0, len(shape) - 1))
        shape = resized(shape, axis, shape[axis] + draw(between(1, 2)))
    return {**args, "src": operand(draw, dtype, shape)}


@composed
def _scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(3)):
        return {**draw(element_indices(dtype)), "src": draw(fill_values(dtype))}
    args = draw(_scatter_adds(dtype))
    shape, dim = args["index"].shape, args["dim"]
    limit = args["x"].shape[dim]
    fitted = resized(shape, dim, min(shape[dim], limit))
    src = operand(draw, dtype, fitted) if args["src"].shape == shape else args["src"]
    return {**args, "index": distinct_operand(draw, fitted, limit, dim), "src": src}


@composed
def _scatter_reductions(draw: st.DrawFn, dtype: str) -> Arguments:
    reduce = draw(weighted({"sum": 1, "prod": 2, "mean": 2 * (dtype in FORMATS), "amax": 2, "amin": 2}))
    return {**draw(_scatter_adds(dtype)), "reduce": reduce, "include_self": not draw(one_in(2))}


@composed
def _index_adds(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(slice_indices(dtype))
    shape = resized(args["x"].shape, args["dim"], math.prod(args["index"].shape))
    alpha = draw(scalars(dtype)) if dtype != "bool" and draw(one_in(3)) else 1
    return {**args, "source": operand(draw, dtype, shape), "alpha": alpha}


@composed
def _index_fills(draw: st.DrawFn, dtype: str) -> Arguments:
    value = operand(draw, dtype, ()) if draw(one_in(3)) else draw(fill_values(dtype))
    return {**draw(slice_indices(dtype, negative=draw(one_in(6)))), "value": value}


@composed
def _scatter_nd_adds(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(coordinates(dtype))
    *batch, depth = args["index"].shape
    return {**args, "updates": operand(draw, dtype, (*batch, *args["x"].shape[depth:]))}


OPS = (
    Op("scatter", "scattering", _scatters, scatter, ALL),
    Op("scatter_add", "scattering", _scatter_adds, scatter_add, ALL),
    Op("scatter_reduce", "scattering", _scatter_reductions, scatter_reduce),
    Op("index_add", "scattering", _index_adds, index_add),
    Op("index_fill", "scattering", _index_fills, index_fill, ALL),
    Op("scatter_nd_add", "scattering", _scatter_nd_adds, scatter_nd_add),
)
