"""The parts of a reproducer that put its tensors amid canaries, and look at those afterwards."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code, render
from fuzzops.core import dtypes, guards
from fuzzops.core.case import Case, Shape, dense_strides

_MARGIN = guards.MARGIN_COUNT
_ALLOCATIONS = "padded_allocations"


class CanaryScript:
    def __init__(self, adapter: Adapter, case: Case, device: str) -> None:
        self._adapter, self._device = adapter, device
        self._pads_allocations = adapter.pads_allocations(case)
        self._placed: dict[str, tuple[str, Any]] = {}
        """For each tensor its dtype, and the value of its canaries."""

    def _render(self, template: str, **values: Any) -> str:
        return render(template, {"device": self._device, **values})

    def placed(
        self, name: str, array: str, shape: Shape, dtype: str, is_written: bool, lines: list[str]
    ) -> str:
        """An expression for a tensor with the values of `array`. Statements that it needs go into `lines`."""
        canary = dtypes.convert([guards.canary_value(is_written)], dtype).item()
        self._placed[name] = dtype, canary
        padded = Code(f"np.pad({array}.ravel(), {_MARGIN}, constant_values={canary!r})")
        lines.append(
            f"{name}_amid_canaries = {self._render(self._adapter.upload, array=padded, dtype=dtype)}"
        )
        return self._render(
            self._adapter.inner,
            flat=Code(f"{name}_amid_canaries"),
            start=_MARGIN,
            stop=_MARGIN + math.prod(shape),
            shape=shape,
            strides=dense_strides(shape),
            itemsize=dtypes.itemsize(dtype),
        )

    def watching(self, calls: Iterable[str]) -> Iterator[str]:
        """`calls`, with canaries after what a user's kernel allocates."""
        if self._pads_allocations:
            yield f"with {self._render(self._adapter.allocations, **guards.TAIL)} as {_ALLOCATIONS}:"
        yield from (f"    {line}" if self._pads_allocations else line for line in calls)

    def strays(self) -> Iterator[str]:
        """Sets `actual` to what was written outside the tensors."""
        download = self._adapter.download
        yield "actual, expected = [], []"
        for name, (dtype, canary) in self._placed.items():
            values = self._render(download, tensor=Code(f"{name}_amid_canaries"), dtype=dtype)
            yield f"changed = {values} != {canary!r}"
            yield f"for side, margin in ('before', changed[:{_MARGIN}]), ('after', changed[-{_MARGIN}:]):"
            yield "    if margin.any():"
            yield f"        actual.append(f'elements written {{side}} {name}: {{margin.sum()}}')"
        if self._pads_allocations:
            values = self._render(download, tensor=Code("tail"), dtype="uint8")
            yield f"for tail in {_ALLOCATIONS}.canaries():"
            yield f"    changed = {values} != {guards.TAIL['value']}"
            yield "    if changed.any():"
            yield "        actual.append(f'bytes written after a new tensor: {changed.sum()}')"
