"""A call on tens of millions of elements, as a small case that is repeated along its longest axis."""

from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape, Tensor

ELEMENTS = 5 * 2**23
"""Of the largest tensor. A float32 sum stops counting at 2^24, and a tensor of this size has 168 MB."""
# The repeats are a multiple of this, for a kernel that takes only whole blocks.
_BLOCK = 1024


def period(case: Case) -> int:
    """The length of the axes that are repeated. It is 0 if a tensor has two, or is empty or a view."""
    tensors = case.tensors.values()
    longest = max((length for tensor in tensors for length in tensor.shape), default=0)
    is_plain = all(t.size and t.strides is None and t.shape.count(longest) <= 1 for t in tensors)
    return longest if is_plain and not case.is_graph else 0


def repeats(case: Case) -> int:
    largest = max(tensor.size for tensor in case.tensors.values() if period(case) in tensor.shape)
    return -(-ELEMENTS // (largest * _BLOCK)) * _BLOCK


def factors(case: Case, tensor: Tensor, times: int) -> Shape:
    """For `np.tile`."""
    return tuple(times if length == period(case) else 1 for length in tensor.shape)


def repeated(case: Case, times: int, is_blank: bool = False) -> Case:
    """Its plain forward call. With `is_blank` the tensors hold only their first value, and take no memory."""
    changes: dict[str, Any] = {}
    for name, tensor in case.tensors.items():
        counts = factors(case, tensor, times)
        if is_blank:
            values = np.broadcast_to(tensor.values.flat[0], tuple(np.multiply(tensor.shape, counts).tolist()))
        else:
            values = np.tile(tensor.values, counts)
        changes[name] = Tensor(tensor.dtype, values)
    old, new = (next(iter(tensors.values())).shape for tensors in (case.tensors, changes))
    for name, value in case.args.items():
        # An argument that spells the last axes, as `normalized_shape` does, follows them.
        if isinstance(value, tuple) and value and value == old[-len(value) :] and max(value) > 1:
            changes[name] = new[-len(value) :]
    return replace(case, probe="", guard="").changed(changes)


def last_period(values: Array, length: int, times: int) -> Array:
    """Of a result of the call that is repeated so many `times`. A scan has then seen all of its input."""
    if length * times not in values.shape:
        return values
    return values[
        tuple(slice(-length if size == length * times else 0, None) for size in values.shape)
    ].copy()
