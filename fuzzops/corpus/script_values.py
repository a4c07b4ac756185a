"""Arrays, and the comparison with what is expected, as the source of a reproducer."""

import cmath
import math
import re
from collections.abc import Generator
from typing import Any

import numpy as np

from fuzzops.checks.verdict import Mismatch
from fuzzops.core.dtypes import FORMATS, NUMPY_DTYPES, Array
from fuzzops.core.literals import shortest
from fuzzops.corpus import compaction
from fuzzops.reference.zeros import SignedBall

_MOST_SHOWN = 16
# Of a wrong result a few elements are proof enough. One that varies may be wrong elsewhere the next time.
_MOST_WRONG, _MOST_WATCHED = 8, 4096
# A bound that is rounded up to three digits grows by less than this factor.
_MOST_ROUNDING = 1.02


def _numbers(values: Any) -> str:
    if isinstance(values, list):
        return f"[{', '.join(map(_numbers, values))}]"
    if isinstance(values, complex) and not cmath.isfinite(values):
        return f"complex({_numbers(values.real)}, {_numbers(values.imag)})"
    return re.sub(r"\b(nan|inf)\b", r"np.\1", repr(values))


def _exact(values: Array, dtype: str) -> str:
    """bfloat16 values are written as the float32 values that carry them."""
    return _numbers(shortest(values, NUMPY_DTYPES[dtype].name))


def array(name: str, values: Array, dtype: str, lines: list[str]) -> str:
    """An expression for `values`. Statements that it needs go into `lines`."""
    numpy_dtype, flat = repr(NUMPY_DTYPES[dtype].name), values.flatten()
    if not values.size:
        return f"np.zeros({values.shape}, {numpy_dtype})"
    pattern = compaction.pattern_of(flat, NUMPY_DTYPES[dtype].name)
    if pattern is None:
        return f"np.array({_exact(values, dtype)}, {numpy_dtype})"
    source = f"np.full({values.shape}, {_exact(pattern.start[0], dtype)}, {numpy_dtype})"
    if pattern.step is not None:
        source = f"({int(pattern.start[0])} + {pattern.step} * np.arange({flat.size}))"
        source += f".astype({numpy_dtype}).reshape({values.shape})"
    if not pattern.patched.size:
        return source
    lines += [
        f"{name} = {source}",
        f"{name}.flat[{pattern.patched.tolist()}] = {_exact(flat[pattern.patched], dtype)}",
    ]
    return name


def _rounded_up(bound: float) -> float:
    return float(f"{bound * 1.005:.3g}")


def compared(mismatch: Mismatch, varies: bool = False) -> Generator[str, None, str]:
    """Yields the statements that set `expected`, and returns the test that `actual` must pass."""
    expected, wrong = mismatch.expected, mismatch.wrong
    assert wrong is not None
    value = expected.value
    error = np.zeros(value.shape) if expected.error is None else expected.error
    limit = FORMATS[expected.dtype].max if expected.is_float else math.inf
    with np.errstate(all="ignore"):
        doubtful = ~np.isfinite(error) | (
            np.abs(np.abs(value.astype(np.promote_types(value.dtype, np.longdouble))) - limit) < error
        )
    if value.size > _MOST_SHOWN or doubtful.any():
        places = np.flatnonzero(wrong)[:_MOST_WRONG]
        if varies:
            places = np.union1d(places, np.flatnonzero(~doubtful)[:_MOST_WATCHED])
        value, error = value.reshape(-1)[places], error.reshape(-1)[places]
        yield f"actual = actual.reshape(-1)[{places.tolist()}]"
    if not expected.is_float:
        yield f"expected = np.array({value.tolist()}, {expected.dtype!r})"
        if error.any():
            yield f"bound = np.array({error.tolist()})"
        return (
            "(abs(actual - expected.astype(float)) <= bound).all()"
            if error.any()
            else "np.array_equal(actual, expected)"
        )
    with np.errstate(all="ignore"):
        stored = np.where(np.isfinite(value) & (np.abs(value) - error > limit), value * np.inf, value)
        stored = stored.astype(complex if expected.is_complex else float)
        error = np.where(np.isfinite(stored), error + np.abs(stored - value), 0)
    yield f"expected = np.array({_numbers(stored.tolist())})"
    right = "(actual == expected) | (np.isnan(actual) & np.isnan(expected))"
    if expected.is_complex and not np.isfinite(stored).all():
        # A NaN in one part must not hide the other.
        parts = (f"np.isclose(actual.{part}, expected.{part}, 0, 0, True)" for part in ("real", "imag"))
        right = f"({' & '.join(parts)})"
    if error.any():
        bound = error.astype(np.float64).reshape(-1)
        if mismatch.excess > _MOST_ROUNDING:
            bound = np.array(list(map(_rounded_up, bound.tolist())))
        yield f"bound = np.array({_numbers(bound.reshape(error.shape).tolist())})"
        right = f"(abs(actual - expected) <= bound) | {right}"
    if isinstance(expected, SignedBall):
        right = "(actual == expected) & (np.signbit(actual) == np.signbit(expected))"
    yield f"right = {right}"
    # With the usual eight digits, a wrong value may be printed as the right one is.
    yield "np.set_printoptions(floatmode='unique')"
    return "right.all()"
