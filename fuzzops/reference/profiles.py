"""What a target's profiles change in a reference's finished results. The others act on its steps."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

import numpy as np

from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.limits import COMPOSED, FINITE, FLOAT32_RANGE
from fuzzops.core.op import Unspecified
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite, opaque

T = TypeVar("T", bound=Ball | Unspecified)
Outputs = tuple[Ball | Unspecified, ...]


def _tightened(own: Ball | Unspecified, wide: Ball | Unspecified, floor: float) -> Ball | Unspecified:
    if not (isinstance(own, Ball) and isinstance(wide, Ball) and own.error is not None):
        return own
    if (own.dtype, wide.dtype, own.shape) != ("float16", "bfloat16", wide.shape):
        return own
    error = np.minimum(own.error, wide.radius + bounds.close(own.value, own.dtype) + floor)
    return Ball(own.value, own.dtype, error).derived((own, lambda g: g))


def in_range(result: T) -> T | Ball:
    if not (isinstance(result, Ball) and result.is_float):
        return result
    return result.undecided(~(np.abs(result.value) + result.radius < FORMATS[result.dtype].max))


def profiled_outputs(
    found: Outputs, case: Case, profiles: Collection[str], refer: Callable[[Case], Outputs]
) -> Outputs:
    """`refer` gives the reference's results for another case, or none."""
    halves = {name: tensor.values for name, tensor in case.tensors.items() if tensor.dtype == "float16"}
    if FLOAT32_RANGE in profiles and halves:
        # bfloat16 has the range of float32 and is coarser than float16, so its bound covers both.
        wide = refer(
            case.changed(
                {name: Tensor("bfloat16", values.astype("float32")) for name, values in halves.items()}
            )
        )
        # A step that is stored in float16 may still underflow, and then be scaled by an input.
        floor = bounds.underflow("float16") * max(opaque.largest(halves.values()), 1)
        found = tuple(_tightened(own, other, floor) for own, other in zip(found, wide or found, strict=True))
    return tuple(map(in_range, found)) if FINITE in profiles else found


def backward_may_overflow(inputs: Iterable[Ball], profiles: Collection[str]) -> bool:
    """Autograd multiplies the upstream gradient by an input, where a fused backward would not."""
    floats = (operand for operand in inputs if operand.is_float)
    return COMPOSED in profiles and any(
        opaque.largest([x.value]) > FORMATS[x.dtype].max / composite.HEADROOM for x in floats
    )
