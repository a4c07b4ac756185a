"""Maxima and minima, and where they lie. NaN is both the largest and the smallest value."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import NUMBERS, Array
from fuzzops.core.op import Answers, Axis, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .formulas import same
from .operands import Arguments, axes_of, axis_of
from .reduction import Axes, finished, reductions


def rows_along(x: Ball, dim: int | None) -> tuple[Ball, int]:
    """`x` and the axis to work along. It is flattened if it is 0-d or if there is no `dim`."""
    axis = 0 if dim is None else axis_of(x, dim)
    return x.reshape((x.size,)) if dim is None or not x.ndim else x, axis


def equally_good(rows: Array, axis: int, ours: Array, claimed: Array) -> Array:
    """The `claimed` indices where they pick the same values as `ours` do, and `ours` elsewhere."""
    theirs = np.clip(claimed.reshape(ours.shape), 0, rows.shape[axis] - 1)
    right = same(np.take_along_axis(rows, theirs, axis), np.take_along_axis(rows, ours, axis))
    return np.where(right, theirs, ours)


def one_of(x: Ball, value: Array, reduced: Shape, all_to_each: bool = False) -> Ball:
    """`value`, which is an element of each slice of `x` along `reduced`, with those axes kept."""

    def pullback(g: Ball) -> Ball:
        # Any split of the gradient among ties is right, so the target's own is taken.
        tied = x.value == value
        claims = np.zeros(x.shape)
        if x.claimed is not None:
            claims = tied * np.clip(np.nan_to_num(x.claimed / g.value), 0, 1)
        whole = all_to_each & (np.abs(claims - tied) < 0.1).all(reduced, keepdims=True)
        claims = np.where(np.abs(claims.sum(reduced, keepdims=True) - 1) < 0.1, claims, tied)
        shares = Ball(np.where(whole, tied, claims / claims.sum(reduced, keepdims=True)), x.dtype)
        # NaN has no derivative.
        return (g * shares.jittered().jittered()).undecided(np.isnan(value))

    return Ball(value, x.dtype).derived((x, pullback))


def reduced_indices(x: Ball, indices: Array, reduced: Shape, keepdim: bool) -> Ball:
    kept = [1 if axis in reduced else size for axis, size in enumerate(x.shape)]
    return finished(Ball(indices.astype(np.int64).reshape(kept), "int64"), reduced, keepdim)


def _nonempty_axes(x: Ball, dim: int | Shape | None) -> Shape:
    reduced = axes_of(x, dim)
    require(x.count(reduced), "there is no extreme of nothing", "shape")
    return reduced


def _values(largest: bool) -> Callable[..., Ball]:
    def reference(x: Ball, dim: Axes = None, keepdim: bool = False, *, all_to_each: bool = False) -> Ball:
        """With `all_to_each`, every one of several ties may also get the whole gradient."""
        reduced = _nonempty_axes(x, dim)
        value = (np.max if largest else np.min)(x.value, reduced, keepdims=True)
        return finished(one_of(x, value, reduced, all_to_each), reduced, keepdim)

    return reference


amax, amin = _values(largest=True), _values(largest=False)


def aminmax(x: Ball, dim: Axis | None = None, keepdim: bool = False) -> tuple[Ball, Ball]:
    return amin(x, dim, keepdim), amax(x, dim, keepdim)


def _indices(largest: bool) -> Callable[..., Ball]:
    def reference(
        x: Ball,
        dim: Axis | None = None,
        keepdim: bool = False,
        *,
        any_tie: bool = False,
        answers: Answers = None,
    ) -> Ball:
        """The first extreme, or with `any_tie` any of them."""
        reduced = _nonempty_axes(x, dim)
        rows, axis = rows_along(x, dim)
        first = rows.value.argmax(axis, keepdims=True) if largest else rows.value.argmin(axis, keepdims=True)
        if any_tie and answers:
            first = equally_good(rows.value, axis, first, answers[-1])
        return reduced_indices(x, first, reduced, keepdim)

    return reference


def _both(largest: bool) -> Callable[..., Ball | tuple[Ball, Ball]]:
    values, indices = _values(largest), _indices(largest)

    def reference(
        x: Ball,
        dim: Axis | None = None,
        keepdim: bool = False,
        *,
        any_tie: bool = False,
        all_to_each: bool = False,
        answers: Answers = None,
    ) -> Ball | tuple[Ball, Ball]:
        require(dim is not None or not keepdim, "keepdim needs an axis")
        found = values(x, dim, keepdim, all_to_each=all_to_each)
        return found if dim is None else (found, indices(x, dim, keepdim, any_tie=any_tie, answers=answers))

    return reference


_over_axes = partial(reductions, nonempty=True)
_over_one_axis = partial(reductions, several=False, nonempty=True)


def all_or_one_axis(dtype: str) -> st.SearchStrategy[Arguments]:
    """For ops that give a value for the whole tensor, or values and indices along an axis."""
    return _over_one_axis(dtype).map(lambda args: args | {"keepdim": False} if args["dim"] is None else args)


OPS = (
    Op("amax", "reduction", _over_axes, amax),
    Op("amin", "reduction", _over_axes, amin),
    Op("aminmax", "reduction", _over_one_axis, aminmax),
    Op("argmax", "reduction", _over_one_axis, _indices(largest=True), NUMBERS),
    Op("argmin", "reduction", _over_one_axis, _indices(largest=False), NUMBERS),
    Op("max", "reduction", all_or_one_axis, _both(largest=True)),
    Op("min", "reduction", all_or_one_axis, _both(largest=False)),
)
