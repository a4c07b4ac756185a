"""Evenly spaced numbers."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, HALVES, NUMBERS, RANGES, accumulator, convert, fits
from fuzzops.core.op import DType, Op, Scalar, Undefined, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick, sampled_from, weighted
from .._shapes import sizes
from .._values import scalars
from .formulas import primitive
from .operands import Arguments
from .promotion import brought_to


def _require_numbers(dtype: str, *numbers: float) -> None:
    require(dtype in NUMBERS, "the result must be of real numbers")
    require(
        all(math.isfinite(number) and type(number) is not bool for number in numbers), "a limit is no number"
    )
    require(dtype in FORMATS or all(type(number) is int for number in numbers), "a limit is no integer")
    require(
        all(type(number) is float or fits(number, "int64") for number in numbers), "a limit is past int64"
    )


def _length(start: float, end: float, step: float, dtype: str) -> int:
    """Undefined if it depends on how the limits and their quotient are rounded."""
    quotient = (Fraction(end) - Fraction(start)) / Fraction(step)
    require(quotient >= 0, "the step leads away from the end")
    require_size((math.ceil(quotient),))
    if dtype in FORMATS:
        limits = [brought_to(bound, dtype) for bound in (start, end, step, end - start)]
        if quotient.denominator > 1 or any(limit.error is not None for limit in limits):
            first, last, stride = (Ball(limit.value, accumulator(dtype), limit.error) for limit in limits[:3])
            if not ((last - first) / stride).radius < float(abs(quotient - round(quotient))):
                raise Undefined("the length depends on rounding")
    return math.ceil(quotient)


def arange(start: Scalar, end: Scalar, step: float = 1, dtype: DType | None = None) -> Ball:
    dtype = dtype or ("int64" if all(type(bound) is int for bound in (start, end, step)) else "float32")
    _require_numbers(dtype, start, end, step)
    require(step != 0, "the step is zero", "count")
    places = np.arange(_length(start, end, step, dtype))
    first = brought_to(start, dtype)
    if not first.is_float:
        if not fits(end, dtype):
            raise Undefined(f"the end does not fit {dtype}")
        return Ball(convert(start + places * step, dtype), dtype)
    stride = brought_to(step, dtype)
    value, size = first.value + places * stride.value, np.abs(first.value) + places * np.abs(stride.value)
    whole = bounds.all_whole(first.value, first.error) and bounds.all_whole(stride.value, stride.error)
    # The frameworks define each element as the one before it plus the step.
    passed_on = first.radius + places * stride.radius
    return Ball(value, dtype, bounds.summed(value, size, passed_on, places, dtype, accumulator(dtype), whole))


def linspace(start: Scalar, end: Scalar, steps: int, dtype: DType) -> Ball:
    """Integers are truncated."""
    _require_numbers(dtype, start, end)
    require_size((steps,))
    first, last = (brought_to(bound, dtype) for bound in (start, end))
    if not first.is_float:
        first, last = (brought_to(bound, "float32") for bound in (start, end))
    places, gaps = Ball(np.arange(float(steps)), first.dtype), max(steps - 1, 1)
    stride = (last - first) / Ball(float(gaps), first.dtype)
    # A kernel may count from either end.
    up, down = first + stride * places, last - stride * Ball(gaps - places.value, first.dtype)
    error = np.maximum(up.radius, down.radius)
    if dtype in FORMATS:
        return Ball(up.value, dtype, error)
    exact = Fraction(int(end - start), gaps)
    whole = np.array([int(start + exact * place) for place in range(steps)], dtype)
    unrounded = exact.denominator.bit_count() == 1 and fits(max(abs(start), abs(end)) * gaps, "int16")
    # Rounding may carry a point across a whole number.
    doubtful = np.trunc(up.value - error) != np.trunc(up.value + error)
    return Ball(whole, dtype).undecided(doubtful & (not unrounded))


def logspace(start: Scalar, end: Scalar, steps: int, dtype: DType, base: float = 10.0) -> Ball:
    require(0 < base < math.inf, "the base must be positive")
    return primitive(np.power, brought_to(base, dtype), linspace(start, end, steps, dtype))


def _limit(draw: st.DrawFn, dtype: str) -> float:
    number = draw(scalars(dtype))
    return number if math.isfinite(number) else 0


@composed
def _aranges(draw: st.DrawFn, dtype: str) -> Arguments:
    count = draw(sizes(max_size=65 if dtype in HALVES else 4097))
    step: float = draw(weighted({1: 6, 2: 2, -1: 2, 3: 1, -7: 1, 100: 1}))
    if dtype in FORMATS:
        step *= pick(draw, (1, 1, 1.0, 0.5, 0.1, 1 / 3, 1e-3))
        start = step * draw(
            weighted({0: 4, 1: 2, -3: 2, 0.25: 1, -count: 1, 1 if dtype in HALVES else 1e4: 1})
        )
        # An end between two elements keeps the length clear of rounding.
        exact = not count or (float(step * 2).is_integer() and dtype not in HALVES and draw(one_in(2)))
        end = start + step * (count if exact else count - 0.5)
    else:
        low, high = max(RANGES[dtype][0], RANGES["int64"][0]), min(RANGES[dtype][1], RANGES["int64"][1])
        step *= 2**31 + 1 if high > 2**32 and draw(one_in(8)) else 1
        start = _limit(draw, dtype) if draw(one_in(2)) else 0
        short = draw(between(0, min(int(abs(step)) - 1, 2))) if count else 0
        end = start + step * count - (short if step > 0 else -short)
        if not low <= end <= high:
            start, end = min(max(2 * start - end, low), high), start
    inferred = dtype in ("float32", "int64") and draw(one_in(3))
    return {"start": start, "end": end, "step": step, "dtype": None if inferred else dtype}


@composed
def _linspaces(draw: st.DrawFn, dtype: str) -> Arguments:
    steps = draw(sizes())
    if dtype in FORMATS or draw(one_in(6)):
        start, end = _limit(draw, dtype), _limit(draw, dtype)
    else:
        start, end = (draw(between(max(RANGES[dtype][0], -100), 100)) for _ in range(2))
    return {"start": start, "end": end, "steps": steps, "dtype": dtype}


@composed
def _logspaces(draw: st.DrawFn, dtype: str) -> Arguments:
    exponents = sampled_from((0, 1, -1, 2.0, 0.1, 3, -2.5, 4, -4, 10, -10, 38, -37))
    base = draw(weighted({10.0: 4, 2.0: 3, math.e: 1, 0.5: 1, 1.0: 1, 1.1: 1}))
    return {
        "start": draw(exponents),
        "end": draw(exponents),
        "steps": draw(sizes()),
        "dtype": dtype,
        "base": base,
    }


OPS = (
    Op("arange", "creation", _aranges, arange, NUMBERS),
    Op("linspace", "creation", _linspaces, linspace, NUMBERS),
    Op("logspace", "creation", _logspaces, logspace, FLOATS),
)
