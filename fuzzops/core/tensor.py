"""A tensor as plain data: its values, and how they lie in memory."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array

Shape = tuple[int, ...]

MAX_ELEMENTS = 2**24
"""The most elements that a tensor, its storage or a result may have."""

# What lies in the gaps of a view. It is unlike the values that shrinking prefers, so a kernel that
# ignores strides keeps failing as its case shrinks.
GAP_VALUE = 7

CONJUGATE, NEGATIVE = "conjugate", "negative"
LAZY_DTYPES = {CONJUGATE: dtypes.COMPLEX, NEGATIVE: ("float16", "float32", "float64")}
"""The lazy views, and the dtypes that have each. A negative one is the imaginary part of a conjugate one."""


def strides_for(shape: Shape, order: Sequence[int], steps: Sequence[int]) -> Shape:
    """Strides, in elements, with the axes laid out from outermost to innermost as in `order`.

    `steps[axis]` is 1 for a dense axis, more for a sliced one and 0 for an expanded one.
    """
    strides = [0] * len(shape)
    extent = 1
    for axis in reversed(order):
        if steps[axis]:
            strides[axis] = extent * steps[axis]
            extent = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


def dense_strides(shape: Shape) -> Shape:
    return strides_for(shape, range(len(shape)), [1] * len(shape))


def every_other(shape: Shape) -> Shape:
    """The strides of the plainest strided view, which skips every other element of the last axis."""
    return strides_for(shape, range(len(shape)), [1] * (len(shape) - 1) + [2])


def channels_last(shape: Shape) -> Shape | None:
    """The dense strides with the second axis innermost. Only images and volumes with elements have them."""
    if len(shape) not in (4, 5) or not all(shape):
        return None
    return strides_for(shape, [0, *range(2, len(shape)), 1], [1] * len(shape))


def storage_size(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + 1 + sum(map(operator.mul, shape, strides)) - sum(strides)


@dataclass(frozen=True, eq=False, init=False)
class Tensor:
    """A tensor's values and how they lie in memory.

    `values` has the tensor's shape, whatever its layout; bfloat16 values are held as float32.
    `strides` and `offset` count elements. With `strides=None` the tensor is contiguous and owns
    its storage.
    """

    dtype: str
    values: Array
    strides: Shape | None = None
    offset: int = 0
    requires_grad: bool = False
    lazy: str = ""
    """The lazy view that it is, if its dtype has that. Such a view conjugates or negates what it reads
    from memory, and `values` are what comes of that. A framework without them holds `values`."""

    def __init__(
        self,
        dtype: str,
        values: Array,
        strides: Shape | None = None,
        offset: int = 0,
        requires_grad: bool = False,
        lazy: str = "",
    ) -> None:
        # A frozen dataclass's own takes twice as long, and a case needs ten tensors on its way.
        own = self.__dict__
        own["dtype"], own["values"], own["strides"] = dtype, values, strides
        own["offset"], own["requires_grad"] = offset, requires_grad
        if lazy and dtype in LAZY_DTYPES[lazy]:
            own["lazy"] = lazy

    @property
    def shape(self) -> Shape:
        return self.values.shape

    @property
    def ndim(self) -> int:
        return self.values.ndim

    @property
    def size(self) -> int:
        return self.values.size

    @cached_property
    def in_memory(self) -> Tensor:
        """The tensor of which this is a lazy view."""
        if not self.lazy:
            return self
        values = np.array((np.conjugate if self.lazy == CONJUGATE else np.negative)(self.values), order="C")
        return Tensor(self.dtype, values, self.strides, self.offset, self.requires_grad)

    def storage(self) -> Array:
        """A new flat array that holds the values at this tensor's strides and offset."""
        if self.strides is None:
            return self.values.flatten()
        storage = np.empty(storage_size(self.shape, self.strides, self.offset), self.values.dtype)
        storage.fill(GAP_VALUE)
        self._view(storage)[...] = self.values
        return storage

    def numpy(self) -> Array:
        """A new array with this tensor's values and layout."""
        return self.values.copy() if self.strides is None else self._view(self.storage())

    def gaps(self) -> Array:
        """The places in the storage that hold none of the tensor's elements."""
        if self.strides is None:
            return np.zeros(0, np.int64)
        unused = np.ones(storage_size(self.shape, self.strides, self.offset), bool)
        self._view(unused)[...] = False
        return unused.nonzero()[0]

    @property
    def overlaps(self) -> bool:
        return any(not step and size > 1 for step, size in zip(self.strides or (), self.shape, strict=False))

    def same_as(self, other: Tensor) -> bool:
        """Whether the dtypes, shapes and values are equal. All NaNs are, and so are the two zeros."""
        ours, theirs = self.values, other.values
        if self.dtype != other.dtype or ours.shape != theirs.shape:
            return False
        return ours.tobytes() == theirs.tobytes() or np.array_equal(ours, theirs, equal_nan=True)

    def _view(self, storage: Array) -> Array:
        strides = [stride * storage.itemsize for stride in self.strides or ()]
        return np.ndarray(self.shape, storage.dtype, storage, self.offset * storage.itemsize, strides)

    def with_values(self, values: Array) -> Tensor:
        """The same layout around other values. Along an expanded axis the first of them is kept."""
        if self.strides is not None and 0 in self.strides:
            first = tuple(slice(None) if stride else slice(1) for stride in self.strides)
            kept, values = values[first], np.empty(values.shape, values.dtype)
            values[...] = kept
        return Tensor(self.dtype, values, self.strides, self.offset, self.requires_grad, self.lazy)

    def untracked(self) -> Tensor:
        return Tensor(self.dtype, self.values, self.strides, self.offset, False, self.lazy)

    def __reduce__(self) -> tuple[Any, ...]:
        # NumPy 1 cannot read the pickles of NumPy 2, and a worker may have either.
        values = self.values
        carried = self.dtype, values.shape, _code_of(values.dtype), values.tobytes()
        if self.strides is None and not (self.requires_grad or self.lazy):
            return _received, carried
        return _received, (*carried, self.strides, self.offset, self.requires_grad, self.lazy)


# A string that recurs is pickled once for a whole batch.
_code_of, _dtype_of = cache(operator.attrgetter("str")), cache(np.dtype)


def _received(dtype: str, shape: Shape, code: str, data: bytes, *rest: Any) -> Tensor:
    values: Array = np.ndarray(shape, _dtype_of(code), data)
    return Tensor(dtype, values, *rest) if rest else Tensor(dtype, values)
