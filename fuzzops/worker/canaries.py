"""One case's tensors amid canaries, which return from a device with the results of its batch."""

import math
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core import dtypes, guards
from fuzzops.core.case import Case, Shape, Tensor, dense_strides
from fuzzops.core.outcome import Stage, Stray
from fuzzops.worker.transfer import MOST_ELEMENTS, Transfer

_FLANK = guards.FLANK_COUNT


class _Watched(NamedTuple):
    whole: Any
    """A vector of canaries, a storage and canaries again."""
    owner: str
    flank: Tensor


@cache
def _flank(dtype: str, value: int, count: int = _FLANK) -> Tensor:
    return Tensor(dtype, dtypes.convert(np.full(count, value), dtype))


class Canaries:
    def __init__(self, transfer: Transfer, case: Case) -> None:
        self._transfer, self._framework, self._adapter = (
            transfer,
            transfer.framework,
            transfer.framework.adapter,
        )
        self._pads_allocations = self._adapter.pads_allocations(case)
        self._flanks: dict[Tensor, Any] = {}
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
        flank = _flank(tensor.dtype, guards.canary_value(is_written))
        if flank not in self._flanks:
            self._flanks[flank] = self._transfer.constant(flank)[0]
        held = self._flanks[flank]
        whole = self._framework.evaluate(self._adapter.joined, tensors=[held, storage, held])
        self._watched.append(_Watched(whole, owner, flank))
        inner = self._inner(whole, _FLANK, tuple(storage.shape), tensor.dtype)
        return self._framework.viewed(inner, tensor), inner

    def allocating(self) -> AbstractContextManager[Any]:
        """Within it, what a user's kernel allocates gets canaries too."""
        if self._pads_allocations and self._allocations is None:
            self._allocations = self._framework.evaluate(self._adapter.allocations, **guards.TAIL)
        return nullcontext() if self._allocations is None else self._allocations

    def forget(self) -> None:
        """Later checks leave out the tensors so far."""
        self._watched, self._allocations = [], None

    def _flanks_of(self, whole: Any, dtype: str) -> Tensor:
        """A vector that begins and ends as `whole` does."""
        if (length := whole.shape[0]) > MOST_ELEMENTS:
            ends = [self._inner(whole, start, (_FLANK,), dtype) for start in (0, length - _FLANK)]
            whole = self._framework.evaluate(self._adapter.joined, tensors=ends)
        return self._transfer.ordered(whole)

    def check(self, stage: Stage) -> None:
        """As any order, it needs `Transfer.secure` before the tensors are used again."""
        sides = []
        for tail in self._allocations.canaries() if self._allocations else ():
            expected = _flank("uint8", guards.TAIL["value"], guards.TAIL["count"])
            sides.append((guards.ALLOCATED, True, expected, self._transfer.ordered(tail).values))
        if sides:
            # A kernel may keep a tensor, and resize it in a later call.
            self._transfer.secure()
        for whole, owner, flank in self._watched:
            values = self._flanks_of(whole, flank.dtype).values
            sides += [(owner, True, flank, values[-_FLANK:]), (owner, False, flank, values[:_FLANK])]

        def compare() -> None:
            for owner, is_after, expected, values in sides:
                if not self.strays and values.tobytes() != expected.values.tobytes():
                    self.strays.append(
                        Stray(stage, owner, is_after, expected, Tensor(expected.dtype, values))
                    )

        self._transfer.on_delivery(compare)
