"""Searching, counting and finding distinct values."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import NUMBERS, Array
from fuzzops.core.op import Answers, Axis, Op, Selector, Undefined, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in, pick, weighted
from .._shapes import shapes, sizes
from .._tensors import index_operand, operand
from .operands import Arguments, alike, axis_of, cast

# Every dtype holds the whole numbers below this.
_DISTINCT = 100


def searchsorted(x: Ball, values: Ball, right: bool = False, out_int32: bool = False) -> Ball:
    """`x` is one sorted row for all `values`, or a row for each of their rows. NaN goes last."""
    require(x.ndim, "x must have an axis", "rank")
    if x.ndim > 1:
        require(x.ndim == values.ndim, "x must be a vector or have the rank of values", "rank")
        require(x.shape[:-1] == values.shape[:-1], "x and values must have the same rows", "shape")
    ordered = (x.value[..., :-1] <= x.value[..., 1:]).all() and (x.value == x.value).all()
    require(ordered, "the rows of x must be sorted, and free of NaN")
    wanted, dtype = alike(x, values).value, "int32" if out_int32 else "int64"
    places = np.zeros(values.shape, dtype)
    for row in np.ndindex(x.shape[:-1]):
        places[row] = x.value[row].searchsorted(wanted[row], "right" if right else "left")
    return Ball(places, dtype)


def _runs(slices: Array, order: Array) -> tuple[Array, Array]:
    """The first of each run of equal `slices` taken in `order`, and each slice's run."""
    is_first = np.ones(len(slices), bool)
    is_first[1:] = (slices[order[1:]] != slices[order[:-1]]).any(1)
    groups = np.zeros(len(slices), np.int64)
    groups[order] = is_first.cumsum() - 1
    return order[is_first], groups


def _with_nans_at(places: Array, firsts: Array, groups: Array) -> tuple[Array, Array]:
    """The runs, of which the last are NaNs, with those moved to the `places` that are true."""
    moved = places.argsort(kind="stable")
    return firsts[moved.argsort()], moved[groups]


def _distinct(in_order: bool) -> Callable[..., Ball | tuple[Ball, ...]]:
    def reference(
        x: Ball,
        return_inverse: bool = False,
        return_counts: bool = False,
        dim: Axis | None = None,
        *,
        flat_inverse: bool = False,
        swaps_axis: bool = False,
        answers: Answers = None,
    ) -> Ball | tuple[Ball, ...]:
        """One slice from each run of equal ones, with `in_order` after sorting them.

        No NaN equals another, and sorting may leave them anywhere. Slices are compared element by element,
        with `swaps_axis` after `dim` has changed places with the first axis.
        """
        require(dim is None or (x.ndim and x.size), "with an axis, x must be neither 0-d nor empty")
        source, axis = (x.value.reshape(-1), 0) if dim is None else (x.value, axis_of(x, dim))
        length = source.shape[axis]
        slices = source.swapaxes(axis, 0) if swaps_axis else np.moveaxis(source, axis, 0)
        slices = slices.reshape(length, x.size // max(length, 1) or 1)
        loose = (slices != slices).any(1) & in_order
        if dim is not None and loose.any():
            raise Undefined("slices that hold NaN have no order")
        firsts, groups = _runs(slices, np.lexsort(slices.T[::-1]) if in_order else np.arange(length))
        if answers and loose.any() and np.isnan(answers[0]).sum() == loose.sum():
            firsts, groups = _with_nans_at(np.isnan(answers[0]), firsts, groups)
        results = [Ball(source.take(firsts, axis), x.dtype)]
        if return_inverse:
            # NaNs are not equal, and have no order among themselves.
            places = Ball(groups, "int64").undecided(loose & (loose.sum() > 1))
            results.append(places.reshape(x.shape) if dim is None and not flat_inverse else places)
        if return_counts:
            results.append(Ball(np.bincount(groups).astype(np.int64), "int64"))
        return tuple(results) if len(results) > 1 else results[0]

    return reference


def isin(x: Ball, test_elements: Ball, assume_unique: bool = False, invert: bool = False) -> Ball:
    pool = np.sort(alike(x, test_elements).value, None)
    if assume_unique:
        require(all(np.unique(a).size == a.size for a in (x.value, pool)), "the elements must be distinct")
    found = (pool.searchsorted(x.value, "right") > pool.searchsorted(x.value)) & (x.value == x.value)
    return Ball(found != invert, "bool")


def bincount(x: Selector, weights: Ball | None = None, minlength: int = 0, *, widens: bool = True) -> Ball:
    """With `widens`, weights other than float32 are added in float64."""
    require(x.dtype in ("int32", "int64"), "x must hold indices")
    require(x.ndim == 1, "x must be a vector", "rank")
    require(minlength >= 0, "minlength is negative", "count")
    require(x.value.min(initial=0) >= 0, "an index is negative", "index")
    bins = max(int(x.value.max(initial=-1)) + 1, minlength)
    require_size((bins,))

    def add(terms: Array) -> Array:
        totals = np.zeros(bins, terms.dtype)
        np.add.at(totals, x.value, terms)
        return totals

    require(not weights or weights.size == x.size, "there must be a weight for each index", "shape")
    counts = add(np.ones(x.size, np.int64))
    if weights is None:
        return Ball(counts, "int64")
    require(weights.ndim == 1 and x.size, "the weights must be a vector, and not empty")
    return cast(weights, "float64" if widens and weights.dtype != "float32" else None).total(add, counts)


def _sorted_rows(shape: Shape, values: Array) -> Array:
    return np.sort(np.where(values == values, values, np.zeros_like(values)).reshape(shape))


def _with_repeats(values: Array) -> Array:
    """Only a rise brings a new value, which makes runs of many lengths."""
    fresh = np.r_[True, values[1:] > values[:-1]][: values.size]
    return np.asarray(values[np.maximum.accumulate(np.where(fresh, np.arange(values.size), 0))])


def _two_values(values: Array) -> Array:
    """Whole slices repeat only if there are few values."""
    return np.where(values > values[:1], values[-1:], values[:1])


def _ranks(step: int, values: Array) -> Array:
    return np.asarray(values.argsort() * step % (_DISTINCT + 1), values.dtype)


@composed
def _searches(draw: st.DrawFn, dtype: str) -> Arguments:
    wanted = draw(shapes(max_elements=600))
    rows = wanted[:-1] if draw(one_in(2)) else ()
    shape = (*rows, draw(sizes(max_size=4097 // max(math.prod(rows), 1))))
    return {
        "x": operand(draw, dtype, shape, restrict=partial(_sorted_rows, shape), differentiable=False),
        "values": operand(draw, dtype, wanted, differentiable=False),
        "right": draw(one_in(2)),
        "out_int32": draw(one_in(4)),
    }


@composed
def _repetitions(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    dim = draw(axes(len(shape))) if shape and all(shape) and draw(one_in(3)) else None
    restrict = draw(weighted({None: 3 if dim is None else 1, _with_repeats: 1, _two_values: 2}))
    return {
        "x": operand(draw, dtype, shape, restrict=restrict, differentiable=False),
        "return_inverse": draw(one_in(2)),
        "return_counts": draw(one_in(2)),
        "dim": dim,
    }


@composed
def _memberships(draw: st.DrawFn, dtype: str) -> Arguments:
    distinct = draw(one_in(5))
    args: Arguments = {"assume_unique": distinct, "invert": draw(one_in(3))}
    for name, step in (("x", 1), ("test_elements", 3)):
        shape = draw(shapes(max_elements=_DISTINCT if distinct else 1100))
        restrict = partial(_ranks, step) if distinct else None
        args[name] = operand(draw, dtype, shape, distinct, restrict=restrict, differentiable=False)
    return args


@composed
def _bins(draw: st.DrawFn, dtype: str) -> Arguments:
    length, bins = draw(sizes()), draw(sizes(min_size=1))
    weighed = length and (dtype != "int64" or draw(one_in(4))) and not draw(one_in(4))
    return {
        "x": index_operand(draw, (length,), bins),
        "weights": operand(draw, dtype, (length,), differentiable=False) if weighed else None,
        "minlength": pick(draw, (0, 0, 0, 1, bins - 1, bins, bins + 3)),
    }


OPS = (
    Op("searchsorted", "searching", _searches, searchsorted, NUMBERS),
    Op("unique", "searching", _repetitions, _distinct(in_order=True)),
    Op("unique_consecutive", "searching", _repetitions, _distinct(in_order=False)),
    Op("isin", "searching", _memberships, isin, NUMBERS),
    Op("bincount", "searching", _bins, bincount, ("int64", "int32", "float32", "float64")),
)
