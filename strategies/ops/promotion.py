"""Type promotion by torch's rules: the dtype in which operands of different types meet."""

from functools import lru_cache, reduce
from typing import Protocol

import numpy as np

from fuzzops.core.dtypes import FORMATS, PARTS, RANGES, SIGNED, UNSIGNED, Array, convert, fits, itemsize
from fuzzops.core.op import Scalar, Undefined, broadcast, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .operands import cast

Operand = Ball | Scalar

SCALAR_DTYPES = {bool: "bool", int: "int64", float: "float32"}
_STANDINGS = _WITH_AXES, _NO_AXES, _NUMBER = range(3)
COMPLEX_OF = {part: name for name, part in PARTS.items()}


class Typed(Protocol):
    """A ball, or the recipe for a tensor."""

    @property
    def dtype(self) -> str: ...

    @property
    def shape(self) -> Shape: ...


def kind(dtype: str) -> int:
    """Bools, integers, floats and complex numbers, in this order."""
    return (dtype != "bool") + (dtype in FORMATS) + (dtype in PARTS)


def can_meet(first: str, second: str) -> bool:
    """Wide unsigned integers meet only floats. A half type could need a complex type that is not covered."""
    low, high = sorted((first, second), key=kind)
    if high in PARTS:
        return low not in UNSIGNED[1:] and (low not in FORMATS or itemsize(low) > 2)
    return low == high or high in FORMATS or not {low, high} & {*UNSIGNED[1:]}


def _join(first: str, second: str) -> str:
    low, high = sorted((first, second), key=lambda name: (kind(name), itemsize(name)))
    if high in PARTS and low in FORMATS:
        return COMPLEX_OF[_join(PARTS.get(low, low), PARTS[high])]
    if low == high or kind(low) < kind(high) or itemsize(low) < itemsize(high):
        return high
    return "int16" if low in SIGNED or high in SIGNED else "float32"


def _overruled(strong: str, weak: str) -> str:
    """An operand of lower standing counts only if it is of a higher kind."""
    if kind(weak) <= kind(strong):
        return strong
    return COMPLEX_OF.get(strong, weak) if weak in PARTS else weak


def result_type(*operands: Typed | float, floating: bool = False) -> str:
    """Tensors with axes stand above 0-d ones, and those above Python numbers."""
    ranked = [
        (_NUMBER, SCALAR_DTYPES[type(operand)])
        if isinstance(operand, (int, float))
        else (_WITH_AXES if operand.shape else _NO_AXES, operand.dtype)
        for operand in operands
    ]
    return _promotion(tuple(ranked), floating)


@lru_cache(maxsize=4096)
def _promotion(operands: tuple[tuple[int, str], ...], floating: bool) -> str:
    """Of each operand its standing and its dtype."""
    tensors = [dtype for standing, dtype in operands if standing != _NUMBER]
    require(tensors, "one operand must be a tensor")
    require(all(can_meet(a, b) for a in tensors for b in tensors), "the dtypes have no promotion")
    standings = [[dtype for own, dtype in operands if own == standing] for standing in _STANDINGS]
    dtype = reduce(_overruled, [reduce(_join, names) for names in standings if names])
    return "float32" if floating and dtype not in FORMATS else dtype


def converted(x: Ball, dtype: str) -> Ball:
    """A cast that may add an imaginary part or drop it."""
    if x.is_complex == (dtype in PARTS) or dtype == "bool":
        return cast(x, dtype)
    if x.is_complex:
        real = Ball(x.value.real, PARTS[x.dtype], x.error)
        return cast(real.derived((x, lambda g: converted(g, x.dtype))), dtype)
    part = cast(x, PARTS[dtype])
    return Ball(part.value + 0j, dtype, part.error).derived((part, lambda g: converted(g, part.dtype)))


def brought_to(operand: Ball | float, dtype: str) -> Ball:
    """An operand as a ball of `dtype`. A single number that does not fit has no defined value there."""
    if isinstance(operand, Ball):
        if operand.dtype != dtype and dtype in RANGES and not operand.ndim:
            return brought_to(operand.value.item(), dtype)
        return converted(operand, dtype)
    if not fits(operand, dtype):
        raise Undefined(f"the constant does not fit {dtype}")
    if dtype not in FORMATS:
        return Ball(np.array(operand, dtype), dtype)
    # Only extended precision holds every 64-bit integer.
    value = np.array(operand, np.longdouble if float(operand) != operand else np.float64)
    part = PARTS.get(dtype, dtype)
    return converted(Ball(value, part, bounds.representation(value, part)), dtype)


def _with_own_backward(x: Ball | float, dtype: str, shape: Shape) -> Ball | float:
    """A composite widens an operand at each use, and adds up its gradient in the narrower dtype."""
    if not isinstance(x, Ball) or not x.tracked or itemsize(x.dtype) >= itemsize(dtype) or 0 in shape:
        return x
    return Ball(np.broadcast_to(x.value, shape), x.dtype, x.error).derived(
        (x, lambda g: x.gathered(g.widened(bounds.close(g.value, g.dtype))))
    )


def promoted(*operands: Ball | float, floating: bool = False, common: str | None = None) -> list[Ball]:
    """Operands that broadcast, in their result's dtype, or in `common` if a framework has another rule.

    A kernel may or may not round an operand to that dtype, so the rounding is part of its error.
    """
    shape = broadcast(*(operand.shape for operand in operands if isinstance(operand, Ball)))
    usual = result_type(*operands, floating=floating)
    dtype = common or usual
    return [brought_to(_with_own_backward(operand, dtype, shape), dtype) for operand in operands]


def working_dtypes(dtype: str, *operands: Ball | float) -> list[str]:
    """Of a result's `dtype` and those of its float operands, the least precise, and any of less range."""
    floats = [operand.dtype for operand in operands if isinstance(operand, Ball) and operand.is_float]
    if not floats:
        return [dtype]
    coarsest = max([dtype, *floats], key=lambda name: FORMATS[name].eps)
    return [coarsest, "float16"] if coarsest == "bfloat16" and "float16" in (dtype, *floats) else [coarsest]


def as_stored(x: Ball) -> Array:
    """The values of a promoted operand in a kernel that does round it."""
    return x.value if x.error is None else convert(x.value, x.dtype).astype(x.value.dtype)
