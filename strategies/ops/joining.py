"""Ops that join tensors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array
from fuzzops.core.op import Axis, Op, require
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in, shuffled, weighted
from .._shapes import shapes, sizes
from .._tensors import operand
from .operands import Arguments
from .placing import joined
from .selectors import axis_within, resized, room

# GPU kernels pass the addresses of a few tensors as arguments, and those of many through memory.
_COUNTS = weighted({2: 16, 1: 4, 3: 10, 4: 3, 5: 2, 9: 1, 17: 1})


def cat(tensors: tuple[Ball, ...], dim: Axis = 0) -> Ball:
    require(tensors, "there must be a tensor")
    require(len({tensor.ndim for tensor in tensors}) == 1, "the tensors must have one rank", "rank")
    axis = axis_within(tensors[0].ndim, dim)
    others = {resized(tensor.shape, axis, 0) for tensor in tensors}
    require(len(others) == 1, "the tensors must agree in all other axes", "shape")
    return joined(tensors, lambda arrays: np.concatenate(arrays, axis))


def stack(tensors: tuple[Ball, ...], dim: Axis = 0) -> Ball:
    require(tensors, "there must be a tensor")
    require(len({tensor.shape for tensor in tensors}) == 1, "the tensors must have one shape", "shape")
    axis = axis_within(tensors[0].ndim + 1, dim)
    return joined(tensors, lambda arrays: np.stack(arrays, axis))


def _raised(tensors: tuple[Ball, ...], at_least: Callable[[Array], Array]) -> tuple[Ball, ...]:
    return tuple(tensor.reshape(at_least(tensor.value).shape) for tensor in tensors)


def hstack(tensors: tuple[Ball, ...]) -> Ball:
    return cat(_raised(tensors, np.atleast_1d), int(any(tensor.ndim > 1 for tensor in tensors)))


def vstack(tensors: tuple[Ball, ...]) -> Ball:
    return cat(_raised(tensors, np.atleast_2d), 0)


def dstack(tensors: tuple[Ball, ...]) -> Ball:
    return cat(_raised(tensors, np.atleast_3d), 2)


def column_stack(tensors: tuple[Ball, ...]) -> Ball:
    return cat(tuple(x if x.ndim > 1 else x.reshape((x.size, 1)) for x in tensors), 1)


def _parts(draw: st.DrawFn, dtype: str, shape: tuple[int, ...], axis: int | None) -> tuple[object, ...]:
    """Tensors of `shape`, but for their lengths along `axis`."""
    count = draw(_COUNTS)
    parts = [shape] * count
    if axis is not None and not draw(one_in(4)):
        lengths = sizes(max_size=max(min(room(resized(shape, axis, count)), 300), 1))
        parts[1:] = [resized(shape, axis, draw(lengths)) for _ in parts[1:]]
    return tuple(operand(draw, dtype, part) for part in parts)


@composed
def _cats(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_elements=2100))
    dim = draw(axes(len(shape)))
    return {"tensors": _parts(draw, dtype, shape, dim), "dim": dim}


@composed
def _stacks(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=8, max_elements=2100))
    return {"tensors": _parts(draw, dtype, shape, None), "dim": draw(axes(len(shape) + 1))}


@composed
def _piles(draw: st.DrawFn, dtype: str, axis: int) -> Arguments:
    """For the op that joins along `axis` when the rank is high enough."""
    shape = draw(shapes(max_elements=2100))
    if len(shape) == 1:
        return {"tensors": _parts(draw, dtype, shape, 0 if axis == 1 else None)}
    return {"tensors": _parts(draw, dtype, shape, axis if axis < len(shape) else None)}


@composed
def _columns(draw: st.DrawFn, dtype: str) -> Arguments:
    """Vectors may stand among matrices."""
    shape = draw(shapes(max_elements=2100))
    tensors = _parts(draw, dtype, shape, 1 if len(shape) > 1 else None)
    if len(shape) == 2 and draw(one_in(2)):
        tensors = tuple(shuffled(draw, (*tensors, operand(draw, dtype, shape[:1]))))
    return {"tensors": tensors}


OPS = (
    Op("cat", "joining", _cats, cat, ALL),
    Op("stack", "joining", _stacks, stack, ALL),
    Op("hstack", "joining", partial(_piles, axis=1), hstack, ALL),
    Op("vstack", "joining", partial(_piles, axis=0), vstack, ALL),
    Op("dstack", "joining", partial(_piles, axis=2), dstack, ALL),
    Op("column_stack", "joining", _columns, column_stack, ALL),
)
