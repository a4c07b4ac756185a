"""What the adapters share whose kernels read a subnormal operand as zero."""

from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.adapters.calls import call_of, tensors_of
from fuzzops.core.case import Case, members
from fuzzops.core.dtypes import FORMATS, accumulator
from fuzzops.core.tensor import Tensor

FLUSHING = "flushing"
"""As the check of a `Leniency`: the answer may also be that for inputs whose subnormals are zero."""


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


def flushed(tensor: Tensor) -> Tensor:
    """Each zero keeps the sign of the number that it replaces."""
    if tensor.dtype not in FORMATS:
        return tensor
    values, tiny = np.array(tensor.values), FORMATS[accumulator(tensor.dtype)].tiny
    for part in (values.real, values.imag) if np.iscomplexobj(values) else (values,):
        part[np.abs(part) < tiny] *= 0
    return replace(tensor, values=values)


def flushed_cases(case: Case) -> list[Case]:
    """With its tensors flushed; and with its numbers too, if the host does not compute with those."""
    tensors = case.changed({name: flushed(tensor) for name, tensor in case.tensors.items()})
    dtypes = {getattr(call_of(case), "dtype", ""), *(tensor.dtype for tensor in case.tensors.values())}
    tiny = max((FORMATS[accumulator(dtype)].tiny for dtype in dtypes & FORMATS.keys()), default=0)
    numbers = {
        name: number * 0
        for name, number in members(case.args).items()
        if isinstance(number, float) and 0 < abs(number) < tiny
    }
    return [tensors, tensors.changed(numbers)] if numbers else [tensors]
