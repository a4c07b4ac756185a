"""Accuracy profiles: the allowances that a kernel or a device asks for by name."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.limits import COMPOSED, FAST_MATH, SIGNED_ZEROS, TF32

TF32_EPS = 2.0**-10
"""TF32 keeps ten bits of a product's operands. Some hardware cuts the others off without rounding."""
FAST_RELATIVE = 2.0**-11
"""The coarsest fast function is the hardware's tanh, from which sigmoid and gelu are built too."""
FAST_ABSOLUTE = 2.0**-21
"""The fast log, sin and cos have an absolute error near their roots."""
FAST_ARGUMENT_ULPS = 4
"""A fast function scales its argument by a rounded constant, where an exact one reduces it with care."""
FAST_RANGE = (FORMATS["float32"].tiny, 2.0**126)
"""Fast math reads what is smaller as zero, and a quotient is zero if its divisor is larger."""

_UNCHANGED = nullcontext()
_ACTIVE: ContextVar[Collection[str]] = ContextVar("profiles", default=())


@contextmanager
def _switched(profiles: Collection[str]) -> Iterator[None]:
    token = _ACTIVE.set(profiles)
    try:
        yield
    finally:
        _ACTIVE.reset(token)


def allowing(profiles: Collection[str]) -> AbstractContextManager[None]:
    return _UNCHANGED if profiles == _ACTIVE.get() else _switched(profiles)


def computes_in_float32(dtype: str) -> bool:
    return dtypes.accumulator(dtypes.PARTS.get(dtype, dtype)) == "float32"


def is_composed() -> bool:
    return COMPOSED in _ACTIVE.get()


def signs_zeros() -> bool:
    return SIGNED_ZEROS in _ACTIVE.get()


def is_fast(dtype: str) -> bool:
    return FAST_MATH in _ACTIVE.get() and computes_in_float32(dtype)


def is_tf32(dtype: str) -> bool:
    return TF32 in _ACTIVE.get() and dtypes.PARTS.get(dtype, dtype) == "float32"


def of_factor(sizes: Array, dtype: str) -> Any:
    """The error of an operand of a matrix product. A subnormal one may lose all of its bits."""
    return np.where(sizes < FORMATS["float32"].tiny, sizes, TF32_EPS * sizes) if is_tf32(dtype) else 0.0


def of_function(sizes: Array, dtype: str) -> Any:
    """What an elementary function adds to its usual error."""
    return FAST_RELATIVE * sizes + FAST_ABSOLUTE if is_fast(dtype) else 0.0


def of_argument(sizes: Array) -> Array:
    return np.asarray(FAST_ARGUMENT_ULPS * FORMATS["float32"].eps * sizes)
