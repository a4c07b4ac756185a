"""Guards: what lies around a case's tensors, so that an access outside them shows.

A guard only places the data, so a case may have a probe as well. The names are stored in corpora.
"""

from typing import NamedTuple

import numpy as np

from fuzzops.case import GAP_VALUE, Tensor, dense_strides
from fuzzops.dtypes import Array

PAGE_AFTER, PAGE_BEFORE = "a guard page after each tensor", "a guard page before each tensor"
PAGES = (PAGE_AFTER, PAGE_BEFORE)
"""On the CPU, each storage ends or begins at memory that faults. Elsewhere these change nothing."""
CANARIES = "canaries around out="
"""Each `out=` tensor lies amid known values, on any device. They are looked at after the call."""
ALL = (*PAGES, CANARIES)

CANARY_COUNT = 256
"""On each side. That is a usual block of GPU threads, and keeps a tensor aligned as its allocator did."""


class Embedded(NamedTuple):
    """A tensor as a view of a larger storage."""

    storage: Tensor
    view: Tensor
    outside: Array
    """The places in the storage that hold none of the tensor's elements."""


def amid_canaries(tensor: Tensor) -> Embedded | None:
    """None for an empty tensor, which has no place in a storage."""
    if not tensor.size:
        return None
    strides = dense_strides(tensor.shape) if tensor.strides is None else tensor.strides
    view = Tensor(tensor.dtype, tensor.values, strides, tensor.offset + CANARY_COUNT)
    head = view.storage()
    values = np.concatenate([head, np.full(CANARY_COUNT, GAP_VALUE).astype(head.dtype)])
    outside = np.concatenate([view.gaps(), np.arange(head.size, values.size)])
    return Embedded(Tensor(tensor.dtype, values), view, outside)
