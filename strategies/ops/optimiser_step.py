"""What the optimisers share: their hyperparameters, the gradient that they follow, and their arguments."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import accumulator, fits
from fuzzops.core.op import broadcast, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import one_in, pick
from .._shapes import shapes
from .compound import lerp
from .formulas import ratio
from .loss import SOMETIMES
from .operands import Arguments, alike
from .steps import power
from .tempering import tempered

# torch counts the steps in a float32.
_MOST_STEPS = 2**24
# Mostly large, or the step would be lost in the rounding of the parameter.
_RATES = (1.0, 0.1, 0.1, 0.5, 1e-3, 30.0, 0.0)
_WEIGHT_DECAYS = (0.0, 0.0, 0.0, 0.0, 0.01, 0.1, 1.0)
_GRAD_SCALES = (2.0, 1024.0, 65536.0, 3.0, 0.5)


class Step:
    """One update of the parameter `x`. Hyperparameters are `held_in` a dtype, by default the accumulator."""

    def __init__(self, x: Ball, grad: Ball, *state: Ball | None, held_in: str = "") -> None:
        self._x, self._grad, self._held_in = x, grad, held_in or accumulator(x.dtype)
        self._state = [ball for ball in state if ball is not None]
        operands = [alike(x, ball) for ball in (x, grad, *self._state)]
        broadcast(*(ball.shape for ball in operands))
        require(all(ball.shape == x.shape for ball in operands), "the tensors must have one shape")
        require(not any(ball.tracked for ball in operands), "a step has no gradient")

    def number(self, value: float) -> Ball:
        """A hyperparameter, for arithmetic with others."""
        require(0 <= value < math.inf and fits(value, self._x.dtype), "a hyperparameter is out of range")
        return self._held(value)

    def _held(self, value: float) -> Ball:
        return Ball(np.zeros((), self._x.value.dtype), self._held_in).constant(value)

    def factor(self, number: Ball | float) -> Ball:
        """A hyperparameter as an operand of the tensors."""
        return (number if isinstance(number, Ball) else self.number(number)).rounded_to(self._x.dtype)

    def count(self, step: int) -> Ball:
        require(1 <= step <= _MOST_STEPS, "steps are counted from 1")
        return self._held(step)

    def correction(self, beta: float, step: int) -> Ball:
        """The total weight of a moving average that began at zero."""
        require(beta < 1, "a beta is less than 1")
        return -power(self.number(beta), self.count(step)) + 1

    def gradient(self, weight_decay: float, maximize: bool, grad_scale: float | None = None) -> Ball:
        grad = -self._grad if maximize else self._grad
        if grad_scale is not None:
            require(grad_scale > 0 and fits(1 / grad_scale, "float32"), "the scale must be positive")
            require(np.float32(grad_scale).item() == grad_scale < math.inf, "the scale is a float32")
            wide = accumulator(grad.dtype)
            inverse = self._held(1 / grad_scale).rounded_to(wide).jittered()
            grad = (grad.rounded_to(wide) * inverse).rounded_to(grad.dtype)
        return grad + self._x * self.factor(weight_decay) if weight_decay else grad

    def average(self, old: Ball, new: Ball, beta: float) -> Ball:
        """A moving average, in which `beta` weighs the old value."""
        require(beta <= 1, "a weight is at most 1")
        return lerp(old, new, self.factor(-self.number(beta) + 1))

    def scaled(self, rate: Ball | float, direction: Ball, divisor: Ball) -> Ball:
        """`rate * direction / divisor`, whose constants a kernel may move from one to another."""
        result = ratio(self.factor(rate), direction, divisor)
        return result.widened(bounds.close(result.value, result.dtype))

    def results(self, *balls: Ball | None, skipped: bool = False) -> tuple[Ball, ...]:
        """The parameter and the state. With an infinity some forms of an average are NaN, and some not."""
        if skipped:
            return self._x, *self._state
        infinite = np.any([np.isinf(ball.value) for ball in (self._x, self._grad, *self._state)], 0)
        return tuple(ball.undecided(infinite) for ball in balls if ball is not None)


def require_sizes(*state: Ball | None) -> None:
    require(not any(ball and (ball.value < 0).any() for ball in state), "a sum of squares is negative")


def root(x: Ball) -> Ball:
    """Of what no kernel takes below zero."""
    return power(x, x.constant(0.5))


def larger(a: Ball, b: Ball) -> Ball:
    return Ball(np.maximum(a.value, b.value), a.dtype, np.maximum(a.radius, b.radius))


def step_arguments(
    draw: st.DrawFn, dtype: str, state: Mapping[str, Callable[..., Any] | None], **options: Sequence[float]
) -> Arguments:
    """`state` maps the values of each such tensor into its domain. Each option takes one of its values."""
    shape = draw(shapes(max_rank=5, max_elements=4100))
    args: Arguments = {
        name: tempered(draw, dtype, shape, SOMETIMES, writable=True, differentiable=False, restrict=restrict)
        for name, restrict in {"x": None, "grad": None, **state}.items()
    }
    options |= {"lr": _RATES, "weight_decay": _WEIGHT_DECAYS}
    return (
        args | {name: pick(draw, values) for name, values in options.items()} | {"maximize": draw(one_in(6))}
    )


def loss_scaling(draw: st.DrawFn) -> Arguments:
    if not draw(one_in(8)):
        return {}
    return {"grad_scale": pick(draw, _GRAD_SCALES), "found_inf": draw(one_in(3))}
