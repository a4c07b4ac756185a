"""The error bounds: how far a correct kernel may be from the true result, per element.

An infinite bound means that no bound can decide. A NaN or an infinity that IEEE arithmetic
demands has the bound zero. docs/verdicts.md gives the rules in prose. The submodules hold the
allowances that only one kind of op needs.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference.bounds import profiles, stacking

# In units of eps times the result. A correctly rounded operation needs half of one.
DIVISION_ULPS = 2
"""Multiplying by the reciprocal, and a GPU's division, are within two."""
FUNCTION_ULPS = 4
"""Vector math libraries promise 1 to 3.5, and CUDA 1 to 2, for exp, log, sqrt and tanh."""
COMPLEX_FACTOR = 2
"""Each part of a complex product or quotient takes several roundings, relative to the modulus."""
PARTIAL_SUM_ULPS = 2
"""Times the size of the terms: blocked kernels store a few partial sums in the result's dtype."""

CUSTOMARY = {name: record.customary for name, record in DTYPES.items() if record.customary}
"""The (rtol, atol) of the sort that frameworks test with. An error within them is only `inexact`."""


def all_set(flags: Any) -> bool:
    """As `flags.all()` of bools, in a tenth of the time for a small array."""
    return 0 not in flags.tobytes()


def any_set(flags: Any) -> bool:
    """The same for `flags.any()`."""
    return 1 in flags.tobytes()


@cache
def underflow(dtype: str) -> float:
    """Kernels may flush what is subnormal in the format that they compute in.

    A vector exp builds its result's exponent in two steps, and so also loses the lowest two binades.
    """
    return max(4 * FORMATS[dtypes.accumulator(dtype)].tiny, FORMATS[dtype].subnormal)


def finite_magnitude(values: Array) -> Array:
    finite, size = np.isfinite(values), np.abs(values)
    return np.asarray(size) if all_set(finite) and size.dtype != bool else np.where(finite, size, 0)


def jitter(values: Array, dtype: str) -> Array:
    return np.asarray(FORMATS[dtype].eps * finite_magnitude(values))


def close(values: Array, dtype: str) -> Array:
    """So near that an answer is right, however the result is conditioned."""
    return np.asarray(FUNCTION_ULPS * jitter(values, dtype) + underflow(dtype))


def representation(values: Array, dtype: str) -> Array | None:
    """The error of rounding exact values to `dtype`, or None if it holds them all."""
    stored = dtypes.convert(values, dtype)
    exact = (stored == values) | np.isnan(values)
    if values.dtype.kind == "c" and any_set(np.isnan(values)):
        # A NaN in one part does not keep the other from being rounded.
        real, imag = ((part(stored) == part(values)) | np.isnan(part(values)) for part in (np.real, np.imag))
        exact = real & imag
    if all_set(exact):
        return None
    if values.dtype.kind == "c":
        return np.where(exact, 0, jitter(values, dtype) + underflow(dtype))
    # Half a step, and a little more for a value that goes through float32 on its way to a half type.
    step = np.ldexp(np.full_like(values, FORMATS[dtype].eps), np.frexp(values)[1] - 1)
    floor = np.where(np.abs(values) < FORMATS[dtype].tiny, underflow(dtype), 0)
    return np.where(exact, 0, np.maximum(step * (0.5 + 2.0**-10), floor))


def unless_overflowed(values: Array, error: Array, dtype: str) -> Array:
    beyond = np.abs(values) + error > FORMATS[dtype].max
    return np.where(beyond & np.isfinite(values), np.inf, error) if any_set(beyond) else error


def _is_exact(radius: Any) -> bool:
    return isinstance(radius, float) and not radius


def rounded(
    values: Array, passed_on: Any, dtype: str, ulps: int = 1, operands: Iterable[tuple[Array, Any]] = ()
) -> Array:
    """The error of an operation's result: what its operands pass on, and its own rounding."""
    own = ulps * FORMATS[dtype].eps * np.abs(values)
    error: Array = (own if _is_exact(passed_on) else passed_on + own) + underflow(dtype)
    if ulps >= FUNCTION_ULPS and profiles.is_fast(dtype):
        error = error + profiles.of_function(np.abs(values), dtype)
    if all_set(np.isfinite(error)):
        return error
    # A NaN or an infinity is certain unless one of `operands` could be zero or of the other sign.
    certain = np.isfinite(passed_on) if not operands else np.True_
    for operand, radius in operands:
        if not _is_exact(radius):
            certain = certain & ((radius == 0) | (radius < np.abs(operand)))
    otherwise = 0.0 if all_set(certain) else np.where(certain, 0, np.inf)
    return np.where(np.isfinite(values), np.fmin(error, np.inf), otherwise)


def _scaled(magnitude: Any, radius: Any) -> Any:
    """`magnitude * radius`, where an exact operand passes nothing on even to an infinity."""
    if _is_exact(radius):
        return 0.0
    product = magnitude * radius
    return np.where(radius == 0, 0, product) if any_set(np.isnan(product)) else product


def of_product(a: Array, da: Any, b: Array, db: Any) -> Any:
    if _is_exact(db):
        return 0.0 if _is_exact(da) else _scaled(np.abs(b), da)
    if _is_exact(da):
        return _scaled(np.abs(a), db)
    return _scaled(np.abs(a), db) + _scaled(np.abs(b) + db, da)


def of_quotient(quotient: Array, da: Any, b: Array, db: Any) -> Any:
    if _is_exact(db):
        return da / np.abs(b)
    return (da + _scaled(np.abs(quotient), db)) / np.maximum(np.abs(b) - db, 0)


def of_monotonic(function: Callable[[Array], Array], x: Array, dx: Any, centre: Array) -> Any:
    """`centre` is the function's value at `x`."""
    return np.maximum(np.abs(function(x + dx) - centre), np.abs(function(x - dx) - centre))


def of_matmul(a: Array, da: Any, b: Array, db: Any, dtype: str) -> tuple[Array, Array]:
    """The size of each sum's terms, and the error that the operands pass on to it."""
    size_a, size_b = finite_magnitude(a), finite_magnitude(b)
    if DTYPES[dtype].dot_flushes:
        da, db = (
            d + np.where(size < FORMATS[dtype].tiny, size, 0) for d, size in ((da, size_a), (db, size_b))
        )
    da, db = da + profiles.of_factor(size_a, dtype), db + profiles.of_factor(size_b, dtype)
    magnitude = size_a @ size_b
    if not (np.count_nonzero(da) or np.count_nonzero(db)):
        return magnitude, np.zeros_like(magnitude)
    da, db = (d if np.ndim(d) else np.full(size.shape, d) for d, size in ((da, size_a), (db, size_b)))
    return magnitude, np.abs(a) @ db + da @ (np.abs(b) + db)


def all_whole(values: Array, error: Array | None) -> bool:
    return (error is None or not np.count_nonzero(error)) and all_set(np.rint(values) == values)


def whole_by_case(values: Array, error: Array | None) -> Any:
    """As `all_whole`. In a stack each case answers for itself, so that none widens another's bound."""
    if not stacking.is_active():
        return all_whole(values, error)
    whole = np.rint(values) == values
    return stacking.all_by_case(whole if error is None else whole & (error == 0))


def terms_may_overflow(error: Array, dtype: str) -> Array:
    """For sums of sums, which a kernel may form in one pass. Their error tells their terms' size."""
    return np.asarray(error > PARTIAL_SUM_ULPS * FORMATS[dtype].eps * FORMATS[dtype].max)


def summed(
    values: Array, magnitude: Array, passed_on: Any, terms: Any, dtype: str, accumulator: str, whole: Any
) -> Array:
    """The error of sums in any order. `magnitude` is the sum of the finite terms' sizes."""
    eps = FORMATS[dtype].eps
    own = (terms * FORMATS[accumulator].eps / 2 + PARTIAL_SUM_ULPS * eps) * magnitude
    own = own + (terms + 1) * underflow(accumulator) + PARTIAL_SUM_ULPS * underflow(dtype)
    # Every partial sum of whole numbers is one that the dtype holds.
    if isinstance(whole, np.ndarray):
        own = np.where((magnitude <= 1 / eps) & stacking.to_elements(whole, magnitude.shape), 0, own)
    elif whole:
        own = np.where(magnitude <= 1 / eps, 0, own)
    error = own if passed_on is None else own + passed_on
    undecided = ~(magnitude + error <= FORMATS[dtype].max) | terms_may_overflow(error, dtype)
    finite = np.isfinite(values)
    if all_set(finite) and not any_set(undecided) and np.shape(error) == values.shape:
        return np.asarray(error)
    return np.where(undecided, np.inf, np.where(finite, error, 0))


def carried_term(values: Array, terms: int, dtype: str) -> Array:
    """What one more term adds to the error of a sum of `terms` others."""
    return np.asarray(
        terms * jitter(values, dtypes.accumulator(dtype)) / 2 + PARTIAL_SUM_ULPS * jitter(values, dtype)
    )


def transformed(values: Array, dtype: str) -> float:
    """The error of each element after a fast transform, which is relative to the largest of them."""
    return float(FUNCTION_ULPS * jitter(values, dtypes.accumulator(dtype)).max(initial=0))


def sum_is_unsafe(values: Array, axes: tuple[int, ...], dtype: str) -> Array:
    size = finite_magnitude(values).max(axes, keepdims=True, initial=0)
    return np.asarray(size * math.prod(values.shape[axis] for axis in axes) > FORMATS[dtype].max)


def product_is_unsafe(values: Array, axes: tuple[int, ...], dtype: str) -> Array:
    """Whether some order of multiplying along `axes` overflows or underflows on the way."""
    size = finite_magnitude(values)
    exponents = np.log2(np.where(size == 0, 1, size))
    up = np.maximum(exponents, 0).sum(axes, keepdims=True)
    down = np.minimum(exponents, 0).sum(axes, keepdims=True)
    return np.asarray((up > np.log2(FORMATS[dtype].max) - 1) | (down < np.log2(FORMATS[dtype].tiny) + 1))


def multiplied(values: Array, factors: int, dtype: str) -> Array:
    """The error of products of `factors` factors, rounded to `dtype` at every step."""
    return np.asarray(np.expm1(factors * FORMATS[dtype].eps) * finite_magnitude(values))


def cube_is_unsafe(values: Array, dtype: str) -> Array:
    """Whether a third power leaves the range that kernels compute in, as in a normalisation's backward."""
    limit = FORMATS[dtypes.accumulator(dtype)].max ** (1 / 3) / 16
    return np.asarray(~((1 / limit < np.abs(values)) & (np.abs(values) < limit)))
