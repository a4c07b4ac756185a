"""Compares one result with its ball: shape, then dtype, then values."""

from collections.abc import Sequence

import numpy as np

from fuzzops.checks.verdict import Mismatch, Slot
from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Unspecified
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball


def _within(actual: Array, value: Array, bound: Array | float, dtype: str) -> Array:
    """Whether each float is within `bound` of `value`. Beyond the dtype's range, the infinity is right."""
    largest = FORMATS[dtype].max
    if dtype in dtypes.COMPLEX:
        part = dtypes.PARTS[dtype]
        return np.asarray(
            _within(actual.real, value.real, bound, part) & _within(actual.imag, value.imag, bound, part)
        )
    return np.asarray(
        (np.abs(actual - value) <= bound)
        | (actual == value)
        | (np.isnan(actual) & np.isnan(value))
        | ((actual == np.inf) & (value + bound > largest))
        | ((actual == -np.inf) & (value - bound < -largest))
    )


def clearly_right(values: Array, expected: Ball) -> Array:
    """Where elements are equal or inside a finite bound, as nearly all are. The rest may be right too."""
    value, error = expected.value, expected.error
    if error is None or not expected.is_float:
        right: Array = values == value
    else:
        decided = error < np.inf
        if expected.is_complex:
            decided = np.abs(value) + error < FORMATS[expected.dtype].max / 4
        right = (np.abs(values - value) <= error) & decided
    if expected.dtype not in dtypes.FLOATS or bounds.all_set(right):
        return right
    largest = FORMATS[expected.dtype].max
    overflowed = np.where(np.abs(value) > largest, value * np.inf, value)
    return np.asarray(right | (values == overflowed) | (np.isnan(values) & np.isnan(value)))


def compare(slot: Slot, expected: Ball | Unspecified, actual: Tensor) -> Mismatch | bool:
    """The mismatch; or else True if every element is right, and False if some cannot be judged."""
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        shown = expected if isinstance(expected, Ball) else Ball(np.zeros(expected.shape), expected.dtype)
        return Mismatch(slot, "shape" if actual.shape != expected.shape else "dtype", shown, actual)
    if isinstance(expected, Unspecified):
        return True
    values, value, dtype = actual.values, expected.value, expected.dtype
    right = values == value
    if bounds.all_set(right):
        return True
    with np.errstate(all="ignore"):
        if dtype in dtypes.FLOATS and bounds.all_set(clearly_right(values, expected)):
            return True
        error = np.zeros(()) if expected.error is None else expected.error
        undecided = ~np.isfinite(error)
        if dtype in dtypes.COMPLEX and expected.error is not None:
            # Libraries differ in what complex arithmetic makes of infinities, and in when it overflows.
            undecided = undecided | ~(np.abs(value) + error < FORMATS[dtype].max / 4)
        if expected.is_float:
            # Where no bound decides, an answer that is close to the true one is still right.
            right = _within(values, value, np.where(undecided, bounds.close(value, dtype), error), dtype)
        elif expected.error is not None:
            # A quantised value may lie on either side of a step.
            right = right | (
                np.abs(dtypes.wide(values) - value) <= np.where(undecided | (error < 1), -1, error)
            )
        wrong = ~right & ~undecided
        if not wrong.any():
            return bool(right.all())
        if not expected.is_float:
            return Mismatch(slot, "values", expected, actual, np.asarray(wrong))
        rtol, atol = bounds.CUSTOMARY[dtypes.PARTS.get(dtype, dtype)]
        customary = error + atol + rtol * bounds.finite_magnitude(value)
        inexact = bool(_within(values, value, customary, dtype)[wrong].all())
        excess = np.nan_to_num(np.asarray(np.abs(values - value) / error)[wrong], nan=np.inf).max()
        return Mismatch(slot, "values", expected, actual, np.asarray(wrong), inexact, float(excess))


def result_in(outcome: Outcome, slot: Slot) -> Tensor | None:
    if isinstance(slot, str):
        return outcome.gradients.get(slot)
    return outcome.outputs[slot] if slot < len(outcome.outputs) else None


def tensors_in(outcome: Outcome) -> list[Tensor | None]:
    return [*outcome.outputs, *outcome.gradients.values()]


def all_finite(outcome: Outcome) -> bool:
    return all(np.isfinite(tensor.values).all() for tensor in tensors_in(outcome) if tensor)


def all_same(ours: Sequence[Tensor | None], theirs: Sequence[Tensor | None]) -> bool:
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a.same_as(b) if a and b else a is b for a, b in pairs)


def is_repeated(outcome: Outcome) -> bool:
    """Whether its other call, if it has one, gave the same results and gradients."""
    return not outcome.other or all_same(tensors_in(outcome), tensors_in(outcome.other))


def difference(slot: Slot, before: Tensor, after: Tensor) -> Mismatch:
    """Of two tensors that should be the same and are not."""
    expected = Ball(before.values, before.dtype)
    if (before.shape, before.dtype) != (after.shape, after.dtype):
        return Mismatch(slot, "shape" if before.shape != after.shape else "dtype", expected, after)
    old, new = before.values, after.values
    return Mismatch(slot, "values", expected, after, np.asarray((old != new) & ((old == old) | (new == new))))


def miscounted(expected: int, actual: int) -> Mismatch:
    return Mismatch(0, "number", Ball(expected, "int64"), Tensor("int64", np.array(actual)))


def zeros_like(like: Ball | Tensor) -> Tensor:
    return Tensor(like.dtype, np.zeros(like.shape, dtypes.NUMPY_DTYPES[like.dtype]))
