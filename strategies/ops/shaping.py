"""Ops that give the same elements another shape, or another order of axes."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import Axis, Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes, axis_tuples
from .._choices import between, composed, one_in, pick, shuffled, weighted
from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments, axes_of, axis_of
from .selectors import axis_within, distinct_axes

_HIGHEST_RANK = 12


def _inferred(sizes: Shape, total: int) -> Shape:
    """`sizes` with the -1 among them replaced, so that their product is `total`."""
    require(min(sizes, default=0) >= -1 and sizes.count(-1) <= 1, "only one size may be -1", "count")
    known = abs(math.prod(sizes))
    require(known or -1 not in sizes or total, "next to a zero, -1 could be any size")
    full = tuple(total // max(known, 1) if size == -1 else size for size in sizes)
    require(math.prod(full) == total, "the sizes do not hold the elements", "shape")
    require(len(full) <= _HIGHEST_RANK, "there are too many sizes")
    require_size(full)
    return full


def reshape(x: Ball, shape: tuple[int, ...]) -> Ball:
    return x.reshape(_inferred(shape, x.size))


def flatten(x: Ball, start_dim: Axis = 0, end_dim: Axis = -1) -> Ball:
    start, stop = axis_of(x, start_dim), axis_of(x, end_dim) + 1
    require(start < stop, "the first axis comes after the last", "axis")
    return x.reshape((*x.shape[:start], math.prod(x.shape[start:stop]), *x.shape[stop:]))


def unflatten(x: Ball, dim: Axis, sizes: tuple[int, ...]) -> Ball:
    require(sizes, "there must be a size")
    axis = axis_within(x.ndim, dim)
    return x.reshape((*x.shape[:axis], *_inferred(sizes, x.shape[axis]), *x.shape[axis + 1 :]))


def squeeze(x: Ball, dim: Axis | tuple[Axis, ...] | None = None) -> Ball:
    chosen = axes_of(x, dim)
    return x.reshape([size for axis, size in enumerate(x.shape) if size != 1 or axis not in chosen])


def unsqueeze(x: Ball, dim: Axis) -> Ball:
    axis = axis_within(x.ndim + 1, dim)
    return x.reshape((*x.shape[:axis], 1, *x.shape[axis:]))


def transpose(x: Ball, dim0: Axis, dim1: Axis) -> Ball:
    first, second = axis_of(x, dim0), axis_of(x, dim1)
    return x.swapaxes(first, second) if x.ndim else x.reshape(())


def permute(x: Ball, dims: tuple[Axis, ...]) -> Ball:
    require(len(dims) == x.ndim, "every axis must be named", "rank")
    order = distinct_axes(x.ndim, dims)
    return x.move(lambda a: a.transpose(order))


def movedim(x: Ball, source: Axis | tuple[Axis, ...], destination: Axis | tuple[Axis, ...]) -> Ball:
    require(type(source) is type(destination), "both must be axes, or tuples of axes")
    old, new = (distinct_axes(x.ndim, d if isinstance(d, tuple) else (d,)) for d in (source, destination))
    require(len(old) == len(new) > 0, "each moved axis needs one destination")
    return x.move(lambda a: np.moveaxis(a, old, new))


def _factors(draw: st.DrawFn, total: int, count: int) -> Shape:
    """`count` sizes whose product is `total`, one of which is at times left to be inferred."""
    sizes = []
    for _ in range(count - 1):
        divisors = [n for n in range(1, min(total or 3, 70) + 1) if total % n == 0]
        sizes.append(pick(draw, divisors))
        total //= sizes[-1]
    sizes = shuffled(draw, [*sizes, total])
    if draw(one_in(3)):
        sizes[draw(between(0, count - 1)) if total else sizes.index(0)] = -1
    return tuple(sizes)


@composed
def _reshapes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    size = math.prod(shape)
    count = draw(weighted({1: 3, 2: 5, 3: 4, 4: 2, 6: 1, 0: 8 * (size == 1)}))
    return {"x": operand(draw, dtype, shape), "shape": _factors(draw, size, count) if count else ()}


@composed
def _flattens(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    start, end = sorted((draw(axes(len(shape))) for _ in range(2)), key=lambda d: d % max(len(shape), 1))
    x = operand(draw, dtype, shape)
    return {"x": x} if draw(one_in(5)) else {"x": x, "start_dim": start, "end_dim": end}


@composed
def _unflattens(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_rank=6))
    dim = draw(axes(len(shape)))
    sizes = _factors(draw, shape[dim], draw(weighted({2: 4, 1: 1, 3: 2})))
    return {"x": operand(draw, dtype, shape), "dim": dim, "sizes": sizes}


@composed
def _squeezes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = tuple(1 if draw(one_in(3)) else size for size in draw(shapes()))
    dim = draw(st.one_of(axes(len(shape)), st.none(), axis_tuples(max(len(shape), 1))))
    return {"x": operand(draw, dtype, shape), "dim": dim}


@composed
def _unsqueezes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=8))
    return {"x": operand(draw, dtype, shape), "dim": draw(axes(len(shape) + 1))}


@composed
def _transposes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    pair = axis_tuples(len(shape), min_size=2) if len(shape) > 1 else None
    dims = draw(pair) if pair is not None and not draw(one_in(8)) else [draw(axes(len(shape))) for _ in "01"]
    return {"x": operand(draw, dtype, shape), "dim0": dims[0], "dim1": dims[1]}


@composed
def _permutes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {"x": operand(draw, dtype, shape), "dims": draw(axis_tuples(len(shape), min_size=len(shape)))}


@composed
def _movedims(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    x, source = operand(draw, dtype, shape), draw(axis_tuples(len(shape)))
    destination = draw(axis_tuples(len(shape), min_size=len(source)))[: len(source)]
    if draw(one_in(2)):
        return {"x": x, "source": source, "destination": destination}
    return {"x": x, "source": source[0], "destination": destination[0]}


OPS = (
    Op("reshape", "shaping", _reshapes, reshape, ALL),
    Op("flatten", "shaping", _flattens, flatten, ALL),
    Op("unflatten", "shaping", _unflattens, unflatten, ALL),
    Op("squeeze", "shaping", _squeezes, squeeze, ALL),
    Op("unsqueeze", "shaping", _unsqueezes, unsqueeze, ALL),
    Op("transpose", "shaping", _transposes, transpose, ALL),
    Op("permute", "shaping", _permutes, permute, ALL),
    Op("movedim", "shaping", _movedims, movedim, ALL),
)
