"""Roots, exponentials, logarithms, and circular and hyperbolic functions."""

import math

import numpy as np

from fuzzops.core.dtypes import ALL, Array
from fuzzops.reference.ball import Ball

from .pointwise import Function, Map, evaluated, recentred

_LN2, _LN10, _DEGREES = math.log(2), math.log(10), 180 / math.pi
# Argument reduction loses most near the multiples of a quarter turn.
_QUARTERS = tuple(count * math.pi / 2 for count in (1, -1, 2, -2, 3, 4, 29, 200, -2001, 10**5, 10**7 + 1))
_ENDS = (1, -1)


def within_one(values: Array) -> Array:
    return np.where(np.abs(values) > 1, 1 / values, values)


def _above_one(values: Array) -> Array:
    return np.asarray(1 + np.abs(values))


def _above_minus_one(values: Array) -> Array:
    return np.where(values < -1, -values, values)


def _log_terms(values: Array) -> float:
    """A complex logarithm starts from the modulus, which is rounded."""
    return float(np.iscomplexobj(values))


def over(g: Ball, divisor: Ball) -> Ball:
    """A kernel may multiply by the reciprocal, which overflows for a subnormal divisor."""
    return g * (divisor.constant(1) / divisor)


def _one_less_square(x: Ball) -> Ball:
    return -(x * x) + 1


def _wave(name: str, values: Map, slopes: Map) -> Function:
    def pullback(g: Ball, x: Ball, _: Ball) -> Ball:
        return g * evaluated(x, slopes)

    return Function(name, values, pullback, marks=_QUARTERS, clearance=lambda _: 1, dtypes=ALL)


def _hyperbolic(name: str, values: Map, slopes: Map) -> Function:
    return Function(name, values, lambda g, x, y: g * evaluated(x, slopes), dtypes=ALL)


def _tanh_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    return g * recentred(_one_less_square(y), np.cosh(x.value) ** -2)


tanh = Function("tanh", np.tanh, _tanh_pullback, dtypes=ALL)

_FUNCTIONS = (
    Function("sqrt", np.sqrt, lambda g, x, y: g / (y * 2), np.abs, dtypes=ALL),
    Function("rsqrt", lambda a: 1 / np.sqrt(a), lambda g, x, y: g * (y * y * y) * -0.5, np.abs),
    Function("reciprocal", lambda a: 1 / a, lambda g, x, y: -g * (y * y), clearance=np.abs, dtypes=ALL),
    Function("exp", np.exp, lambda g, x, y: g * y, dtypes=ALL),
    Function("exp2", np.exp2, lambda g, x, y: g * y * _LN2, marks=(16, -14, 128, -126, 1024, -1022)),
    Function("expm1", np.expm1, lambda g, x, y: g * recentred(y + 1, np.exp(x.value)), marks=(0,)),
    Function("log", np.log, lambda g, x, y: over(g, x), np.abs, (1,), _log_terms, dtypes=ALL),
    Function("log2", np.log2, lambda g, x, y: over(g, x * _LN2), np.abs, (1,)),
    Function("log10", np.log10, lambda g, x, y: over(g, x * _LN10), np.abs, (1,)),
    Function("log1p", np.log1p, lambda g, x, y: g / (x + 1), _above_minus_one, (0, -1)),
    _wave("sin", np.sin, np.cos),
    _wave("cos", np.cos, lambda a: -np.sin(a)),
    Function(
        "tan", np.tan, lambda g, x, y: g * (y * y + 1), marks=_QUARTERS, clearance=lambda a: abs(np.cos(a))
    ),
    Function("asin", np.arcsin, lambda g, x, y: g / _one_less_square(x).sqrt(), within_one, _ENDS),
    Function("acos", np.arccos, lambda g, x, y: -g / _one_less_square(x).sqrt(), within_one, _ENDS),
    Function("atan", np.arctan, lambda g, x, y: g / (x * x + 1)),
    tanh,
    Function("asinh", np.arcsinh, lambda g, x, y: g / (x * x + 1).sqrt()),
    Function("acosh", np.arccosh, lambda g, x, y: g / (x * x - 1).sqrt(), _above_one, (1,)),
    Function("atanh", np.arctanh, lambda g, x, y: g / _one_less_square(x), within_one, _ENDS),
    Function("rad2deg", lambda a: a * _DEGREES, lambda g, x, y: g * _DEGREES),
    Function("deg2rad", lambda a: a / _DEGREES, lambda g, x, y: g / _DEGREES),
    _hyperbolic("sinh", np.sinh, np.cosh),
    _hyperbolic("cosh", np.cosh, np.sinh),
)

OPS = tuple(function.op("unary") for function in _FUNCTIONS)
