"""Ops that keep some elements and replace the others."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import FLOATS, SIGNED, Array
from fuzzops.op import Op, Scalar, Selector, broadcast, require, require_size

from .._arguments import diagonals
from .._choices import one_in
from .._shapes import broadcastable_shapes, shapes, sizes
from .._tensors import operand
from .._values import scalars
from .operands import Arguments, alike


def _offsets(x: Ball) -> Array:
    """The number of the diagonal that each element of a matrix lies on."""
    require(x.ndim >= 2, "x must have at least two axes")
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
    require(x.ndim in (1, 2), "x must be a vector or a matrix")
    if x.ndim == 2:
        return x.move(lambda a: a[_offsets(x) == diagonal])
    require_size((x.size + abs(diagonal),) * 2)
    return x.move(lambda a: np.diag(a, diagonal))


def masked_fill(x: Ball, mask: Selector, value: Ball | Scalar) -> Ball:
    require(mask.dtype == "bool", "the mask must be bool")
    require(not isinstance(value, Ball) or value.ndim == 0, "a tensor value must be 0-d")
    broadcast(x.shape, mask.shape)
    return x.select(~mask.value, alike(x, value))


def where(condition: Selector, x: Ball | Scalar, other: Ball | Scalar) -> Ball:
    require(condition.dtype == "bool", "the condition must be bool")
    tensors = [side for side in (x, other) if isinstance(side, Ball)]
    require(tensors, "one side must be a tensor")
    broadcast(condition.shape, *(side.shape for side in tensors))
    return alike(tensors[0], x).select(condition.value, alike(tensors[0], other))


@st.composite
def _triangles(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2))
    return {"x": operand(draw, dtype, shape), "diagonal": draw(diagonals(*shape[-2:]))}


@st.composite
def _scaled_triangles(draw: st.DrawFn, dtype: str) -> Arguments:
    return {**draw(_triangles(dtype)), "fill_value": draw(scalars(dtype)), "scale": draw(scalars(dtype))}


@st.composite
def _diags(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(2)):
        shape = draw(shapes(min_rank=2, max_rank=2))
        return {"x": operand(draw, dtype, shape), "diagonal": draw(diagonals(*shape))}
    size = draw(sizes(max_size=65))
    return {"x": operand(draw, dtype, (size,)), "diagonal": draw(diagonals(9, 9, allow_far=False))}


@st.composite
def _masked_fills(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {
        "x": operand(draw, dtype, draw(broadcastable_shapes(shape)) if draw(one_in(2)) else shape),
        "mask": operand(draw, "bool", draw(broadcastable_shapes(shape))),
        "value": operand(draw, dtype, ()) if draw(one_in(3)) else draw(scalars(dtype, allow_overflow=True)),
    }


@st.composite
def _wheres(draw: st.DrawFn, dtype: str) -> Arguments:
    sides = broadcastable_shapes(draw(shapes()))
    args: Arguments = {"condition": operand(draw, "bool", draw(sides))}
    scalar = draw(st.sampled_from(("", "", "", "", "x", "other")))
    for name in ("x", "other"):
        args[name] = draw(scalars(dtype)) if name == scalar else operand(draw, dtype, draw(sides))
    return args


OPS = (
    Op("tril", "masking", _triangles, tril),
    Op("triu", "masking", _triangles, triu),
    Op("diag", "masking", _diags, diag),
    Op("fused_scale_tril", "masking", _scaled_triangles, fused_scale_tril, (*FLOATS, *SIGNED, "uint8")),
    Op("masked_fill", "masking", _masked_fills, masked_fill, broadcasts=True),
    Op("where", "masking", _wheres, where, broadcasts=True),
)
