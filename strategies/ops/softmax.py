"""Softmax and its logarithm. These are composite: their inputs are jittered."""

import numpy as np

from fuzzops.core.dtypes import FLOATS
from fuzzops.core.op import Axis, DType, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .formulas import detached
from .operands import axes_of, stored
from .reduction import along_one_axis
from .steps import through_largest


def _shifted(x: Ball, dim: int, dtype: str | None) -> tuple[Ball, Shape]:
    """The logits less their row's largest, and the row's axis."""
    require(dtype is None or dtype in FLOATS, "the result must be a float")
    row = axes_of(x, dim)
    x = through_largest(stored(x, dtype).jittered(), row)
    largest = x.value.max(row, keepdims=True, initial=-np.inf)
    # With an infinite largest logit the documented quotient is NaN, and may have a limit.
    return (x - Ball(largest, x.dtype).jittered()).undecided(np.isinf(largest)), row


def softmax(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    shifted, row = _shifted(x, dim, dtype)
    weights = shifted.exp()
    return weights / weights.sum(row)


def softmin(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    return softmax(-x, dim, dtype)


def log_softmax(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    shifted, row = _shifted(x, dim, dtype)
    result = shifted - shifted.exp().sum(row).log()
    # Backward starts from the stored result, whose rounding the exponential then magnifies.
    probabilities = detached(result).exp()
    return detached(result).derived((shifted, lambda g: g - probabilities * g.sum(row)))


OPS = (
    Op("softmax", "normalisation", along_one_axis, softmax, FLOATS),
    Op("softmin", "normalisation", along_one_axis, softmin, FLOATS),
    Op("log_softmax", "normalisation", along_one_axis, log_softmax, FLOATS),
)
