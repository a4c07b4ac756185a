"""Moves the tensors of many cases to a device and back in a few copies, since each copy waits for it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import CHANNELS_LAST_UPSTREAM, STRIDED_UPSTREAM, Case
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import GAP_VALUE, Shape, Tensor, dense_strides, every_other, storage_size
from fuzzops.worker import bulk_copy
from fuzzops.worker.framework import Framework

MOST_ELEMENTS = 2**16
"""A larger tensor is worth a copy of its own, and should not be held twice."""
# So many freed blocks of a size are overwritten, since a call may allocate others before its result.
_OVERWRITTEN_BLOCKS = 5
# A pattern on the device is repeated so often whenever it is too short. Two steps serve most results.
_GROWTH = 16

_dense_strides = lru_cache(maxsize=1024)(dense_strides)


class Transfer:
    """Moves each tensor by itself, and at once."""

    defers = False
    """Whether an ordered tensor lacks its values until `deliver`."""

    def __init__(self, framework: Framework) -> None:
        self.framework = framework

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        """The framework's tensor, and the tensor that owns its memory."""
        return self.framework.with_storage(tensor)

    def constant(self, tensor: Tensor) -> tuple[Any, Any]:
        """As `with_storage`, for a tensor whose storage holds one value throughout."""
        return self.framework.with_storage(tensor)

    def upstream(self, case: Case, shape: Shape, dtype: str, place: int) -> tuple[Any, Any]:
        """As `with_storage`, for the upstream gradient of the result at `place`."""
        return self.framework.with_storage(case.upstream_tensor(shape, dtype, place))

    def overwrite_freed(self, size: int, value: float) -> None:
        """Leaves `value` where the next tensors of the size of so many float32 elements will be put."""
        filler = self.framework.upload(Tensor("float32", np.full(size, value, "float32")))
        self.framework.download([filler + filler for _ in range(_OVERWRITTEN_BLOCKS - 1)][-1])

    def ordered(self, held: Any) -> Tensor:
        """A tensor that has its values after `deliver`. Before `held` may be written to, call `secure`."""
        return self.framework.download(held)

    def secure(self) -> None:
        """What has been ordered keeps the values that it has now."""

    def on_delivery(self, action: Callable[[], None]) -> None:
        """Calls `action` once all that has been ordered has its values."""
        action()

    def deliver(self) -> None:
        pass


class _Pattern(NamedTuple):
    """What the storage of an upstream gradient repeats."""

    upstream: tuple[float, ...]
    place: int
    dtype: str
    is_strided: bool


def _patterns(cases: Sequence[Case], allowed: Sequence[str]) -> Iterator[tuple[_Pattern, Array]]:
    """In every dtype that has gradients, since that of a result is not known before the call."""
    kinds = {
        (case.upstream, place, case.probe == STRIDED_UPSTREAM): case
        for case in cases
        if case.upstream
        for place in case.calls[0].seeded
    }
    for (upstream, place, is_strided), case in kinds.items():
        for dtype in dtypes.FORMATS:
            if dtype in allowed and dtype not in dtypes.FLOAT8:
                values = case.upstream_tensor((len(upstream),), dtype, place).values
                if is_strided:
                    values = np.stack([values, np.full_like(values, GAP_VALUE)], 1).reshape(-1)
                yield _Pattern(upstream, place, dtype, is_strided), values


class BatchedTransfer(Transfer):
    """Each tensor gets a storage of its own on the device, so a kernel sees what it would see alone.

    An empty input is uploaded as it is alone, which copies nothing and gives it the same strides.
    """

    defers = True

    def __init__(self, framework: Framework, cases: Sequence[Case]) -> None:
        super().__init__(framework)
        self._adapter = framework.adapter
        self._queued = defaultdict[str, list[Any]](list)
        self._copied = defaultdict[str, list[Any]](list)
        self._awaited = defaultdict[str, list[Array]](list)
        """By dtype, the arrays that are to get the values of `_copied` and then of `_queued`."""
        self._actions: list[Callable[[], None]] = []
        self._repeated: dict[_Pattern, Any] = {}
        storages: dict[Tensor | _Pattern, Array] = dict(_patterns(cases, self._adapter.dtypes))
        for case in cases:
            for given in case.tensors.values():
                tensor = given.in_memory if self._adapter.lazy_views else given
                if 0 < tensor.values.size <= MOST_ELEMENTS:
                    storages[tensor] = tensor.values.ravel() if tensor.strides is None else tensor.storage()
        self._places: dict[Tensor | _Pattern, tuple[int, int]] = {}
        """Where each storage begins among those of its dtype, and its length."""
        parts, ends = defaultdict[str, list[Array]](list), defaultdict[str, int](int)
        for key, storage in storages.items():
            parts[key.dtype].append(storage)
            self._places[key] = ends[key.dtype], storage.size
            ends[key.dtype] += storage.size
        self._flat = bulk_copy.upload(framework, {dtype: np.concatenate(parts[dtype]) for dtype in parts})

    def _piece(self, flat: Any, start: int, shape: Shape) -> Any:
        stop, strides = start + math.prod(shape), _dense_strides(shape)
        return self.framework.evaluate(
            self._adapter.piece, flat=flat, start=start, stop=stop, shape=shape, strides=strides
        )

    def _joined(self, tensors: list[Any]) -> Any:
        return self.framework.evaluate(self._adapter.joined, tensors=tensors)

    def _full(self, shape: Shape, value: Any, dtype: str) -> Any:
        # A vendor's device may lack the kernel, which is no fault of the case.
        with suppress(Exception):
            return self.framework.evaluate(self._adapter.full, shape=shape, value=value, dtype=dtype)
        return self.framework.upload(Tensor(dtype, dtypes.convert(np.full(shape, value), dtype)))

    def _on_device(self, key: Tensor | _Pattern, shape: Shape | None = None) -> Any:
        (flat, first), (start, size) = self._flat[key.dtype], self._places[key]
        return self._piece(flat, first + start, (size,) if shape is None else shape)

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        if tensor not in self._places:
            return super().with_storage(tensor)
        if tensor.strides is None:
            return (storage := self._on_device(tensor, tensor.values.shape)), storage
        return self.framework.viewed(storage := self._on_device(tensor), tensor), storage

    def constant(self, tensor: Tensor) -> tuple[Any, Any]:
        if not (self._adapter.full and tensor.size):
            return super().constant(tensor)
        shape = tensor.shape
        if tensor.strides is not None:
            shape = (storage_size(shape, tensor.strides, tensor.offset),)
        storage = self._full(shape, tensor.values.real.item(0), tensor.dtype)
        return self.framework.viewed(storage, tensor), storage

    def upstream(self, case: Case, shape: Shape, dtype: str, place: int) -> tuple[Any, Any]:
        pattern, size = (
            _Pattern(case.upstream, place, dtype, case.probe == STRIDED_UPSTREAM),
            math.prod(shape),
        )
        if (
            case.probe == CHANNELS_LAST_UPSTREAM
            or pattern not in self._places
            or not 0 < size <= MOST_ELEMENTS
        ):
            return super().upstream(case, shape, dtype, place)
        length = 2 * size - 1 if pattern.is_strided else size
        if (flat := self._repeated.get(pattern)) is None:
            flat = self._on_device(pattern)
        try:
            while flat.shape[0] < length:
                flat = self._joined([flat] * _GROWTH)
        except Exception:
            return super().upstream(case, shape, dtype, place)
        self._repeated[pattern] = flat
        if length == size:
            return (storage := self._piece(flat, 0, shape)), storage
        layout = Tensor(dtype, np.broadcast_to(0, shape), every_other(shape))
        return self.framework.viewed(storage := self._piece(flat, 0, (length,)), layout), storage

    def overwrite_freed(self, size: int, value: float) -> None:
        if not self._adapter.full:
            super().overwrite_freed(size, value)
            return
        blocks = [self._full((size,), value, "float32") for _ in range(_OVERWRITTEN_BLOCKS)]
        blocks.clear()

    def ordered(self, held: Any) -> Tensor:
        if isinstance(held, bool):
            return super().ordered(held)
        dtype, shape = self.framework.dtype_of(held), tuple(held.shape)
        if (size := math.prod(shape)) > MOST_ELEMENTS or dtype not in dtypes.NUMPY_DTYPES:
            return super().ordered(held)
        values = np.empty(shape, dtypes.NUMPY_DTYPES[dtype])
        if size:
            self._queued[dtype].append(held)
            self._awaited[dtype].append(values)
        return Tensor(dtype, values)

    def secure(self) -> None:
        # What cannot be joined is not this call's error. `deliver` meets it again.
        with suppress(Exception):
            for dtype in list(self._queued):
                self._copied[dtype].append(self._joined(self._queued[dtype]))
                del self._queued[dtype]

    def on_delivery(self, action: Callable[[], None]) -> None:
        self._actions.append(action)

    def deliver(self) -> None:
        """If it raises, all that was ordered is lost."""
        try:
            held = {dtype: self._joined(self._copied[dtype] + self._queued[dtype]) for dtype in self._awaited}
            for dtype, flat in bulk_copy.download(self.framework, held).items():
                start = 0
                for values in self._awaited[dtype]:
                    values.ravel()[:] = flat[start : start + values.size]
                    start += values.size
                if start != flat.size:
                    raise ValueError("a tensor has changed its size since it was ordered")
            for action in self._actions:
                action()
        finally:
            for orders in (self._queued, self._copied, self._awaited, self._actions):
                orders.clear()
