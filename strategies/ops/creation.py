"""New tensors and casts."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FLOAT8, FLOATS, FORMATS, STORED
from fuzzops.core.op import DType, Op, Scalar, Selector, StoredDType, Unspecified, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._dtypes import dtypes
from .._shapes import shapes, sizes
from .._tensors import index_operand, operand
from .._values import scalars
from . import float8, operands
from .operands import Arguments
from .placing import fill_values
from .promotion import SCALAR_DTYPES, brought_to, converted

# One in so many casts is to float8.
_FLOAT8_RESULTS = 8


def empty(shape: tuple[int, ...], dtype: DType, requires_grad: bool = False) -> tuple[Unspecified, Ball]:
    """The tensor, and its `requires_grad` flag."""
    require_size(shape)
    require(dtype in FORMATS or not requires_grad, "only a float tensor can require a gradient")
    return Unspecified(shape, dtype), Ball(requires_grad, "bool")


def empty_like(x: Ball, dtype: DType | None = None) -> tuple[Unspecified | Ball]:
    return (Unspecified(x.shape, dtype or x.dtype),)


def cast(x: Ball, dtype: StoredDType, *, saturates: bool = False) -> Ball:
    """`saturates` says what becomes of a value that is too large for float8."""
    if dtype == x.dtype or not (x.dtype in FLOAT8 or dtype in FLOAT8):
        return converted(x, dtype)
    require(not x.tracked, "float8 has no gradient")
    x = float8.decoded(x) if x.dtype in FLOAT8 else x
    return (
        float8.encoded(converted(x, "float32"), dtype, saturates) if dtype in FLOAT8 else converted(x, dtype)
    )


def cast_scale(x: Ball, dtype: DType, scale: Scalar = 1) -> Ball:
    require(dtype in FLOATS, "the result must be a float")
    stored = operands.stored(x, dtype)
    return stored * operands.alike(stored, scale)


def full(shape: Shape, fill_value: Scalar, dtype: DType | None = None) -> Ball:
    require_size(shape)
    value = brought_to(fill_value, dtype or SCALAR_DTYPES[type(fill_value)])
    return Ball(np.broadcast_to(value.value, shape), value.dtype, value.error)


def full_like(x: Ball, fill_value: Scalar, dtype: DType | None = None) -> Ball:
    return full(x.shape, fill_value, dtype or x.dtype)


def _constants(name: str, number: int) -> tuple[Op, Op]:
    def new(shape: Shape, dtype: DType) -> Ball:
        return full(shape, number, dtype)

    def like(x: Ball, dtype: DType | None = None) -> Ball:
        return full_like(x, number, dtype)

    return Op(name, "creation", _news, new, ALL), Op(f"{name}_like", "creation", _likes, like, ALL)


def eye(n: int, dtype: DType, m: int | None = None) -> Ball:
    shape = (n, n if m is None else m)
    require_size(shape)
    return converted(Ball(np.eye(*shape, dtype=bool), "bool"), dtype)


def one_hot(
    x: Selector, num_classes: int = -1, on_value: Scalar = 1, off_value: Scalar = 0, *, dtype: str = "int64"
) -> Ball:
    """With `num_classes=-1` the largest index is the last class."""
    require(x.dtype in ("int32", "int64"), "the indices must be int32 or int64")
    require(type(on_value) is type(off_value) is int, "the values must be integers")
    require(num_classes >= -1, "the number of classes is negative", "count")
    require(x.size or num_classes > 0, "there are no classes")
    classes = int(x.value.max()) + 1 if num_classes == -1 else num_classes
    require(((x.value >= 0) & (x.value < classes)).all(), "an index is out of range", "index")
    require_size((*x.shape, classes))
    hot = x.value[..., None] == np.arange(classes)
    return brought_to(on_value, dtype).select(hot, brought_to(off_value, dtype))


@composed
def _news(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"shape": draw(shapes()), "dtype": dtype}


@composed
def _empties(draw: st.DrawFn, dtype: str) -> Arguments:
    return draw(_news(dtype)) | {"requires_grad": dtype in FORMATS and draw(one_in(2))}


@composed
def _fulls(draw: st.DrawFn, dtype: str) -> Arguments:
    drawn = draw(_news(dtype)) | {"fill_value": draw(fill_values(dtype))}
    return drawn | {"dtype": None} if dtype in SCALAR_DTYPES.values() and draw(one_in(3)) else drawn


@composed
def _likes(draw: st.DrawFn, dtype: str) -> Arguments:
    x = operand(draw, dtype, draw(shapes()), differentiable=False)
    return {"x": x, "dtype": draw(dtypes(among=ALL)) if draw(one_in(3)) else None}


@composed
def _full_likes(draw: st.DrawFn, dtype: str) -> Arguments:
    drawn = draw(_likes(dtype))
    return drawn | {"fill_value": draw(fill_values(drawn["dtype"] or dtype))}


@composed
def _eyes(draw: st.DrawFn, dtype: str) -> Arguments:
    m = draw(sizes(max_size=257)) if draw(one_in(2)) else None
    return {"n": draw(sizes(max_size=129)), "dtype": dtype, "m": m}


@composed
def _one_hots(draw: st.DrawFn, _: str) -> Arguments:
    classes = draw(sizes(min_size=1, max_size=1025))
    shape = draw(shapes(max_rank=8, max_elements=16400 // classes))
    inferred = all(shape) and draw(one_in(3))
    drawn = {"x": index_operand(draw, shape, classes), "num_classes": -1 if inferred else classes}
    valued = draw(one_in(5))
    return drawn | {name: draw(scalars("int64")) for name in ("on_value", "off_value") if valued}


@composed
def _casts(draw: st.DrawFn, dtype: str) -> Arguments:
    result = pick(draw, FLOAT8) if draw(one_in(_FLOAT8_RESULTS)) else draw(dtypes(among=ALL))
    has_gradient = dtype not in FLOAT8 and result not in FLOAT8
    return {"x": operand(draw, dtype, draw(shapes()), differentiable=has_gradient), "dtype": result}


@composed
def _cast_scales(draw: st.DrawFn, dtype: str) -> Arguments:
    result = draw(dtypes(among=FLOATS))
    return {"x": operand(draw, dtype, draw(shapes())), "dtype": result, "scale": draw(scalars(result))}


OPS = (
    Op("empty", "creation", _empties, empty),
    Op("empty_like", "creation", _likes, empty_like, ALL),
    Op("cast", "creation", _casts, cast, STORED),
    Op("cast_scale", "creation", _cast_scales, cast_scale),
    *_constants("zeros", 0),
    *_constants("ones", 1),
    Op("full", "creation", _fulls, full, ALL),
    Op("full_like", "creation", _full_likes, full_like, ALL),
    Op("eye", "creation", _eyes, eye, ALL),
    Op("one_hot", "creation", _one_hots, one_hot, ("int64",)),
)
