"""Sorting, and the ops that pick elements by their rank. NaN sorts last."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import NUMBERS, Array
from fuzzops.core.op import Answers, Axis, Op, require
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import between, composed, one_in, weighted
from .._shapes import shapes
from .._tensors import operand
from .extrema import all_or_one_axis, equally_good, one_of, reduced_indices, rows_along
from .formulas import same
from .operands import Arguments, axes_of
from .reduction import finished


def _stable_order(rows: Array, axis: int, descending: bool) -> Array:
    if not descending:
        return rows.argsort(axis, kind="stable").astype(np.int64)
    return np.asarray(rows.shape[axis] - 1 - np.flip(_stable_order(np.flip(rows, axis), axis, False), axis))


def _numbers_lead(rows: Array, picked: Array, axis: int, descending: bool) -> Array:
    """For each of `picked`, whether it is NaN or the next in order of the numbers in `rows`."""
    numbers = -np.sort(-rows, axis) if descending else np.sort(rows, axis)
    ranks = (~np.isnan(picked)).cumsum(axis) - 1
    return np.asarray(np.isnan(picked) | (picked == np.take_along_axis(numbers, ranks, axis)))


def _leading(
    x: Ball,
    dim: int,
    count: int | None,
    descending: bool,
    answers: Answers,
    in_order: bool = True,
    nan_anywhere: bool = False,
    stable: bool = False,
) -> tuple[Ball, Ball]:
    """The first `count` values and their indices. Rows of `answers` are taken if they are right.

    A stable sort has one right order, but for a row in which NaN may go anywhere.
    """
    rows, axis = rows_along(x, dim)
    order = _stable_order(rows.value, axis, descending)[(*[slice(None)] * axis, slice(count))]
    if answers and order.size:
        theirs = np.clip(answers[-1].reshape(order.shape), 0, rows.shape[axis] - 1).astype(np.int64)
        picked = [np.take_along_axis(rows.value, part, axis) for part in (order, theirs)]
        if nan_anywhere and x.is_float:
            ordered = -np.sort(-picked[1], axis) if descending else np.sort(picked[1], axis)
            right = _numbers_lead(rows.value, picked[1] if in_order else ordered, axis, descending)
            if stable:
                right = right & np.isnan(rows.value).any(axis, keepdims=True)
        else:
            right = same(*(part if in_order else np.sort(part, axis) for part in picked))
        distinct = np.diff(np.sort(theirs, axis), axis=axis).all(axis, keepdims=True)
        order = np.where(right.all(axis, keepdims=True) & distinct, theirs, order)
    shape = order.shape if x.ndim else ()
    values = rows.move(lambda a: np.take_along_axis(a, order, axis))
    return values.reshape(shape), Ball(order.reshape(shape), "int64")


def _sort(with_values: bool) -> Callable[..., Ball | tuple[Ball, Ball]]:
    def reference(
        x: Ball,
        dim: Axis = -1,
        descending: bool = False,
        stable: bool = False,
        *,
        index_dtype: str = "int64",
        nan_anywhere: bool = False,
        answers: Answers = None,
    ) -> Ball | tuple[Ball, Ball]:
        is_open = not stable or (nan_anywhere and x.is_float)
        values, order = _leading(
            x, dim, None, descending, answers if is_open else None, True, nan_anywhere, stable
        )
        indices = Ball(order.value.astype(index_dtype), index_dtype)
        return (values, indices) if with_values else indices

    return reference


def topk(
    x: Ball,
    k: int,
    dim: Axis = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    nan_anywhere: bool = False,
    answers: Answers = None,
) -> tuple[Ball, Ball]:
    require(0 <= k <= x.count(axes_of(x, dim)), "k must be between 0 and the length of the axis", "count")
    require(k or x.ndim, "a 0-d tensor has no axis that could be empty")
    return _leading(x, dim, k, largest, answers, sorted, nan_anywhere)


def _element(x: Ball, dim: int | None, keepdim: bool, index: Array, answers: Answers) -> tuple[Ball, Ball]:
    """The value at `index` in each row, and the index of any element that equals it."""
    (rows, axis), reduced = rows_along(x, dim), axes_of(x, dim)
    if answers and dim is not None:
        index = equally_good(rows.value, axis, index, answers[1])
    value = np.take_along_axis(rows.value, index, axis).reshape(
        reduced_indices(x, index, reduced, True).shape
    )
    return finished(one_of(x, value, reduced), reduced, keepdim), reduced_indices(x, index, reduced, keepdim)


def kthvalue(
    x: Ball, k: int, dim: Axis = -1, keepdim: bool = False, *, answers: Answers = None
) -> tuple[Ball, Ball]:
    rows, axis = rows_along(x, dim)
    require(1 <= k <= rows.shape[axis], "k must be between 1 and the length of the axis", "count")
    return _element(x, dim, keepdim, rows.value.argsort(axis, kind="stable").take([k - 1], axis), answers)


def _median(skips_nan: bool) -> Callable[..., Ball | tuple[Ball, Ball]]:
    def reference(
        x: Ball, dim: Axis | None = None, keepdim: bool = False, *, answers: Answers = None
    ) -> Ball | tuple[Ball, Ball]:
        """The lower of two middle values, or a NaN that is not skipped. Along an axis, with its index."""
        rows, axis = rows_along(x, dim)
        require(rows.shape[axis], "there is no median of nothing")
        require(dim is not None or not keepdim, "keepdim needs an axis")
        numbers = (rows.value == rows.value).sum(axis, keepdims=True)
        middle = np.maximum(numbers - 1, 0) // 2
        rank = np.where(skips_nan | (numbers == rows.shape[axis]), middle, numbers)
        index = np.take_along_axis(rows.value.argsort(axis, kind="stable"), rank, axis)
        found = _element(x, dim, keepdim, index, answers)
        return found[0] if dim is None else found

    return reference


median = _median(skips_nan=False)


def mode(x: Ball, dim: Axis = -1, keepdim: bool = False, *, answers: Answers = None) -> tuple[Ball, Ball]:
    """Any of the commonest values. NaNs may count as one value or as many."""
    rows, axis = rows_along(x, dim)
    require(rows.shape[axis], "there is no mode of nothing", "shape")
    order = rows.value.argsort(axis, kind="stable")
    ordered = np.take_along_axis(rows.value, order, axis)
    places = np.ones(rows.shape, np.int64).cumsum(axis) - 1
    run_starts = np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1, axis), places, 0), axis)
    repeats = places - run_starts
    index = np.take_along_axis(order, repeats.argmax(axis, keepdims=True), axis)
    if answers:
        theirs = np.clip(answers[1].reshape(index.shape), 0, rows.shape[axis] - 1)
        # The value says which mode was chosen. An index that points at another is what is wrong.
        holds_value = same(rows.value, answers[0].reshape(index.shape))
        astray = holds_value.any(axis, keepdims=True) & ~np.take_along_axis(holds_value, theirs, axis)
        theirs = np.where(astray, holds_value.argmax(axis, keepdims=True), theirs)
        count = same(rows.value, np.take_along_axis(rows.value, theirs, axis)).sum(axis, keepdims=True)
        index = np.where(count > repeats.max(axis, keepdims=True), theirs, index)
    return _element(x, dim, keepdim, index, None)


@composed
def _rows(draw: st.DrawFn, dtype: str, nonempty: bool) -> tuple[Arguments, int]:
    """A tensor and an axis, and the length of that axis."""
    shape = list(draw(shapes()))
    dim = -1 if draw(one_in(3)) else draw(axes(len(shape)))
    if shape and nonempty:
        shape[dim] = max(shape[dim], 1)
    return {"x": operand(draw, dtype, tuple(shape)), "dim": dim}, shape[dim] if shape else 1


@composed
def _counts(draw: st.DrawFn, length: int) -> int:
    """From 1 to `length`. Kernels switch their method by how few are asked for."""
    low, high = {"few": (1, 5), "any": (1, length), "most": (length - 1, length)}[
        draw(weighted({"few": 2, "any": 2, "most": 1}))
    ]
    return draw(between(max(low, 1), min(high, length)))


@composed
def _sorts(draw: st.DrawFn, dtype: str) -> Arguments:
    return draw(_rows(dtype, False))[0] | {"descending": draw(one_in(2)), "stable": draw(one_in(3))}


@composed
def _topks(draw: st.DrawFn, dtype: str) -> Arguments:
    args, length = draw(_rows(dtype, False))
    k = 0 if not length or (args["x"].shape and draw(one_in(16))) else draw(_counts(length))
    return args | {"k": k, "largest": not draw(one_in(3)), "sorted": not draw(one_in(4))}


@composed
def _ranked(draw: st.DrawFn, dtype: str, with_k: bool = False) -> Arguments:
    args, length = draw(_rows(dtype, True))
    return args | {"keepdim": draw(one_in(3))} | ({"k": draw(_counts(length))} if with_k else {})


OPS = (
    Op("sort", "sorting", _sorts, _sort(with_values=True)),
    Op("argsort", "sorting", _sorts, _sort(with_values=False)),
    Op("topk", "sorting", _topks, topk, NUMBERS),
    Op("kthvalue", "sorting", lambda dtype: _ranked(dtype, with_k=True), kthvalue, NUMBERS),
    Op("mode", "sorting", _ranked, mode),
    Op("median", "reduction", all_or_one_axis, median, NUMBERS),
    Op("nanmedian", "reduction", all_or_one_axis, _median(skips_nan=True), NUMBERS),
)
