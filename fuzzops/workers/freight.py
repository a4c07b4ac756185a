"""Moves the tensors of many cases to a device and back in a few copies, since each copy waits for it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzops import dtypes
from fuzzops.case import Case, Tensor
from fuzzops.workers.framework import Framework

# A larger tensor is worth a copy of its own, and should not be held twice.
_MOST_ELEMENTS = 2**16


class Carrier:
    """Moves each tensor by itself, and at once."""

    def __init__(self, framework: Framework) -> None:
        self.framework = framework

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        return self.framework.with_storage(tensor)

    def upstream(self, case: Case, tensor: Tensor) -> Any:
        return self.framework.upload(tensor)

    def ordered(self, held: Any) -> Tensor:
        """A tensor that has its values after `deliver`."""
        return self.framework.download(held)

    def deliver(self) -> None:
        pass


class Freight(Carrier):
    """Each tensor gets a storage of its own on the device, so a kernel sees what it would see alone."""

    def __init__(self, framework: Framework, cases: Sequence[Case]) -> None:
        super().__init__(framework)
        self._places: dict[Tensor | Case, tuple[str, int, int]] = {}
        self._orders = defaultdict[str, list[tuple[Any, Tensor]]](list)
        parts, ends = defaultdict[str, list[dtypes.Array]](list), defaultdict[str, int](int)
        for case in cases:
            cargo: dict[Tensor | Case, Tensor] = {each: each for each in case.tensors.values()}
            if tracked := [each for each in case.tensors.values() if each.requires_grad]:
                # Most results have the dtype of an input, and no more elements.
                cargo[case] = case.upstream_tensor((max(each.size for each in tracked),), tracked[0].dtype)
            for key, tensor in cargo.items():
                if 0 < tensor.size <= _MOST_ELEMENTS:
                    parts[tensor.dtype].append(storage := tensor.storage())
                    self._places[key] = tensor.dtype, ends[tensor.dtype], storage.size
                    ends[tensor.dtype] += storage.size
        self._flat = {name: framework.upload(Tensor(name, np.concatenate(parts[name]))) for name in parts}

    def _piece(self, key: Tensor | Case, shape: tuple[int, ...]) -> Any:
        dtype, start, _ = self._places[key]
        place = {"start": start, "stop": start + math.prod(shape), "shape": shape}
        return self.framework.evaluate(self.framework.adapter.piece, flat=self._flat[dtype], **place)

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        if tensor not in self._places:
            return super().with_storage(tensor)
        storage = self._piece(tensor, tensor.shape if tensor.strides is None else self._places[tensor][2:])
        return self.framework.viewed(storage, tensor), storage

    def upstream(self, case: Case, tensor: Tensor) -> Any:
        dtype, _, size = self._places.get(case, ("", 0, 0))
        if tensor.dtype == dtype and 0 < tensor.size <= size and tensor.strides is None:
            return self._piece(case, tensor.shape)
        return super().upstream(case, tensor)

    def ordered(self, held: Any) -> Tensor:
        if isinstance(held, bool) or not 0 < math.prod(held.shape) <= _MOST_ELEMENTS:
            return super().ordered(held)
        dtype = self.framework.dtype_of(held)
        self._orders[dtype].append(
            (held, tensor := Tensor(dtype, np.empty(held.shape, dtypes.CARRIER[dtype])))
        )
        return tensor

    def deliver(self) -> None:
        framework = self.framework
        while self._orders:
            held, tensors = zip(*self._orders.popitem()[1], strict=True)
            flat = framework.download(framework.evaluate(framework.adapter.joined, tensors=list(held))).values
            start = 0
            for tensor in tensors:
                tensor.values[...] = flat[start : start + tensor.size].reshape(tensor.shape)
                start += tensor.size
