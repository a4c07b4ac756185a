"""The boundary features of a call: the classes into which its structure falls.

They are finer than the features of a trigger, and are part of no identity, so they may be changed freely.
"""

import bisect
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.features import HUGE_INTEGER, layout_of
from fuzzops.core.tensor import Shape, Tensor

# The least of each class. Lengths change class past the widths of vectors, warps and tiles.
_LENGTHS = (0, 1, 2, 8, 33, 129, 1025)
_RANKS = (0, 1, 2, 3, 4, 5, 7)
_COUNTS = (0, 1, 2, 3, 8, HUGE_INTEGER)
# The float32 elements of an AVX2 register. What is left of a row after whole vectors takes other code.
_VECTOR = 8
# The least scalar that int8 cannot hold.
_LARGE_SCALAR = 2**7


@lru_cache(maxsize=1024)
def _class(number: int, starts: tuple[int, ...]) -> str:
    place = bisect.bisect(starts, number)
    low, high = starts[place - 1], starts[place] - 1 if place < len(starts) else None
    return str(low) if low == high else f"{low}+" if high is None else f"{low}-{high}"


def _layouts(tensor: Tensor) -> Iterator[str]:
    """Beside an offset only the most unusual trait counts, which keeps the pairs few."""
    layout = layout_of(tensor)
    if layout.has_offset:
        yield "offset"
    if layout.is_expanded:
        yield "expanded"
    elif layout.is_transposed:
        yield "transposed"
    elif layout.is_stepped:
        yield "stepped"
    elif layout.is_sliced:
        yield "sliced"


def _of_shape(shape: Shape) -> Iterator[str]:
    yield f"rank {_class(len(shape), _RANKS)}"
    yield f"{_class(math.prod(shape), _LENGTHS)} elements"
    if shape:
        yield f"rows of {_class(shape[-1], _LENGTHS)}"
        if shape[-1] > _VECTOR and shape[-1] % _VECTOR:
            yield "rows with a tail"
    if len(shape) > 1:
        yield "wide" if shape[-1] > shape[-2] else "tall" if shape[-1] < shape[-2] else "square"


def _of_operand(tensor: Tensor, first: Tensor) -> Iterator[str]:
    if tensor.dtype != first.dtype:
        yield "of another dtype" if tensor.dtype[0] == first.dtype[0] else tensor.dtype
    yield "0-d" if not tensor.ndim else "alike" if tensor.shape == first.shape else "of another shape"


def _of_axis(axis: int, shape: Shape) -> Iterator[str]:
    if axis < 0:
        yield "negative"
    if -len(shape) <= axis < len(shape):
        place = axis % len(shape)
        yield "last" if place == len(shape) - 1 else "inner" if place else "first"
        yield f"of length {_class(shape[axis], _LENGTHS)}"


def _of_number(number: float) -> str:
    if not math.isfinite(number) or number in (0, 1):
        return f"{number:g}"
    if number < 1:
        return "negative" if number < 0 else "below 1"
    return "above 1" if number < _LARGE_SCALAR else "large"


def _of_argument(role: str, value: Any, shape: Shape) -> Iterator[str]:
    if isinstance(value, tuple):
        yield f"of {_class(len(value), _COUNTS)}"
        if plain := [item for item in value if not isinstance(item, (Tensor, tuple))]:
            if len(set(plain)) > 1:
                yield "uneven"
            yield from (name for item in plain for name in _of_argument(role, item, shape))
    elif type(value) is int and role == "axis":
        yield from _of_axis(value, shape)
    elif type(value) is int and role != "scalar":
        yield "negative" if value < 0 else _class(value, _COUNTS)
        if abs(value) > min(shape[-2:], default=math.inf):
            yield "past an axis"
    else:
        yield _of_number(value) if type(value) in (int, float) else str(value)


def of(case: Case) -> list[str]:
    """Its dtype comes first."""
    op = catalogue.op_of(case)
    found, first = [op.dtype_of(case.args)], next(iter(case.tensors.values()), None)
    shape = first.shape if first else ()
    found += _of_shape(shape) if first else ()
    for name, tensor in case.tensors.items():
        owner = op.parameter(name).name
        found += (f"{owner} {layout}" for layout in _layouts(tensor))
        if first and tensor is not first:
            found += (f"{owner} {name}" for name in _of_operand(tensor, first))
    for name, value in case.args.items():
        if not isinstance(value, Tensor):
            found += (f"{name} {feature}" for feature in _of_argument(op.parameters[name].role, value, shape))
    return found
