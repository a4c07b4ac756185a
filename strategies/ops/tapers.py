"""Window functions. A periodic window is the symmetric one of the next length, without its last point."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, Array
from fuzzops.core.op import DType, Op, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds.special import POSITION_ULPS

from .._choices import composed, one_in, pick
from .._shapes import sizes
from .operands import Arguments
from .pointwise import evaluated
from .special import from_scipy

_BLACKMAN = (0.42, 0.5, 0.08)
_NUTTALL = (0.3635819, 0.4891775, 0.1365995, 0.0106411)


def _window(length: int, dtype: str, periodic: bool, shape: Callable[[Ball, int], Ball]) -> Ball:
    """`shape` is given the places, from 0 to 1, and the number of steps between those two."""
    require(dtype in FLOATS, "a window is of floats")
    require_size((length,))
    if length <= 1:
        return Ball(np.ones(length), dtype)
    steps = length if periodic else length - 1
    return shape(Ball(np.arange(length) / steps, dtype, POSITION_ULPS * FORMATS[dtype].eps), steps)


def _require_finite(*numbers: float) -> None:
    require(all(map(math.isfinite, numbers)), "a parameter is not finite")


def _falling(places: Ball, centre: float, function: Callable[[Array], Array]) -> Ball:
    """A function that falls with the distance from `centre`."""
    offsets = places - centre
    distances = Ball(np.abs(offsets.value), offsets.dtype, offsets.error)
    return evaluated(distances, lambda values: function(np.maximum(values, 0)), series=True)


def general_cosine_window(
    window_length: int, dtype: DType, a: tuple[float, ...], periodic: bool = True
) -> Ball:
    require(a, "there must be a coefficient")
    _require_finite(*a)

    def shape(places: Ball, _: int) -> Ball:
        waves = (
            evaluated(places * (2 * math.pi * k), np.cos) * ((-1) ** k * size) for k, size in enumerate(a)
        )
        # The coefficients may be combined first, which cancels.
        return sum(waves, places.constant(0)).widened(bounds.close(np.abs(a).sum(), dtype))

    return _window(window_length, dtype, periodic, shape)


def _cosine_sum(*a: float) -> Callable[..., Ball]:
    def reference(window_length: int, dtype: DType, periodic: bool = True) -> Ball:
        return general_cosine_window(window_length, dtype, a, periodic)

    return reference


def hamming_window(
    window_length: int, dtype: DType, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46
) -> Ball:
    return general_cosine_window(window_length, dtype, (alpha, beta), periodic)


def general_hamming_window(
    window_length: int, dtype: DType, periodic: bool = True, alpha: float = 0.54
) -> Ball:
    return hamming_window(window_length, dtype, periodic, alpha, 1 - alpha)


def bartlett_window(window_length: int, dtype: DType, periodic: bool = True) -> Ball:
    return _window(
        window_length, dtype, periodic, lambda places, _: _falling(places, 0.5, lambda d: 1 - 2 * d)
    )


def cosine_window(window_length: int, dtype: DType, periodic: bool = True) -> Ball:
    """Its points lie in the middles of the steps, so none is zero."""

    def shape(places: Ball, steps: int) -> Ball:
        return _falling(places, 0.5, lambda distances: np.cos(np.pi * distances * steps / (steps + 1)))

    return _window(window_length, dtype, periodic, shape)


def gaussian_window(window_length: int, dtype: DType, periodic: bool = True, std: float = 1.0) -> Ball:
    require(0 < std < math.inf, "std must be positive")

    def shape(places: Ball, steps: int) -> Ball:
        return _falling(places, 0.5, lambda distances: np.exp(-((distances * steps / std) ** 2) / 2))

    return _window(window_length, dtype, periodic, shape)


def exponential_window(
    window_length: int, dtype: DType, periodic: bool = True, center: float | None = None, tau: float = 1.0
) -> Ball:
    require(0 < tau < math.inf, "tau must be positive")
    require(center is None or periodic, "a symmetric window has its centre in the middle")
    require(not center or window_length != 1, "a single point may be 1, or follow the formula")
    _require_finite(center or 0)

    def shape(places: Ball, steps: int) -> Ball:
        middle = 0.5 if center is None else center / steps
        return _falling(places, middle, lambda distances: np.exp(-distances * steps / tau))

    return _window(window_length, dtype, periodic, shape)


def kaiser_window(window_length: int, dtype: DType, periodic: bool = True, beta: float = 12.0) -> Ball:
    """It is documented as a quotient of two Bessel functions, which may overflow."""
    require(0 <= beta < math.inf, "beta must not be negative")
    scaled, size = from_scipy("i0e"), np.array(float(beta))

    def quotient(distances: Array) -> Array:
        inner = beta * np.sqrt(np.maximum(1 - 4 * distances**2, 0))
        return np.asarray(scaled(inner) / scaled(size) * np.exp(inner - beta))

    def shape(places: Ball, _: int) -> Ball:
        result = _falling(places, 0.5, quotient)
        # An exponential magnifies the rounding of its argument.
        result = result.widened(bounds.close(result.value * (1 + beta), dtype))
        return result.undecided(scaled(size) * np.exp(size) > FORMATS[dtype].max)

    return _window(window_length, dtype, periodic, shape)


@composed
def _windows(draw: st.DrawFn, dtype: str, options: tuple[tuple[str, Sequence[Any]], ...]) -> Arguments:
    drawn: Arguments = {"window_length": draw(sizes()), "dtype": dtype, "periodic": draw(one_in(2))}
    for name, choices in options:
        drawn[name] = pick(draw, choices)
    if "center" in drawn and (drawn["window_length"] == 1 or not drawn["periodic"]):
        drawn["center"] = None
    return drawn


def _op(name: str, reference: Callable[..., Ball], **options: Sequence[Any]) -> Op:
    return Op(
        f"{name}_window", "window", lambda dtype: _windows(dtype, tuple(options.items())), reference, FLOATS
    )


_ALPHAS = (0.54, 0.54, 0.54, 0.54, 0.5, 25 / 46, 1.0, 0.0, 0.75)
_WIDTHS = (1.0, 2.0, 0.5, 0.3, 7.0, 100.0, 1e4)

OPS = (
    _op("hann", _cosine_sum(0.5, 0.5)),
    _op("blackman", _cosine_sum(*_BLACKMAN)),
    _op("nuttall", _cosine_sum(*_NUTTALL)),
    _op("hamming", hamming_window, alpha=_ALPHAS, beta=(0.46, 0.46, 0.46, 0.46, 0.5, 0.0, -0.25, 2.0)),
    _op("general_hamming", general_hamming_window, alpha=_ALPHAS),
    _op(
        "general_cosine",
        general_cosine_window,
        a=((0.5, 0.5), (1.0,), _BLACKMAN, (1.0, 1.93, 1.29, 0.388, -0.028)),
    ),
    _op("bartlett", bartlett_window),
    _op("cosine", cosine_window),
    _op("gaussian", gaussian_window, std=_WIDTHS),
    _op("exponential", exponential_window, center=(None, None, 0.0, 1.0, 2.5, -3.0, 100.0), tau=_WIDTHS),
    _op("kaiser", kaiser_window, beta=(12.0, 12.0, 0.0, 0.1, 1.0, 5.0, 8.6, 14.0, 30.0, 80.0)),
)
