"""NumPy's and SciPy's ufuncs in ball arithmetic.

A condition is a ball of zeros and ones, with an error where rounding could flip it. It passes an
undecided gradient to its operands at a tie, since any subgradient is right there.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, Pullback
from fuzzops.reference.bounds import composite, pointwise

_STEP = 2.0**-17
"""Near the cube root of float64's eps, where a central difference errs least."""
_NOISE_ULPS = 8
"""The rounding error of two values of a function, which their difference divides by the step."""
_KINK = 0.01
"""Slopes on the two sides that differ by more than this share are not explained by curvature."""
_RESOLVED, _FLAT = 0.25, 1e-3
"""A slope is known if its error is within this share of the two sides' sum, or below this in any case."""
_PERIODIC_RADIUS = 0.5
"""An argument that is more uncertain may hide a turn or a pole of a periodic function."""
_MULTIPLIED_EXPONENTS = range(-4, 5)
"""Kernels compute these powers by multiplying."""
_PERIODIC = (np.sin, np.cos, np.tan)


def spread(*operands: Ball) -> list[Ball]:
    shape = np.broadcast_shapes(*(operand.shape for operand in operands))
    return [
        operand if operand.shape == shape else operand.move(lambda a: np.broadcast_to(a, shape))
        for operand in operands
    ]


def _flat(value: Array, error: Array, kinks: Array, *operands: Ball) -> Ball:
    """A result that is constant between its jumps."""
    zero = Ball(np.zeros(value.shape), operands[0].dtype, np.where(kinks, np.inf, 0.0))
    return Ball(value.astype(float), zero.dtype, error).derived(
        *((operand, lambda _: zero) for operand in operands)
    )


def compared(ufunc: np.ufunc, first: Ball, second: Ball) -> Ball:
    a, b = spread(first, second)
    reach = np.broadcast_to(a.radius + b.radius, a.shape)
    ties = np.asarray((np.abs(a.value - b.value) <= reach) | np.isinf(reach))
    return _flat(np.asarray(ufunc(a.value, b.value)), np.asarray(ties & (reach > 0), float), ties, a, b)


def _stepped(ufunc: np.ufunc, x: Ball) -> Ball:
    value, margin = np.asarray(ufunc(x.value)), x.radius + bounds.underflow(x.dtype)
    error = pointwise.of_argument(lambda a: ufunc(a).astype(float), x.value, x.radius)
    kinks = ufunc(x.value - margin) != ufunc(x.value + margin)
    return _flat(value, np.where(np.isinf(x.radius), np.inf, error), kinks, x)


def where(condition: Ball, first: Ball, second: Ball) -> Ball:
    flag, a, b = spread(condition, first, second)
    doubtful = np.broadcast_to(np.asarray(flag.radius) > 0, flag.shape)
    chosen = a.gradient_undecided(doubtful).select(flag.value != 0, b.gradient_undecided(doubtful))
    either = np.nan_to_num(np.abs(a.value - b.value) + a.radius + b.radius, nan=np.inf, posinf=np.inf)
    error = chosen.radius + np.where(doubtful, either, 0)
    return Ball(chosen.value, chosen.dtype, error).derived((chosen, lambda g: g), (flag, lambda g: g))


def _chosen(ufunc: np.ufunc, keeps_first: np.ufunc) -> Callable[[Ball, Ball], Ball]:
    def choose(a: Ball, b: Ball) -> Ball:
        result = where(compared(keeps_first, a, b), a, b)
        value = ufunc(a.value, b.value)
        return Ball(value, a.dtype, result.error).derived((result, lambda g: g))

    return choose


def _slope(function: Callable[[Array], Array], x: Array, value: Array, radius: Any) -> tuple[Array, Array]:
    """By central differences, with the error of that method and of an argument that is `radius` off."""

    def estimate(step: Array) -> tuple[Array, Array]:
        above, below = x + step, x - step
        up, down = (function(above) - value) / (above - x), (value - function(below)) / (x - below)
        slope = (up + down) / 2
        noise = _NOISE_ULPS * FORMATS["float64"].eps * np.abs(value) / step
        wide = (function(x + 2 * step) - function(x - 2 * step)) / (x + 2 * step - (x - 2 * step))
        error = 2 * np.abs(wide - slope) + noise + 2 * np.abs(up - down) * np.minimum(radius / step, 1)
        kink = np.abs(up - down) > _KINK * (np.abs(up) + np.abs(down))
        error = error + np.where(kink, np.abs(up - down), 0)
        # Past this the step spans a jump or a pole, and the samples say nothing.
        resolved = error - noise <= np.maximum((np.abs(up) + np.abs(down)) * _RESOLVED, _FLAT)
        return slope, np.where(resolved, error, np.inf)

    # A function may vary on the scale of a small argument. If it does not, a step that small drowns in noise.
    size = np.where(x == 0, 1, np.minimum(np.abs(x), 1))
    fine, coarse = (estimate(np.maximum(_STEP * scale, radius)) for scale in (size, np.ones(x.shape)))
    better = (coarse[1] < fine[1]) & (np.abs(coarse[0] - fine[0]) <= fine[1]) & np.isfinite(fine[1])
    return np.where(better, coarse[0], fine[0]), np.where(better, coarse[1], fine[1])


def smooth(ufunc: np.ufunc, *given: Ball) -> Ball:
    """Any function of floats that a library computes to a few ulps."""
    operands = spread(*given)
    values, dtype = [operand.value for operand in operands], operands[0].dtype
    value = np.asarray(ufunc(*values))

    def along(place: int) -> Callable[[Array], Array]:
        return lambda moved: np.asarray(ufunc(*values[:place], moved, *values[place + 1 :]))

    passed_on: Any = 0.0
    for place, operand in enumerate(operands):
        if operand.error is not None:
            moved = 2 * pointwise.of_argument(along(place), operand.value, operand.radius)
            # Two ends do not show a pole or a turn that lies between them.
            blind = (moved > np.maximum(np.abs(value), 1)) | (
                ufunc in _PERIODIC and operand.radius > _PERIODIC_RADIUS
            )
            passed_on = passed_on + np.where(blind | np.isinf(operand.radius), np.inf, moved)
    # A kernel builds these from erf, tanh or exp, and adds 1 on the way.
    is_special = not hasattr(np, ufunc.__name__)
    terms = np.ones(()) if is_special or ufunc is np.logaddexp else None
    error = pointwise.of_function(value, passed_on, terms, dtype, series=is_special)
    error = np.where(np.isfinite(passed_on), error, np.inf)

    def pullback(place: int) -> Pullback:
        def gradient(g: Ball) -> Ball:
            slope, own = _slope(along(place), values[place], value, operands[place].radius)
            # Backward often starts from the stored result, as in y * (1 - y).
            own = (
                own
                + 2 * error
                + bounds.close(slope, dtype)
                + composite.beside_one(dtype) * (np.abs(value) <= 1)
            )
            if len(operands) > 1:
                own = own + np.abs(slope) * np.nan_to_num(2 * error / np.abs(value), nan=0, posinf=np.inf)
            return g * Ball(np.nan_to_num(slope), dtype, np.where(np.isfinite(slope + own), own, np.inf))

        return gradient

    return Ball(value, dtype, error).derived(*((operand, pullback(n)) for n, operand in enumerate(operands)))


def _exp(x: Ball) -> Ball:
    """Where this is part of a sigmoid, backward may take its slope from 1 - y."""
    return x.apply(np.exp, lambda g, y: g * y.widened(composite.beside_one(x.dtype)))


def _power(base: Ball, exponent: Ball) -> Ball:
    whole = exponent.ndim == 0 and not exponent.tracked and float(exponent.value) in _MULTIPLIED_EXPONENTS
    if not whole:
        return smooth(np.power, base, exponent)
    result = base if exponent.value else base.constant(np.ones(base.shape))
    for _ in range(abs(int(exponent.value)) - 1):
        result = result * base
    return base.constant(1) / result if exponent.value < 0 else result


def _absolute(x: Ball) -> Ball:
    kinks = np.abs(x.value) <= x.radius
    return Ball(np.abs(x.value), x.dtype, x.error).derived(
        (x, lambda g: (g * Ball(np.sign(x.value), x.dtype)).undecided(kinks))
    )


def _logical(ufunc: np.ufunc, *flags: Ball) -> Ball:
    operands = spread(*flags)
    error = np.max([np.broadcast_to(operand.radius, operand.shape) for operand in operands], axis=0)
    value = np.asarray(ufunc(*(operand.value != 0 for operand in operands)), float)
    return Ball(value, flags[0].dtype, error).derived(*((operand, lambda g: g) for operand in operands))


_ARITHMETIC: dict[np.ufunc, Callable[..., Ball]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.negative: operator.neg,
    np.positive: lambda x: x,
    np.square: lambda x: x * x,
    np.reciprocal: lambda x: x.constant(1) / x,
    np.power: _power,
    np.exp: _exp,
    np.log: Ball.log,
    np.sqrt: Ball.sqrt,
    np.absolute: _absolute,
    np.fabs: _absolute,
    np.maximum: _chosen(np.maximum, np.greater_equal),
    np.minimum: _chosen(np.minimum, np.less_equal),
}
_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)
_LOGIC = (
    np.logical_and,
    np.logical_or,
    np.logical_xor,
    np.logical_not,
    np.bitwise_and,
    np.bitwise_or,
    np.invert,
)
_STEPS = (np.floor, np.ceil, np.rint, np.trunc, np.sign)
_TESTS = (np.isnan, np.isinf, np.isfinite)
_JUMPING = (np.remainder, np.fmod, np.floor_divide, np.heaviside, np.copysign, np.nextafter, np.signbit)


def past_overflow(result: Ball, operands: list[Ball]) -> Ball:
    """Where float64 has overflowed, the reference may itself be wrong, as log(1 + exp(x)) is."""
    lost = np.isinf(result.value)
    for operand in operands:
        lost = lost & np.isfinite(operand.value) & (operand.value != 0)
    return result.undecided(lost).gradient_undecided(lost) if lost.any() else result


def applied(ufunc: np.ufunc, operands: list[Ball]) -> tuple[Ball, bool]:
    """The result, and whether it is a condition."""
    if ufunc in _ARITHMETIC:
        return _ARITHMETIC[ufunc](*operands), False
    if ufunc in _COMPARISONS:
        return compared(ufunc, *operands), True
    if ufunc in _LOGIC:
        return _logical(ufunc, *operands), True
    if ufunc in _STEPS or ufunc in _TESTS:
        return _stepped(ufunc, *operands), ufunc in _TESTS
    if ufunc in _JUMPING or ufunc.nout != 1 or ufunc.signature:
        raise NotImplementedError(ufunc.__name__)
    return smooth(ufunc, *operands), False
