"""A reference that cannot be traced: its bound and gradient come from calling it on nearby inputs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from fuzzops.core.dtypes import FLOATS, FORMATS, Array, wide
from fuzzops.reference.ball import Ball, Pullback
from fuzzops.reference.bounds import opaque

Call = Callable[[Mapping[str, Any]], list[Any]]
"""Runs the reference with some of its tensors replaced."""

_MOST_DIFFERENCES = 256
"""Each element of an input costs two calls of the reference."""
_STEP = 2.0**-24
"""Relative to the element. Near the root of float64's eps, where a one-sided difference errs least."""
_NOISE_ULPS = 4
"""The rounding error of the reference's own results, which a difference divides by the step."""


def _attempt(call: Call, changed: Mapping[str, Array], like: Sequence[Array]) -> list[Array]:
    """NaN where the inputs have left the reference's domain."""
    with suppress(Exception):
        found = [np.asarray(array) for array in call(changed)]
        if [array.shape for array in found] == [array.shape for array in like]:
            return found
    return [np.full(array.shape, np.nan) for array in like]


def _pullback(call: Call, name: str, x: Array, values: Sequence[Array], slot: int, unsafe: bool) -> Pullback:
    def gradient(g: Ball) -> Ball:
        if unsafe or x.size > _MOST_DIFFERENCES or opaque.is_crowded(x):
            return Ball(np.zeros(x.shape), g.dtype, np.inf)
        size = opaque.largest([x]) or 1.0
        steps = _STEP * np.where(x == 0, size, np.abs(x))
        slopes = np.zeros((2, *x.shape))
        for index in np.ndindex(x.shape):
            for side, sign in enumerate((1, -1)):
                moved = x.copy()
                moved[index] += sign * steps[index]
                change = _attempt(call, {name: moved}, values)[slot] - values[slot]
                slopes[side][index] = (g.value * change).sum() / (sign * steps[index])
        slope, terms = slopes.mean(0), float((np.abs(g.value) * np.abs(values[slot])).sum())
        # The two sides differ at a kink, and by how fast the slope changes elsewhere.
        error = opaque.movement(slope, slopes) + _NOISE_ULPS * FORMATS["float64"].eps * terms / steps
        scale = opaque.largest([g.value]) * opaque.largest([values[slot]]) / size
        floor = opaque.tolerance(slope, g.dtype, opaque.largest([g.value]))
        return Ball(
            slope, g.dtype, error + floor + opaque.GRADIENT_TOLERANCE * (opaque.largest([slope]) + scale)
        )

    return gradient


def results(
    call: Call, floats: Mapping[str, Ball], values: Sequence[Array], kinds: Sequence[str]
) -> list[Ball]:
    """`values` are what the reference gives for the inputs `floats`."""
    inputs = {name: ball.value for name, ball in floats.items()}
    unsafe = any(opaque.is_extreme(ball.value, ball.dtype) for ball in floats.values())
    nearby = [
        _attempt(
            call,
            {
                name: opaque.nudged(inputs[name], ball.dtype, seed, n)
                for n, (name, ball) in enumerate(floats.items())
            },
            values,
        )
        for seed in range(opaque.NUDGES if floats else 0)
    ]
    balls = []
    for slot, (value, dtype) in enumerate(zip(values, kinds, strict=True)):
        if dtype in FORMATS:
            value = wide(value)
            error = opaque.movement(value, (result[slot] for result in nearby))
            ball = Ball(value, dtype, error + opaque.tolerance(value, dtype, opaque.largest(inputs.values())))
        else:
            ball = Ball(value, dtype).undecided(np.any([other[slot] != value for other in nearby], axis=0))
        balls.append(ball.undecided(unsafe))
    real = {name: ball for name, ball in floats.items() if not ball.is_complex}
    for slot, (value, dtype) in enumerate(zip(values, kinds, strict=True)):
        if dtype in FLOATS:
            moved = opaque.movement(value, (others[slot] for others in nearby)).max(initial=0)
            is_steady = moved <= opaque.WELL_CONDITIONED * opaque.largest([value])
            # Where the result is ill-conditioned, as any is in half precision, a backward's digits are noise.
            undecided = unsafe or not is_steady
            balls[slot].derived(
                *((x, _pullback(call, name, x.value, values, slot, undecided)) for name, x in real.items())
            )
    return balls
