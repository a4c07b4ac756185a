"""Modified Bessel functions of the first kind, plain and scaled by `exp(-abs(x))`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op
from fuzzops.reference.ball import Ball

from .pointwise import Function, Map, evaluated
from .special import from_scipy, special_op


def _unscaled(scaled: Map) -> Map:
    """In two steps, since the exponential overflows before the Bessel function does."""

    def function(values: Array) -> Array:
        half = np.exp(np.abs(values) / 2)
        return np.asarray(scaled(np.clip(values, -1e300, 1e300)) * half * half)

    return function


_i0e, _i1e = from_scipy("i0e"), from_scipy("i1e")
_i0, _i1 = _unscaled(_i0e), _unscaled(_i1e)


def _sign(x: Ball) -> Ball:
    """The slope of abs, in the scale factor of i0e and i1e."""
    return Ball(np.sign(x.value), x.dtype, np.abs(x.value) <= x.radius)


def _i1_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    return g * (evaluated(x, _i0, series=True) - y / x).select(x.value != 0, 0.5)


def _i0e_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    return g * (evaluated(x, _i1e, series=True) - y * _sign(x))


def _i1e_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    return g * (evaluated(x, _i0e, series=True) - y * _sign(x) - y / x).select(x.value != 0, 0.5)


def _bessel(name: str, values: Map, pullback: Callable[[Ball, Ball, Ball], Ball]) -> Op:
    def precise(mpmath: Any, x: Any) -> Any:
        return mpmath.besseli(int(name[1]), x) * (mpmath.exp(-abs(x)) if name.endswith("e") else 1)

    return special_op(Function(name, values, pullback, marks=(0, 8, -8), series=True), precise)


OPS = (
    _bessel("i0", _i0, lambda g, x, y: g * evaluated(x, _i1, series=True)),
    _bessel("i0e", _i0e, _i0e_pullback),
    _bessel("i1", _i1, _i1_pullback),
    _bessel("i1e", _i1e, _i1e_pullback),
)
