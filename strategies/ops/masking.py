"""Ops that keep some elements and replace the others."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FLOATS, SIGNED, Array
from fuzzops.core.op import Op, Scalar, Selector, broadcast, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import diagonals
from .._choices import composed, one_in, pick, weighted
from .._shapes import broadcastable_shapes, draw_broadcastable, shapes, sizes
from .._tensors import operand
from .._values import scalars
from .operands import Arguments, alike
from .placing import fill_values, picked, places_of, stretched, written
from .selectors import flags_of, mask_operand


def _offsets(x: Ball) -> Array:
    """The number of the diagonal that each element of a matrix lies on."""
    require(x.ndim >= 2, "x must have at least two axes", "rank")
    return np.arange(x.shape[-1]) - np.arange(x.shape[-2])[:, None]


def tril(x: Ball, diagonal: int = 0) -> Ball:
    return x.select(_offsets(x) <= diagonal, 0)


def triu(x: Ball, diagonal: int = 0) -> Ball:
    return x.select(_offsets(x) >= diagonal, 0)


def fused_scale_tril(x: Ball, diagonal: int = 0, fill_value: Scalar = 0, scale: Scalar = 1) -> Ball:
    # Backward may mask the gradient before it scales it, and 0 times an infinity is NaN.
    scaled = x.gradient_undecided(not np.isfinite(float(scale))) * alike(x, scale)
    return scaled.select(_offsets(x) <= diagonal, alike(x, fill_value))


def diag(x: Ball, diagonal: int = 0) -> Ball:
    require(x.ndim in (1, 2), "x must be a vector or a matrix", "rank")
    if x.ndim == 2:
        return x.move(lambda a: a[_offsets(x) == diagonal])
    require_size((x.size + abs(diagonal),) * 2)
    return x.move(lambda a: np.diag(a, diagonal))


def masked_fill(x: Ball, mask: Selector, value: Ball | Scalar) -> Ball:
    require(not isinstance(value, Ball) or value.ndim == 0, "a tensor value must be 0-d")
    broadcast(x.shape, mask.shape)
    return x.select(~flags_of(mask), alike(x, value))


def where(condition: Selector, x: Ball | Scalar, other: Ball | Scalar) -> Ball:
    tensors = [side for side in (x, other) if isinstance(side, Ball)]
    require(tensors, "one side must be a tensor")
    broadcast(condition.shape, *(side.shape for side in tensors))
    return alike(tensors[0], x).select(flags_of(condition), alike(tensors[0], other))


def masked_select(x: Ball, mask: Selector) -> Ball:
    shape = broadcast(x.shape, mask.shape)
    return picked(x, np.broadcast_to(places_of(x.shape), shape)[np.broadcast_to(flags_of(mask), shape)])


def masked_scatter(x: Ball, mask: Selector, source: Ball) -> Ball:
    """The first elements of `source`, in their order, go where the mask is true."""
    require(broadcast(x.shape, mask.shape) == x.shape, "the mask must broadcast to x")
    places = np.flatnonzero(flags_of(stretched(mask, x.shape)))
    require(places.size <= source.size, "the source has too few elements", "shape")
    return written(x, places, picked(source, np.arange(places.size)))


@composed
def _triangles(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2))
    return {"x": operand(draw, dtype, shape), "diagonal": draw(diagonals(*shape[-2:]))}


@composed
def _scaled_triangles(draw: st.DrawFn, dtype: str) -> Arguments:
    return {**draw(_triangles(dtype)), "fill_value": draw(scalars(dtype)), "scale": draw(scalars(dtype))}


@composed
def _diags(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(2)):
        shape = draw(shapes(min_rank=2, max_rank=2))
        return {"x": operand(draw, dtype, shape), "diagonal": draw(diagonals(*shape))}
    size = draw(sizes(max_size=65))
    return {"x": operand(draw, dtype, (size,)), "diagonal": draw(diagonals(9, 9, allow_far=False))}


@composed
def _maskings(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {
        "x": operand(draw, dtype, draw_broadcastable(draw, shape) if draw(one_in(2)) else shape),
        "mask": operand(draw, "bool", draw_broadcastable(draw, shape)),
    }


@composed
def _masked_fills(draw: st.DrawFn, dtype: str) -> Arguments:
    value = operand(draw, dtype, ()) if draw(one_in(3)) else draw(fill_values(dtype))
    return {**draw(_maskings(dtype)), "value": value}


@composed
def _masked_scatters(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    mask = mask_operand(draw, draw_broadcastable(draw, shape))
    needed = mask.count * math.prod(shape) // max(math.prod(mask.shape), 1)
    source = shape if draw(one_in(3)) else (needed + draw(weighted({0: 3, 1: 1, 5: 1})),)
    return {"x": operand(draw, dtype, shape), "mask": mask, "source": operand(draw, dtype, source)}


@composed
def _wheres(draw: st.DrawFn, dtype: str) -> Arguments:
    sides = broadcastable_shapes(draw(shapes()))
    args: Arguments = {"condition": operand(draw, "bool", draw(sides))}
    scalar = pick(draw, ("", "", "", "", "x", "other"))
    for name in ("x", "other"):
        args[name] = draw(scalars(dtype)) if name == scalar else operand(draw, dtype, draw(sides))
    return args


OPS = (
    Op("tril", "masking", _triangles, tril, ALL),
    Op("triu", "masking", _triangles, triu, ALL),
    Op("diag", "masking", _diags, diag, ALL),
    Op("fused_scale_tril", "masking", _scaled_triangles, fused_scale_tril, (*FLOATS, *SIGNED, "uint8")),
    Op("masked_fill", "masking", _masked_fills, masked_fill, ALL, broadcasts=True),
    Op("masked_select", "masking", _maskings, masked_select, ALL, broadcasts=True),
    Op("masked_scatter", "masking", _masked_scatters, masked_scatter, ALL),
    Op("where", "masking", _wheres, where, ALL, broadcasts=True),
)
