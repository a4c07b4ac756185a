"""One case's tensors amid canaries, which return from a device with the results of its batch."""

import math
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core import dtypes, guards
from fuzzops.core.case import Case
from fuzzops.core.outcome import Stage, Stray
from fuzzops.core.tensor import Shape, Tensor, dense_strides
from fuzzops.worker.transfer import MOST_ELEMENTS, Transfer

_MARGIN = guards.MARGIN_COUNT


class _Watched(NamedTuple):
    whole: Any
    """A vector of canaries, a storage and canaries again."""
    owner: str
    margin: Tensor


@cache
def _margin(dtype: str, value: int, count: int = _MARGIN) -> Tensor:
    return Tensor(dtype, dtypes.convert(np.full(count, value), dtype))


class Canaries:
    def __init__(self, transfer: Transfer, case: Case) -> None:
        self._transfer, self._framework, self._adapter = (
            transfer,
            transfer.framework,
            transfer.framework.adapter,
        )
        self._pads_allocations = self._adapter.pads_allocations(case)
        self._margins: dict[Tensor, Any] = {}
        self._watched: list[_Watched] = []
        self._allocations: Any = None
        self.strays: list[Stray] = []
        """The first that a check has found. It is filled on delivery."""

    def _inner(self, flat: Any, start: int, shape: Shape, dtype: str) -> Any:
        place = {"start": start, "stop": start + math.prod(shape), "itemsize": dtypes.itemsize(dtype)}
        return self._framework.evaluate(
            self._adapter.inner, flat=flat, shape=shape, strides=dense_strides(shape), **place
        )

    def around(self, storage: Any, tensor: Tensor, owner: str, is_written: bool = False) -> tuple[Any, Any]:
        """`tensor` and its storage, as a copy of `storage` amid canaries."""
        margin = _margin(tensor.dtype, guards.canary_value(is_written))
        if margin not in self._margins:
            self._margins[margin] = self._transfer.constant(margin)[0]
        held = self._margins[margin]
        whole = self._framework.evaluate(self._adapter.joined, tensors=[held, storage, held])
        self._watched.append(_Watched(whole, owner, margin))
        inner = self._inner(whole, _MARGIN, tuple(storage.shape), tensor.dtype)
        return self._framework.viewed(inner, tensor), inner

    def allocating(self) -> AbstractContextManager[Any]:
        """Within it, what a user's kernel allocates gets canaries too."""
        if self._pads_allocations and self._allocations is None:
            self._allocations = self._framework.evaluate(self._adapter.allocations, **guards.TAIL)
        return nullcontext() if self._allocations is None else self._allocations

    def forget(self) -> None:
        """Later checks leave out the tensors so far."""
        self._watched, self._allocations = [], None

    def _margins_of(self, whole: Any, dtype: str) -> Tensor:
        """A vector that begins and ends as `whole` does."""
        if (length := whole.shape[0]) > MOST_ELEMENTS:
            ends = [self._inner(whole, start, (_MARGIN,), dtype) for start in (0, length - _MARGIN)]
            whole = self._framework.evaluate(self._adapter.joined, tensors=ends)
        return self._transfer.ordered(whole)

    def check(self, stage: Stage) -> None:
        """As any order, it needs `Transfer.secure` before the tensors are used again."""
        sides = []
        for tail in self._allocations.canaries() if self._allocations else ():
            expected = _margin("uint8", guards.TAIL["value"], guards.TAIL["count"])
            sides.append((guards.ALLOCATED, True, expected, self._transfer.ordered(tail).values))
        if sides:
            # A kernel may keep a tensor, and resize it in a later call.
            self._transfer.secure()
        for whole, owner, margin in self._watched:
            values = self._margins_of(whole, margin.dtype).values
            sides += [(owner, True, margin, values[-_MARGIN:]), (owner, False, margin, values[:_MARGIN])]

        def compare() -> None:
            for owner, is_after, expected, values in sides:
                if not self.strays and values.tobytes() != expected.values.tobytes():
                    self.strays.append(
                        Stray(stage, owner, is_after, expected, Tensor(expected.dtype, values))
                    )

        self._transfer.on_delivery(compare)
