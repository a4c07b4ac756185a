"""New tensors and casts."""

from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import FLOATS, FORMATS
from fuzzops.op import DType, Op, Scalar, Unspecified, require, require_size

from .._dtypes import dtypes
from .._shapes import shapes
from .._tensors import operand
from .._values import scalars
from . import operands
from .operands import Arguments


def empty(shape: tuple[int, ...], dtype: DType, requires_grad: bool = False) -> tuple[Unspecified, Ball]:
    """The tensor, and its `requires_grad` flag."""
    require_size(shape)
    require(dtype in FORMATS or not requires_grad, "only a float tensor can require a gradient")
    return Unspecified(shape, dtype), Ball(requires_grad, "bool")


def cast(x: Ball, dtype: DType) -> Ball:
    return operands.cast(x, dtype)


def cast_scale(x: Ball, dtype: DType, scale: Scalar = 1) -> Ball:
    require(dtype in FORMATS, "the result must be a float")
    stored = operands.stored(x, dtype)
    return stored * operands.alike(stored, scale)


@st.composite
def _empties(draw: st.DrawFn, dtype: str) -> Arguments:
    return {
        "shape": draw(shapes()),
        "dtype": dtype,
        "requires_grad": dtype in FORMATS and draw(st.booleans()),
    }


@st.composite
def _casts(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes())), "dtype": draw(dtypes())}


@st.composite
def _cast_scales(draw: st.DrawFn, dtype: str) -> Arguments:
    result = draw(dtypes(among=FLOATS))
    return {"x": operand(draw, dtype, draw(shapes())), "dtype": result, "scale": draw(scalars(result))}


OPS = (
    Op("empty", "creation", _empties, empty),
    Op("cast", "creation", _casts, cast),
    Op("cast_scale", "creation", _cast_scales, cast_scale),
)
