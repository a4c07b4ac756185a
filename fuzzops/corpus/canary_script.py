"""The parts of a reproducer that put its tensors amid canaries, and look at those afterwards."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.mode_script import wrapped
from fuzzops.adapters.template import Code, render
from fuzzops.core import dtypes, guards
from fuzzops.core.case import Case
from fuzzops.core.outcome import Stray
from fuzzops.core.tensor import Shape, dense_strides

_MARGIN = guards.MARGIN_COUNT
_ALLOCATIONS = "padded_allocations"


class CanaryScript:
    def __init__(
        self, adapter: Adapter, case: Case, device: str, strays: Sequence[Stray] | None, verbatim: bool
    ) -> None:
        """Given the `strays` that were seen, it looks only where they were."""
        self._adapter, self._device = adapter, device
        self._owners = {stray.owner for stray in strays or ()}
        is_needless = self._owners and guards.ALLOCATED not in self._owners and not verbatim
        self._pads_allocations = adapter.pads_allocations(case) and not is_needless
        is_short = adapter.script_allocations and not verbatim
        self._allocations = adapter.script_allocations if is_short else adapter.allocations
        self._tails = f"{_ALLOCATIONS}.{'tails' if is_short else 'canaries()'}"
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
            yield f"with {self._render(self._allocations, **guards.TAIL)} as {_ALLOCATIONS}:"
        yield from (f"    {line}" if self._pads_allocations else line for line in calls)

    def strays(self) -> Iterator[str]:
        """Sets `actual` to what was written outside the tensors."""
        download = self._adapter.download
        yield "actual, expected = [], []"
        if self._owners != {guards.ALLOCATED}:
            changed = []
            for name, (dtype, canary) in self._placed.items():
                values = self._render(download, tensor=Code(f"{name}_amid_canaries"), dtype=dtype)
                changed.append(f"{name!r}: {values} != {canary!r}")
            yield from wrapped("for name, changed in {", changed, "}.items():")
            yield f"    for side, margin in ('before', changed[:{_MARGIN}]), ('after', changed[-{_MARGIN}:]):"
            yield "        if margin.any():"
            yield "            actual.append(f'elements written {side} {name}: {margin.sum()}')"
        if self._pads_allocations:
            values = self._render(download, tensor=Code("tail"), dtype="uint8")
            yield f"for tail in {self._tails}:"
            yield f"    if (changed := {values} != {guards.TAIL['value']}).any():"
            yield "        actual.append(f'bytes written after a new tensor: {changed.sum()}')"
