"""What references do with their arguments first: check them, and bring them to one dtype."""

from typing import Any

import numpy as np

from fuzzops.core.dtypes import FORMATS, RANGES, convert, fits
from fuzzops.core.op import Undefined, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

Arguments = dict[str, Any]


def axis_of(x: Ball, dim: int) -> int:
    """`dim` counted from the front. A 0-d tensor has one axis for this purpose."""
    rank = max(x.ndim, 1)
    require(-rank <= dim < rank, "the axis is out of range", "axis")
    return dim % rank


def axes_of(x: Ball, dim: int | Shape | None) -> Shape:
    """The axes that `dim` names; all of them for None."""
    if dim is None:
        return tuple(range(x.ndim))
    axes = tuple(axis_of(x, one) for one in (dim if isinstance(dim, tuple) else (dim,)))
    require(axes and len(set(axes)) == len(axes), "the axes must be distinct, and at least one")
    return axes if x.ndim else ()


def alike(x: Ball, other: Ball | float) -> Ball:
    """`other` as a ball of the dtype of `x`."""
    if isinstance(other, Ball):
        require(other.dtype == x.dtype, "the operands must have one dtype")
        return other
    if not fits(other, x.dtype):
        raise Undefined(f"the constant does not fit {x.dtype}")
    # Python's own type of a scalar takes part in the frameworks' type promotion.
    kind = bool if x.dtype == "bool" else (int, float) if x.is_float else int
    require(isinstance(other, kind), f"the scalar is of a higher kind than {x.dtype}")
    return x.constant(other)


def cast(x: Ball, dtype: str | None) -> Ball:
    """Floats round, or are truncated to integers, which they must fit. Integers wrap."""
    if dtype is None or dtype == x.dtype:
        return x
    if dtype == "bool":
        return Ball(x.value != 0, dtype)
    if dtype in FORMATS:
        if x.is_float:
            return x.rounded_to(dtype)
        # Only extended precision holds every 64-bit integer.
        value = x.value.astype(np.longdouble if x.value.itemsize == 8 else np.float64)
        return Ball(value, dtype, bounds.representation(value, dtype))
    if not x.is_float:
        return Ball(convert(x.value, dtype), dtype)
    low, high = RANGES[dtype]
    whole = np.trunc(x.value)
    defined = (whole >= float(low)) & (whole < float(high + 1))
    return Ball(convert(np.where(defined, whole, 0), dtype), dtype).undecided(~defined)


def stored(x: Ball, dtype: str | None) -> Ball:
    """A cast ahead of further work. What overflows on the way is not judged."""
    result = cast(x, dtype)
    return result if result.error is None else result.widened(0.0)


def as_float(x: Ball) -> Ball:
    """Integers and bools become float32 where an op's result is a float."""
    return x if x.is_float else stored(x, "float32")
