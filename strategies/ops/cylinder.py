"""Bessel functions of the first and second kind, modified ones of the second kind, and Airy's function."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.special import AIRY_SERIES_LIMIT, phase_terms

from .pointwise import Function, Map, evaluated
from .special import Precise, from_scipy, special_op

Pullback = Callable[[Ball, Ball, Ball], Ball]

_TINY = 1e-300
"""Below it SciPy's K halves its argument to zero, and the leading term is exact."""
_FAR = 1e6
"""Past it SciPy has no Airy function, and the leading term is nearer than a rounded phase."""
_WAVE_MARKS = (0, 2.404825557695773, 3.8317059702075125, 0.8935769662791675, 2.197141326031017, 5, 8)


def _fading(function: Map, side: Map = np.abs) -> Map:
    """With its limit of zero, at the infinities that `side` makes positive."""
    return lambda values: np.where(side(values) == np.inf, 0, function(values))


def _singular(name: str, leading: Map) -> Map:
    return lambda values: np.where((values > 0) & (values < _TINY), leading(values), from_scipy(name)(values))


def _k0_leading(values: Array) -> Array:
    return np.asarray(math.log(2) - np.euler_gamma - np.log(values))


_j0, _j1 = (_fading(from_scipy(name)) for name in ("j0", "j1"))
_y0, _y1 = (_fading(from_scipy(name), np.positive) for name in ("y0", "y1"))
_k0, _k0e = (_singular(name, _k0_leading) for name in ("k0", "k0e"))
_k1, _k1e = (_singular(name, np.reciprocal) for name in ("k1", "k1e"))


def _wave_terms(values: Array) -> Array:
    """Near a root the error is relative to the amplitude. J1's root at zero is a factor of its series."""
    size = np.abs(values)
    return phase_terms(np.minimum(np.sqrt(2 / np.pi / size), 1), size)


def _j1_terms(values: Array) -> Array:
    return np.asarray(_wave_terms(values) * np.minimum(np.abs(values), 1))


def _wave(x: Ball, function: Map) -> Ball:
    return evaluated(x, function, (_j1_terms if function is _j1 else _wave_terms)(x.value), series=True)


def _decay(x: Ball, function: Map) -> Ball:
    return evaluated(x, function, series=True)


def _airy(values: Array, derivative: int = 0) -> Array:
    from scipy import special

    near = special.airy(np.clip(values, -_FAR, _FAR).astype(np.float64))[derivative]
    size = np.abs(values)
    wave = np.nan_to_num(np.sin(_airy_phase(values) + np.pi / 4 - derivative * np.pi / 2))
    far = wave * size ** (derivative / 2 - 0.25) / math.sqrt(math.pi)
    return np.asarray(np.where(values < -_FAR, far, near), values.dtype)


def _airy_phase(values: Array) -> Array:
    return np.asarray(np.abs(values) ** 1.5 * 2 / 3)


def _airy_terms(values: Array) -> Array:
    amplitude = np.minimum(np.abs(values) ** -0.25, 1)
    return phase_terms(np.where(values < AIRY_SERIES_LIMIT, amplitude, _airy(values)), _airy_phase(values))


def _airy_pullback(g: Ball, x: Ball, _: Ball) -> Ball:
    terms = _airy_terms(x.value) * np.sqrt(1 + np.abs(x.value))
    return g * evaluated(x, lambda values: _airy(values, 1), terms, series=True)


def _spherical_pullback(g: Ball, x: Ball, _: Ball) -> Ball:
    def slopes(values: Array) -> Array:
        return np.asarray(-np.sign(values) * from_scipy("spherical_jn", 1)(np.abs(values)))

    return g * evaluated(x, slopes, np.minimum(1 / np.abs(x.value), 1), series=True)


def _of_order(function: str, name: str) -> Precise:
    def precise(mpmath: Any, x: Any) -> Any:
        return getattr(mpmath, function)(int(name[-1]), x) * (mpmath.exp(x) if "scaled" in name else 1)

    return precise


def _is_outside_the_domain(x: Ball, answer: Array) -> Array:
    """POSIX lets Y of a negative number be NaN or an infinity. K has the same domain."""
    return np.asarray((x.value < 0) & ~np.isfinite(answer))


def _oscillating(name: str, values: Map, pullback: Pullback) -> Op:
    terms, domain = _j1_terms if values is _j1 else _wave_terms, np.abs if "y" in name else None
    function = Function(name, values, pullback, domain, _WAVE_MARKS, terms, lambda _: 1, series=True)
    return special_op(
        function, _of_order(f"bessel{name[-2]}", name), _is_outside_the_domain if domain else None
    )


def _decaying(name: str, values: Map, pullback: Pullback) -> Op:
    function = Function(name, values, pullback, np.abs, (0, 2), series=True)
    return special_op(function, _of_order("besselk", name), _is_outside_the_domain)


_airy_ai = Function(
    "airy_ai",
    _airy,
    _airy_pullback,
    marks=(0, -2.338107410459767, 2, -2, 8),
    terms=_airy_terms,
    clearance=lambda values: (1 + np.maximum(-values, 0)) ** -0.5,
    series=True,
)
_spherical_j0 = Function(
    "spherical_bessel_j0",
    _fading(lambda values: np.where(values == 0, 1, np.sin(values) / values)),
    _spherical_pullback,
    marks=(0, 0.5, math.pi),
    clearance=lambda _: 1,
    series=True,
)

OPS = (
    _oscillating("bessel_j0", _j0, lambda g, x, y: -g * _wave(x, _j1)),
    _oscillating("bessel_j1", _j1, lambda g, x, y: g * (_wave(x, _j0) - y / x).select(x.value != 0, 0.5)),
    _oscillating("bessel_y0", _y0, lambda g, x, y: -g * _wave(x, _y1)),
    _oscillating("bessel_y1", _y1, lambda g, x, y: g * (_wave(x, _y0) - y / x)),
    _decaying("modified_bessel_k0", _k0, lambda g, x, y: -g * _decay(x, _k1)),
    _decaying("modified_bessel_k1", _k1, lambda g, x, y: -g * (_decay(x, _k0) + y / x)),
    _decaying("scaled_modified_bessel_k0", _k0e, lambda g, x, y: g * (y - _decay(x, _k1e))),
    _decaying("scaled_modified_bessel_k1", _k1e, lambda g, x, y: g * (y - _decay(x, _k0e) - y / x)),
    special_op(_airy_ai, lambda mpmath, x: mpmath.airyai(min(x, _FAR))),
    special_op(_spherical_j0, lambda mpmath, x: mpmath.sinc(x)),
)
