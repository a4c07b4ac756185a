"""Ops that repeat elements."""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import Axis, Op, Selector, broadcast, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import between, composed, one_in, pick, shuffled, weighted
from .._shapes import broadcastable_shapes, draw_broadcastable, shapes, sizes
from .._tensors import index_operand, operand
from .operands import Arguments, alike
from .placing import stretched
from .selectors import axis_within, integers_of, resized, room


def expand(x: Ball, size: tuple[int, ...]) -> Ball:
    added = len(size) - x.ndim
    require(added >= 0, "there are fewer sizes than axes", "rank")
    shape = tuple(x.shape[i - added] if n == -1 and i >= added else n for i, n in enumerate(size))
    require_size(shape)
    return stretched(x, shape)


def repeat(x: Ball, repeats: tuple[int, ...]) -> Ball:
    require(len(repeats) >= x.ndim, "each axis needs a count")
    require_size(repeats)
    padded = (1,) * (len(repeats) - x.ndim) + x.shape
    require_size([size * count for size, count in zip(padded, repeats, strict=True)])
    return x.move(lambda a: np.tile(a, repeats))


def repeat_interleave(x: Ball, repeats: Selector | int, dim: Axis | None = None) -> Ball:
    x, axis = (x.reshape((x.size,)), 0) if dim is None else (x, axis_within(x.ndim, dim))
    counts = integers_of(repeats) if isinstance(repeats, Ball) else np.array(repeats)
    require(counts.ndim <= 1, "the counts must be a vector")
    require(counts.size in (1, x.shape[axis]), "there must be one count, or one for each element", "shape")
    require_size([int(counts.min(initial=0)), int(counts.max(initial=0))])
    require_size(resized(x.shape, axis, int(np.broadcast_to(counts, x.shape[axis]).sum())))
    return x.move(lambda a: np.repeat(a, counts, axis))


def broadcast_tensors(tensors: tuple[Ball, ...]) -> tuple[Ball, ...]:
    require(tensors, "there must be a tensor")
    shape = broadcast(*(tensor.shape for tensor in tensors))
    return tuple(stretched(alike(tensors[0], tensor), shape) for tensor in tensors)


def meshgrid(tensors: tuple[Ball, ...], indexing: Literal["ij", "xy"] = "ij") -> tuple[Ball, ...]:
    require(all(tensor.ndim <= 1 for tensor in tensors), "the tensors must be vectors or 0-d", "rank")
    places = list(range(len(tensors)))
    if indexing == "xy":
        places[:2] = places[:2][::-1]
    pairs = zip(tensors, places, strict=True)
    return broadcast_tensors(
        tuple(x.reshape(resized((1,) * len(tensors), axis, x.size)) for x, axis in pairs)
    )


@composed
def _expands(draw: st.DrawFn, dtype: str) -> Arguments:
    size = draw(shapes())
    shape = tuple(1 if draw(one_in(3)) else n for n in draw_broadcastable(draw, size))
    own = (None,) * (len(size) - len(shape)) + shape
    size = tuple(-1 if n == old and draw(one_in(4)) else n for n, old in zip(size, own, strict=True))
    return {"x": operand(draw, dtype, shape), "size": size}


@composed
def _repeats(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=7, max_elements=1100))
    repeats: list[int] = []
    for _ in range(len(shape) + draw(weighted({0: 6, 1: 2, 2: 1}))):
        most = min(room((*shape, *repeats)), 70)
        repeats.append(1 if draw(one_in(3)) else draw(sizes(max_size=most)))
    return {"x": operand(draw, dtype, shape), "repeats": tuple(shuffled(draw, repeats))}


@composed
def _interleavings(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_elements=2100))
    dim = None if not shape or draw(one_in(4)) else draw(axes(len(shape)))
    args: Arguments = {"x": operand(draw, dtype, shape), "dim": dim}
    count = draw(sizes(max_size=min(room(shape), 70)))
    if draw(one_in(2)):
        return {**args, "repeats": count}
    length = math.prod(shape) if dim is None else shape[dim]
    counts = pick(draw, [(length,)] * 6 + [(1,), ()])
    return {**args, "repeats": index_operand(draw, counts, count + 1)}


@composed
def _broadcasts(draw: st.DrawFn, dtype: str) -> Arguments:
    partners = broadcastable_shapes(draw(shapes(max_elements=2100)))
    count = draw(weighted({2: 5, 1: 1, 3: 3, 5: 1}))
    return {"tensors": tuple(operand(draw, dtype, draw(partners)) for _ in range(count))}


@composed
def _grids(draw: st.DrawFn, dtype: str) -> Arguments:
    lengths = draw(shapes(min_rank=1, max_rank=6, max_elements=2100))
    tensors = tuple(operand(draw, dtype, () if n == 1 and draw(one_in(3)) else (n,)) for n in lengths)
    return {"tensors": tensors, "indexing": ("ij", "xy")[draw(between(0, 1))]}


OPS = (
    Op("expand", "repeating", _expands, expand, ALL),
    Op("repeat", "repeating", _repeats, repeat, ALL),
    Op("repeat_interleave", "repeating", _interleavings, repeat_interleave, ALL),
    Op("broadcast_tensors", "repeating", _broadcasts, broadcast_tensors, ALL, broadcasts=True),
    Op("meshgrid", "repeating", _grids, meshgrid, ALL),
)
