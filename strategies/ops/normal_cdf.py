"""The normal distribution function and its relatives, and the entropy's summand."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .pointwise import Function, promoted, recentred
from .special import ERF_SLOPE, from_scipy, probabilities, special_op

_ROOT_2PI = math.sqrt(2 * math.pi)
_TAIL_END = 40
"""Past this a Gaussian tail has left the range of every dtype."""
_erfcx = from_scipy("erfcx")


@dataclass(frozen=True)
class _WithGaussianTail(Function):
    """On one side it is an exponential of the argument's square, which is scaled or rounded first."""

    side: int = -1

    def __call__(self, x: Ball) -> Ball:
        x = promoted(x)
        moves = (x.value * self.side > 0) & (np.abs(x.value) < _TAIL_END)
        return super().__call__(x.widened(np.where(moves, bounds.jitter(x.value, x.dtype), 0)))


def _log_ndtr_pullback(g: Ball, x: Ball, y: Ball) -> Ball:
    slope = (-(y + x * x * 0.5)).exp() / _ROOT_2PI
    return g * recentred(slope, 2 / _ROOT_2PI / _erfcx(-x.value / math.sqrt(2)))


def _entr(values: Array) -> Array:
    return np.where(values < 0, -np.inf, np.where(values == 0, 0, -values * np.log(values)))


def _precise_log_ndtr(mpmath: Any, x: Any) -> Any:
    if x > 0:
        return mpmath.log1p(-mpmath.ncdf(-min(x, _TAIL_END)))
    return mpmath.log(_precise_erfcx(mpmath, -x / mpmath.sqrt(2)) / 2) - x * x / 2


def _precise_ndtri(mpmath: Any, p: Any) -> Any:
    """One step of Newton's method doubles SciPy's digits."""
    x = mpmath.mpf(float(_ndtri.values(np.array(float(p)))))
    return x - (mpmath.ncdf(x) - p) / mpmath.npdf(x)


def _precise_erfcx(mpmath: Any, x: Any) -> Any:
    return mpmath.hyperu(0.5, 0.5, x * x) * ERF_SLOPE / 2 if x > 1 else mpmath.erfc(x) * mpmath.exp(x * x)


_ndtri = Function(
    "ndtri",
    from_scipy("ndtri"),
    lambda g, x, y: g * ((y * y * 0.5).exp() * _ROOT_2PI),
    probabilities,
    (0, 0.5, 1),
    series=True,
)
_ndtr = _WithGaussianTail(
    "ndtr", from_scipy("ndtr"), lambda g, x, y: g * ((x * x * -0.5).exp() / _ROOT_2PI), series=True
)
_log_ndtr = _WithGaussianTail(
    "log_ndtr", from_scipy("log_ndtr"), _log_ndtr_pullback, marks=(0, -1), series=True, side=1
)

OPS = (
    special_op(
        _WithGaussianTail("erfcx", _erfcx, lambda g, x, y: g * (x * y * 2 - ERF_SLOPE), series=True),
        _precise_erfcx,
    ),
    special_op(_ndtr, lambda mpmath, x: mpmath.ncdf(min(max(x, -_TAIL_END), _TAIL_END))),
    special_op(_ndtri, _precise_ndtri),
    special_op(_log_ndtr, _precise_log_ndtr),
    Function("entr", _entr, lambda g, x, y: -g * (x.log() + 1), np.abs, (0, 1, 1 / math.e)).op("special"),
)
