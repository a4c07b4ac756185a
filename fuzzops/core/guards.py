"""Guards: what lies around a case's tensors, so that an access outside them shows.

A guard only places the data, so a case may have a probe as well. The names are stored in corpora.
"""

from typing import NamedTuple

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import GAP_VALUE, Tensor, dense_strides

PAGE_AFTER, PAGE_BEFORE = "a guard page after each tensor", "a guard page before each tensor"
PAGES = (PAGE_AFTER, PAGE_BEFORE)
"""On the CPU, each storage ends or begins at memory that faults. Elsewhere these change nothing."""
CANARIES = "canaries around out="
"""Each `out=` tensor lies amid known values, on any device. They are looked at after the call."""
MARGINS = "canaries around each tensor"
"""Each input, upstream gradient and `out=` tensor lies between two margins of known values, and what a
user's kernel allocates is followed by some. It stands in for guard pages on a device."""
ALL = (*PAGES, CANARIES, MARGINS)

INPUT, UPSTREAM, OUT = "an input", "the upstream gradient", "its result"
ALLOCATED = "a tensor that it allocates"
"""What canaries may lie beside. These are parts of symptoms."""

MARGIN_COUNT = 512
"""On each side. In any dtype, that keeps a tensor aligned to the 512 bytes of torch's allocator on a GPU."""
TAIL = {"count": 2**14, "value": 0xA5}
"""The bytes after an allocation. They hold what a block of 4096 float32 elements writes with no mask."""
_WRITTEN_CANARY = 113
# Most stray accesses are past the end, in the tail of a loop.
_PAGE_AFTER_SHARE = 2 / 3

CANARY_COUNT = 256
"""On each side. That is a usual block of GPU threads, and keeps a tensor aligned as its allocator did."""


class Shares(NamedTuple):
    """Of the cases, those that get guard pages, and those that get `MARGINS`."""

    pages: float = 0.0
    margins: float = 0.0

    def guard(self, chance: float) -> str:
        """From a number in [0, 1)."""
        if chance < self.pages:
            return PAGE_AFTER if chance < self.pages * _PAGE_AFTER_SHARE else PAGE_BEFORE
        return MARGINS if chance < self.pages + self.margins else ""


def canary_value(is_written: bool) -> int:
    """A kernel that strays often copies the canaries of its input, so those of its result differ."""
    return _WRITTEN_CANARY if is_written else GAP_VALUE


class Embedded(NamedTuple):
    """A tensor as a view of a larger storage."""

    storage: Tensor
    view: Tensor

    def outside(self) -> Array:
        """The places in the storage that hold none of the tensor's elements."""
        end = self.storage.size
        return np.concatenate([self.view.gaps(), np.arange(end - CANARY_COUNT, end)])


def amid_canaries(tensor: Tensor) -> Embedded | None:
    """None for an empty tensor, which has no place in a storage."""
    if not tensor.size:
        return None
    strides = dense_strides(tensor.shape) if tensor.strides is None else tensor.strides
    view = Tensor(tensor.dtype, tensor.values, strides, tensor.offset + CANARY_COUNT)
    head = view.storage()
    values = np.concatenate([head, np.full(CANARY_COUNT, GAP_VALUE).astype(head.dtype)])
    return Embedded(Tensor(tensor.dtype, values), view)
