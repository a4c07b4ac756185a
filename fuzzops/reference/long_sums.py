"""The results of a long reduction, which no reference has the memory to compute, and their bounds.

The reference runs on a few numbers of repeats, each twice the last. A sum, a mean, a norm and a logarithm of
one all follow `a + b * repeats ** k`, whose steps grow by a constant ratio, so the steps can be continued.
A result for which two such fits disagree is not judged.

The usual bound of a sum lets its terms be added one by one. Past 2^24 terms that admits any answer, so here
it stops growing at `SHARE`, which a kernel with four or more partial sums keeps to on varied values.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import dtypes, repetition
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Invalid
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

SHARE = 1 / 32
"""Of the size of a sum's terms."""
DTYPES = ("float32", *dtypes.HALVES)
"""Those that are summed in float32. In float64 no tensor is long enough to lose digits that matter."""
# With so many terms the usual bound is `SHARE`.
_LONGEST = int(2 * SHARE / FORMATS["float32"].eps)
# Three give a fit, and one more a second fit.
_LENGTHS = 4
# A usual bound that is so many times wider than `SHARE` of the result shows that terms cancel.
_ILL_CONDITIONED = 8
# The two fits may differ by this much of the bound.
_FIT_SHARE = 1 / 16


def _continued(values: Sequence[Array], doublings: float) -> Array:
    """From the results at three lengths, that at so many `doublings` of the last."""
    first, second, third = values
    step, before = third - second, second - first
    is_flat = np.abs(step) <= _LONGEST * FORMATS["float64"].eps * np.abs(third)
    ratio = step / before
    is_even = np.abs(ratio - 1) < FORMATS["float32"].eps
    steps = np.where(is_even, doublings, ratio * (ratio**doublings - 1) / (ratio - 1))
    return np.where(is_flat, third, third + step * steps)


def _last_periods(case: Case, times: int, reference_kwargs: Mapping[str, Any]) -> list[Ball]:
    results = Expectation(repetition.repeated(case, times), reference_kwargs).outputs or ()
    length = repetition.period(case)
    return [
        Ball(
            repetition.last_period(result.value, length, times),
            result.dtype,
            repetition.last_period(np.broadcast_to(result.radius, result.shape), length, times),
        )
        for result in results
        if isinstance(result, Ball)
    ]


def _bounded(shorter: Sequence[Ball], size: float, doublings: float) -> Ball:
    """`size` is the last one's for inputs without signs, in which no terms cancel."""
    last, values = shorter[-1], [ball.value for ball in shorter]
    value, other = _continued(values[1:], doublings), _continued(values[:-1], doublings + 1)
    own = np.abs(last.value).max()
    growth = np.abs(value).max() / own
    usual, overall = last.radius * growth, SHARE * max(size, own) * growth
    # The usual bound is zero for whole numbers, of which the long sum holds too many.
    error = np.where(usual > bounds.close(value, "float32"), np.minimum(usual, overall), overall)
    is_sure = (usual <= _ILL_CONDITIONED * overall) & (np.abs(value - other) <= _FIT_SHARE * error)
    error = error + bounds.jitter(value, last.dtype) + bounds.underflow(last.dtype)
    # A sum that comes near the end of the range may overflow on its way.
    is_sure &= overall / SHARE < FORMATS[last.dtype].max / 2
    return Ball(value, last.dtype, np.where(is_sure, error, np.inf))


def suits(case: Case) -> bool:
    floats = [tensor for tensor in case.tensors.values() if tensor.dtype in FORMATS]
    return bool(floats) and all(tensor.dtype in DTYPES for tensor in floats) and bool(repetition.period(case))


@np.errstate(all="ignore")
def results(case: Case, reference_kwargs: Mapping[str, Any]) -> list[Ball]:
    """The last period of each result of the long call. Empty if they cannot be told."""
    if not suits(case) or (least := _LONGEST // repetition.period(case) >> _LENGTHS - 1) < 1:
        return []
    counts = [least << place for place in range(_LENGTHS)]
    floats = {name: tensor for name, tensor in case.tensors.items() if tensor.dtype in FORMATS}
    unsigned = {name: replace(t, values=np.abs(t.values)) for name, t in floats.items() if t.values.min() < 0}
    try:
        found = [_last_periods(case, times, reference_kwargs) for times in counts]
        sizes = _last_periods(case.changed(unsigned), counts[-1], reference_kwargs) if unsigned else found[-1]
    except Invalid:
        return []
    layouts = {tuple((ball.shape, ball.dtype) for ball in balls) for balls in (*found, sizes)}
    if len(layouts) > 1 or not all(ball.dtype in DTYPES and ball.size for ball in sizes):
        return []
    doublings = math.log2(repetition.repeats(case) / counts[-1])
    return [
        _bounded(shorter, float(np.abs(size.value).max()), doublings)
        for *shorter, size in zip(*found, sizes, strict=True)
    ]
