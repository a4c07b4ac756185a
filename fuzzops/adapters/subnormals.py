"""What the adapters share whose kernels read a subnormal operand as zero."""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import tensors_of
from fuzzops.core.case import members
from fuzzops.core.dtypes import FORMATS, accumulator


def has_subnormals(call: Any) -> bool:
    """In a tensor, or as a number in a dtype of the call. Those of float16 are normal in its accumulator."""
    tensors = tensors_of(call)
    numbers = np.array([member for member in members(vars(call)).values() if isinstance(member, float)])
    for dtype in {getattr(call, "dtype", ""), *(tensor.dtype for tensor in tensors)} & FORMATS.keys():
        parts = (part for t in tensors if t.dtype == dtype for part in (t.values.real, t.values.imag))
        tiny = FORMATS[accumulator(dtype)].tiny
        if any(((np.abs(part) < tiny) & (part != 0)).any() for part in (numbers, *parts)):
            return True
    return False
