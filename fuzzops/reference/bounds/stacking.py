"""On a stack of cases, a rule that looks at a whole tensor must look at each case's."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from fuzzops.core.dtypes import Array

_COUNT = ContextVar("stacked cases", default=1)


@contextmanager
def of(count: int) -> Iterator[None]:
    """Within, each array holds so many cases, one after another."""
    token = _COUNT.set(count)
    try:
        yield
    finally:
        _COUNT.reset(token)


def is_active() -> bool:
    return _COUNT.get() > 1


def all_by_case(flags: Array) -> Array:
    """A flag for each case. A constant, which all of them share, has the same for each."""
    count = _COUNT.get()
    return np.asarray(flags.reshape(count, -1).all(1)) if flags.size > 1 else flags.reshape(1).repeat(count)


def to_elements(by_case: Array, shape: tuple[int, ...]) -> Array:
    return by_case.repeat(math.prod(shape) // by_case.size).reshape(shape)
