"""The call that the `sequence` check makes beside a case's own. It follows from the case alone."""

from dataclasses import replace

import numpy as np

from fuzzops.core import dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.tensor import Tensor


def _with_other_values(tensor: Tensor) -> Tensor:
    """Integers may be indices, and stay as they are. Halves of floats keep to most domains."""
    if tensor.dtype not in dtypes.FORMATS:
        return tensor
    with np.errstate(all="ignore"):
        return tensor.with_values(dtypes.convert(np.flip(tensor.values) / 2, tensor.dtype))


def _free_lengths(case: Case) -> set[int]:
    """Those at the ends of the first tensor's shape, unless an argument states them, as a norm's does."""
    shape = next((tensor.shape for tensor in case.tensors.values()), ())
    stated = (value for value in case.calls[0].args.values() if isinstance(value, tuple))
    ends = shape[:1] if case.probe == probes.LARGER_BATCH else (*shape[:1], *shape[-1:])
    return set(ends).difference(*stated)


def _doubled(tensor: Tensor, lengths: set[int]) -> Tensor:
    values = np.tile(tensor.values, [2 if length in lengths else 1 for length in tensor.shape])
    return Tensor(tensor.dtype, values.copy(), requires_grad=tensor.requires_grad)


def other_call(case: Case) -> Case:
    """It has other values. A larger call also has some axes twice as long, and need not be valid."""
    tensors = {name: _with_other_values(tensor) for name, tensor in case.tensors.items()}
    if case.probe in probes.LARGER:
        lengths = _free_lengths(case)
        tensors = {name: _doubled(tensor, lengths) for name, tensor in tensors.items()}
    return replace(case, tensors=tensors, probe="", guard="")
