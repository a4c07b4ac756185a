"""Elements and gradients of pointwise functions that are not judged."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.reference.ball import Ball

from .._choices import one_in
from .._tensors import Values
from .operands import Arguments


def unjudged(x: Ball) -> Ball:
    """Like `x`, with any answer right. Being NaN, it is not even asked to be finite."""
    return Ball(np.full(x.shape, np.nan), x.dtype, np.inf)


def only_where(is_defined: Array, result: Ball) -> Ball:
    """`result`, whose other elements and their gradients are `unjudged`."""
    value, error = np.where(is_defined, result.value, np.nan), 0 if result.error is None else result.error
    kept = Ball(value, result.dtype, np.where(is_defined, error, np.inf))
    return kept.derived((result, lambda g: g.select(is_defined, unjudged(g))))


def seldom_differentiated(draw: st.DrawFn, drawn: Arguments) -> Arguments:
    """For an x whose gradient is `unjudged`. Asking for its gradient often costs that of the other."""
    x = drawn["x"]
    return drawn | {"x": replace(x, differentiable=draw(one_in(12)))} if isinstance(x, Values) else drawn
