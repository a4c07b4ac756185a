"""Where a pointwise result or gradient must be finite, although its bound decides nothing.

A bound follows the usual formula, and is infinite where a step of that may overflow. A kernel may then lose
the value's digits, but it may not return NaN or an infinity for a value that fits.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, PARTS, Array
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

# A complex product or quotient adds its parts, and `compare` leaves as much room.
_COMPLEX_SHARE = 1 / 4


def is_pointwise(case: Case) -> bool:
    """Whether it is one call of a function whose elements do not depend on each other."""
    grammar = catalogue.grammar()
    return grammar.stackings.get(case.op) == "pointwise" and case.op not in grammar.stepwise


def precise(case: Case, reference_kwargs: Mapping[str, Any]) -> Expectation:
    """The plain call in extended precision, whose range no formula leaves."""
    return Expectation(case.with_probe("", ""), reference_kwargs, Outcome())


def slopes(case: Case, reference_kwargs: Mapping[str, Any]) -> dict[str, Ball]:
    """The derivatives of a pointwise call, by input."""
    return precise(replace(case, upstream=(1.0,)), reference_kwargs).gradients


def fits(values: Array, dtype: str) -> Array:
    """With room for the error of a value that is formed as the exp of its logarithm."""
    form = FORMATS[dtype]
    share = _COMPLEX_SHARE if dtype in PARTS else max(1 - 2 * math.log(form.max) * form.eps, 1 / 2)
    return np.asarray(np.abs(values) <= share * form.max)


def any_finite(ball: Ball, where: Array) -> Ball:
    """At `where`, a bound that admits no infinity and hardly anything else. Elsewhere any answer is right."""
    room = (FORMATS[ball.dtype].max - np.abs(ball.value)) / 2
    return Ball(ball.value, ball.dtype, np.where(where, room, np.inf))


def _is_normal(tensor: Tensor) -> Array:
    """Subnormal numbers may be read as zero."""
    size, tiny = np.abs(tensor.values), FORMATS[dtypes.accumulator(tensor.dtype)].tiny
    is_finite = fits(size, tensor.dtype) if tensor.dtype in PARTS else np.isfinite(size)
    return np.asarray(is_finite & ((size == 0) | (size >= np.float64(tiny))))


def exact_operands(case: Case, shape: Shape, dtype: str) -> Array:
    """The elements of a result whose operands are finite, and reach the kernel without a rounding."""
    nowhere, part = np.zeros(shape, bool), PARTS.get(dtype, dtype)
    numbers = [value for value in case.args.values() if type(value) in (int, float)]
    if not all(map(math.isfinite, numbers)):
        return nowhere
    if catalogue.op_of(case).broadcasts and any(float(dtypes.convert(n, part)) != n for n in numbers):
        return nowhere
    found = ~nowhere
    for tensor in case.tensors.values():
        if PARTS.get(tensor.dtype, tensor.dtype) == part:
            found = found & _is_normal(tensor)
        elif tensor.dtype in FORMATS or part in dtypes.HALVES:
            return nowhere
    return found
