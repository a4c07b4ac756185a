"""The bounds of the strict profile, which asks for more than the usual formulas give."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.limits import PROFILES_KEY, SIGNED_ZEROS
from fuzzops.core.op import Invalid
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds, finite, zeros
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.profiles import Outputs

TAIL_SLOPE = 1 / 16
"""A smaller slope lies in a tail. The middle of every kink is steeper."""
# Moved by this, no number is whole, so that float64 rounds where a narrower dtype does.
_NEARLY_ONE = 1 - 2.0**-40


def with_signed_zeros(case: Case, expected: Expectation, reference_kwargs: Mapping[str, Any]) -> Outputs:
    """The results, in which an exact zero has its sign and passes it on to the later calls of a graph."""
    if case.is_graph:
        profiles = (*reference_kwargs.get(PROFILES_KEY, ()), SIGNED_ZEROS)
        return Expectation(case.forward_only(), {**reference_kwargs, PROFILES_KEY: profiles}).outputs or ()
    operands = [Ball(tensor.values, tensor.dtype) for tensor in case.tensors.values()]
    return tuple(
        zeros.signed(case.op, operands, result) if isinstance(result, Ball) else result
        for result in expected.outputs or ()
    )


def _scaled(tensor: Tensor, factor: float, shift: float = 0) -> Tensor:
    values = np.asarray(tensor.values.astype(np.float64) * factor + shift)
    return replace(tensor, values=values, strides=None, offset=0)


def _movement(case: Case, name: str, slope: Ball, reference_kwargs: Mapping[str, Any]) -> Array:
    """How far the slope follows a few roundings of each input. Near its roots that is more than itself."""
    moved = np.zeros(slope.shape)
    for other, tensor in case.tensors.items():
        for side in (-1, 1) if tensor.dtype in dtypes.FLOATS else ():
            form = FORMATS[tensor.dtype]
            nudged = _scaled(tensor, 1 + side * bounds.FUNCTION_ULPS * form.eps, side * form.subnormal)
            near = finite.slopes(case.changed({other: nudged}), reference_kwargs)[name]
            moved = moved + np.abs(near.value - slope.value)
    return moved


def tail(case: Case, name: str, result: Ball, reference_kwargs: Mapping[str, Any]) -> Ball:
    """The gradient of a pointwise call, with a relative bound where its slope is small, and else none."""
    slope = finite.slopes(case, reference_kwargs)[name]
    size, dtype = np.abs(slope.value), slope.dtype
    # Parameters may be held in float32, whatever the dtype.
    relative = max(bounds.CUSTOMARY[dtype][0], bounds.CUSTOMARY["float32"][0])
    upstream = case.upstream_tensor(result.shape, result.dtype).values.astype(np.float64)
    error = np.abs(upstream) * (relative * size + _movement(case, name, slope, reference_kwargs))
    # The slope is a product, of which a factor may underflow first.
    floor = FORMATS[dtypes.accumulator(dtype)].tiny / FORMATS["float32"].eps + bounds.underflow(dtype)
    error = error + floor * np.maximum(np.abs(upstream), 1)
    judged = finite.exact_operands(case, result.shape, result.dtype) & finite.fits(result.value, dtype)
    is_tail = judged & (size > 0) & (size < TAIL_SLOPE) & np.isfinite(error)
    return Ball(upstream * slope.value, dtype, np.where(is_tail, error, np.inf))


def _is_ordinary_or_large(tensor: Tensor) -> bool:
    """Whether all are finite, and no product of a few underflows."""
    size = np.abs(tensor.values.astype(np.float64))
    least = FORMATS[dtypes.accumulator(tensor.dtype)].tiny ** 0.25
    return bool((np.isfinite(size) & ((size == 0) | (size > least))).all())


def without_overflow(case: Case, reference_kwargs: Mapping[str, Any]) -> Ball | None:
    """The first result, where its bound decides nothing, with the bound of a dtype that has more range."""
    floats = [tensor for tensor in case.tensors.values() if tensor.dtype in FORMATS]
    if not all(tensor.dtype in dtypes.FLOATS and _is_ordinary_or_large(tensor) for tensor in floats):
        return None
    result = next(iter(finite.precise(case, reference_kwargs).outputs or ()), None)
    if not isinstance(result, Ball) or {tensor.dtype for tensor in floats} != {result.dtype}:
        return None
    if any(
        type(number) is float and 0 < number < FORMATS[result.dtype].tiny for number in case.args.values()
    ):
        # An epsilon that underflows is another matter.
        return None
    judged = np.isinf(result.radius) & finite.fits(result.value, result.dtype)
    if result.dtype == "float64":
        return finite.any_finite(result, judged)
    wide = case.forward_only().in_float64()
    moved = {name: _scaled(t, _NEARLY_ONE) for name, t in wide.tensors.items() if t.dtype in FORMATS}
    try:
        (ranged, *_) = finite.precise(wide.changed(moved), reference_kwargs).outputs or (None,)
    except Invalid:
        return None
    if not isinstance(ranged, Ball) or ranged.dtype != "float64":
        return None
    coarser = FORMATS[result.dtype].eps / FORMATS["float64"].eps
    error = ranged.radius * coarser + bounds.close(result.value, result.dtype)
    return Ball(result.value, result.dtype, np.where(judged, error, np.inf))
