"""A call of Paddle's API as a file has it: with the shapes of its tensors, and without their values."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fuzzops.core.tensor import Shape, dense_strides, strides_for

MOST_DEPTH, MOST_AXES = 16, 32
_DTYPES = {"int": "int64", "float": "float64", "complex": "complex128", "bool_": "bool", "uint16": "bfloat16"}
_DTYPES |= {"fp16": "float16", "fp32": "float32", "fp64": "float64", "bf16": "bfloat16"}


class Malformed(ValueError):
    """A line or a config cannot be read."""


@dataclass(frozen=True, slots=True)
class Blank:
    """A tensor whose values are still to come."""

    shape: Shape
    dtype: str
    strides: Shape | None = None
    range: tuple[float, float] | None = field(default=None, compare=False)
    """Within which its finite values lay, if the call was recorded."""

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def permuted(self, axes: Sequence[int]) -> "Blank":
        """The same memory, with its axes in another order."""
        if len(axes) != self.ndim:
            raise ValueError(f"{self} does not have {len(axes)} axes")
        if list(axes) == list(range(self.ndim)):
            return self
        shape = tuple(self.shape[axis] for axis in axes)
        old = self.strides or dense_strides(self.shape)
        strides = tuple(old[axis] for axis in axes)
        is_dense = strides == dense_strides(shape) or not self.size
        return replace(self, shape=shape, strides=None if is_dense else strides)

    def reshaped(self, *shape: int) -> "Blank":
        """A view stays one if it only gains or loses a first axis of length 1."""
        if self.strides and shape == (1, *self.shape):
            return replace(self, shape=shape, strides=(self.strides[0] * self.shape[0], *self.strides))
        if self.strides and shape and self.shape == (1, *shape):
            return replace(self, shape=shape, strides=self.strides[1:])
        return replace(self, shape=shape, strides=None)

    def resized(self, shape: Shape) -> "Blank":
        """Other lengths, with the axes in the same order in memory."""
        if self.strides is None or shape == self.shape:
            return replace(self, shape=shape)
        old = self.strides
        order = sorted(range(self.ndim), key=lambda axis: (-old[axis], self.shape[axis] == 1))
        return replace(self, shape=shape, strides=strides_for(shape, order, [min(step, 1) for step in old]))

    def __repr__(self) -> str:
        return f"{self.dtype}{list(self.shape)}"


def dtype_named(name: str) -> str:
    """From `numpy.float32`, `VarType.FP32` and the like. Paddle holds bfloat16 as uint16."""
    last = name.rpartition(".")[2].lower()
    return _DTYPES.get(last, last)


def blank(shape: Any, dtype: Any, strides: Any = None, named: Callable[[str], str] = dtype_named) -> Blank:
    """`named` translates the file's name of the dtype."""
    for name, numbers in (("shape", shape), ("strides", strides or ())):
        if not isinstance(numbers, (list, tuple)) or any(type(n) is not int or n < 0 for n in numbers):
            raise Malformed(f"a tensor's {name} must be a list of whole numbers, none below 0")
    if len(shape) > MOST_AXES:
        raise Malformed(f"a tensor has more than {MOST_AXES} axes")
    if math.prod(filter(None, shape)) >= 2**56:
        raise Malformed("a tensor's lengths are too large for any memory")
    if not isinstance(dtype, str):
        raise Malformed("a tensor's dtype must be a name")
    if strides and len(strides) != len(shape):
        raise Malformed("a tensor needs one stride for each axis")
    return Blank(tuple(shape), named(dtype), tuple(strides) if strides and all(shape) else None)


@dataclass(frozen=True, slots=True)
class Opaque:
    """An argument that no op takes, such as a place."""

    text: str


class ApiCall(NamedTuple):
    api: str
    """As in `paddle.nn.functional.relu`."""
    args: Sequence[Any]
    keywords: Mapping[str, Any]
