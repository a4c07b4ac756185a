"""One step of an optimiser. Each writes to the parameter `x` and to its state, and returns them.

`step` counts from 1. The gradient is first divided by `grad_scale`, and with `found_inf` nothing changes.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS
from fuzzops.core.op import Op, Written, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .formulas import any_of, product
from .operands import Arguments
from .optimiser_step import Step, larger, loss_scaling, require_sizes, root, step_arguments
from .steps import absolute

_STEPS = (1, 1, 2, 3, 10, 1000, 100_000)
_FIRST_BETAS = (0.9, 0.9, 0.5, 0.3, 0.99, 0.0)
_SECOND_BETAS = (0.999, 0.999, 0.99, 0.95, 0.5, 0.0)
_EPSILONS = (1e-8, 1e-8, 1e-6, 1e-3, 0.5)
_MOMENTA = (0.9, 0.9, 0.5, 0.99, 1.0)


def sgd(
    x: Written,
    grad: Ball,
    momentum_buffer: Written | None = None,
    lr: float = 1.0,
    momentum: float = 0.0,
    dampening: float = 0.0,
    weight_decay: float = 0.0,
    nesterov: bool = False,
    maximize: bool = False,
    grad_scale: float | None = None,
    found_inf: bool = False,
    *,
    held_in: str = "",
) -> tuple[Ball, ...]:
    """With momentum and no buffer it is the first step, which makes one of the gradient."""
    update = Step(x, grad, momentum_buffer, held_in=held_in)
    require(momentum or not (momentum_buffer or dampening or nesterov), "these need momentum")
    require(dampening <= 1 and not (nesterov and dampening), "there is no such dampening")
    require(momentum_buffer or not (momentum and found_inf), "a skipped step makes no buffer")
    direction = gradient = update.gradient(weight_decay, maximize, grad_scale)
    rate, kept, share = (
        update.factor(lr),
        update.factor(momentum),
        update.factor(-update.number(dampening) + 1),
    )
    if momentum_buffer:
        direction = momentum_buffer * kept + gradient * share
    moved = x - (gradient + direction * kept if nesterov else direction) * rate
    if nesterov:
        moved = any_of(moved, x - gradient * rate - product(direction, kept, rate))
    return update.results(moved, direction if momentum else None, skipped=found_inf)


def _adam(decoupled: bool) -> Callable[..., tuple[Ball, ...]]:
    def reference(
        x: Written,
        grad: Ball,
        exp_avg: Written,
        exp_avg_sq: Written,
        max_exp_avg_sq: Written | None = None,
        step: int = 1,
        lr: float = 1.0,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        maximize: bool = False,
        grad_scale: float | None = None,
        found_inf: bool = False,
        *,
        held_in: str = "",
        corrects_eps: bool = False,
    ) -> tuple[Ball, ...]:
        """It is AMSGrad with `max_exp_avg_sq`. With `corrects_eps` the bias correction divides eps too."""
        update = Step(x, grad, exp_avg, exp_avg_sq, max_exp_avg_sq, held_in=held_in)
        require_sizes(exp_avg_sq, max_exp_avg_sq)
        gradient = update.gradient(0 if decoupled else weight_decay, maximize, grad_scale)
        mean = update.average(exp_avg, gradient, beta1)
        square = update.average(exp_avg_sq, gradient * gradient, beta2)
        peak = max_exp_avg_sq and larger(max_exp_avg_sq, square)
        size, correction = root(peak or square), update.factor(root(update.correction(beta2, step)))
        floor = update.factor(eps)
        divisor = (size + floor) / correction if corrects_eps else size / correction + floor
        if decoupled and weight_decay:
            decay = update.number(lr) * update.number(weight_decay)
            x = any_of(x * update.factor(-decay + 1), x - x * update.factor(decay))
        moved = x - update.scaled(update.number(lr) / update.correction(beta1, step), mean, divisor)
        return update.results(moved, mean, square, peak, skipped=found_inf)

    return reference


def adagrad(
    x: Written,
    grad: Ball,
    state_sum: Written,
    step: int = 1,
    lr: float = 1.0,
    lr_decay: float = 0.0,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    maximize: bool = False,
    *,
    held_in: str = "",
) -> tuple[Ball, ...]:
    update = Step(x, grad, state_sum, held_in=held_in)
    require_sizes(state_sum)
    gradient = update.gradient(weight_decay, maximize)
    total = state_sum + gradient * gradient
    rate = update.number(lr) / ((update.count(step) - 1) * update.number(lr_decay) + 1)
    return update.results(x - update.scaled(rate, gradient, root(total) + update.factor(eps)), total)


def rmsprop(
    x: Written,
    grad: Ball,
    square_avg: Written,
    grad_avg: Written | None = None,
    momentum_buffer: Written | None = None,
    lr: float = 1.0,
    alpha: float = 0.99,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    momentum: float = 0.0,
    maximize: bool = False,
    *,
    held_in: str = "",
    eps_under_root: bool = False,
) -> tuple[Ball, ...]:
    """It is centred with `grad_avg`. With `eps_under_root` the rate is in the buffer, too."""
    update = Step(x, grad, square_avg, grad_avg, momentum_buffer, held_in=held_in)
    require_sizes(square_avg)
    require(bool(momentum) == bool(momentum_buffer), "momentum comes with its buffer")
    gradient, floor = update.gradient(weight_decay, maximize), update.factor(eps)
    square = update.average(square_avg, gradient * gradient, alpha)
    mean = grad_avg and update.average(grad_avg, gradient, alpha)
    # A variance that rounds to less than zero has no root.
    variance, take_root = (square - mean * mean, Ball.sqrt) if mean else (square, root)
    divisor = take_root(variance + floor) if eps_under_root else take_root(variance) + floor
    if not momentum_buffer:
        return update.results(x - update.scaled(lr, gradient, divisor), square, mean)
    buffer = momentum_buffer * update.factor(momentum) + update.scaled(
        lr if eps_under_root else 1, gradient, divisor
    )
    return update.results(
        x - (buffer if eps_under_root else buffer * update.factor(lr)), square, mean, buffer
    )


def adadelta(
    x: Written,
    grad: Ball,
    square_avg: Written,
    acc_delta: Written,
    lr: float = 1.0,
    rho: float = 0.9,
    eps: float = 1e-6,
    weight_decay: float = 0.0,
    maximize: bool = False,
    *,
    held_in: str = "",
) -> tuple[Ball, ...]:
    update = Step(x, grad, square_avg, acc_delta, held_in=held_in)
    require_sizes(square_avg, acc_delta)
    gradient, floor = update.gradient(weight_decay, maximize), update.factor(eps)
    square = update.average(square_avg, gradient * gradient, rho)
    above, below = acc_delta + floor, square + floor
    delta = any_of(update.scaled(root(above), gradient, root(below)), root(above / below) * gradient)
    return update.results(
        x - delta * update.factor(lr), square, update.average(acc_delta, delta * delta, rho)
    )


def adamax(
    x: Written,
    grad: Ball,
    exp_avg: Written,
    exp_inf: Written,
    step: int = 1,
    lr: float = 1.0,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    maximize: bool = False,
    *,
    held_in: str = "",
    adds_eps_to: Literal["gradient", "norm", "divisor"] = "gradient",
) -> tuple[Ball, ...]:
    update = Step(x, grad, exp_avg, exp_inf, held_in=held_in)
    require_sizes(exp_inf)
    require(beta2 < 1, "a beta is less than 1")
    gradient = update.gradient(weight_decay, maximize)

    def guarded(size: Ball, name: str) -> Ball:
        return size + update.factor(eps) if name == adds_eps_to else size

    mean = update.average(exp_avg, gradient, beta1)
    norm = larger(guarded(exp_inf * update.factor(beta2), "norm"), guarded(absolute(gradient), "gradient"))
    rate = update.number(lr) / update.correction(beta1, step)
    return update.results(x - update.scaled(rate, mean, guarded(norm, "divisor")), mean, norm)


@composed
def _sgds(draw: st.DrawFn, dtype: str) -> Arguments:
    if draw(one_in(4)):
        return step_arguments(draw, dtype, {}) | loss_scaling(draw)
    if draw(one_in(5)):
        args = step_arguments(draw, dtype, {}, momentum=_MOMENTA)
    else:
        args = step_arguments(draw, dtype, {"momentum_buffer": None}, momentum=_MOMENTA) | loss_scaling(draw)
    return args | ({"nesterov": True} if draw(one_in(3)) else {"dampening": pick(draw, (0.0, 0.0, 0.1, 1.0))})


@composed
def _adams(draw: st.DrawFn, dtype: str) -> Arguments:
    state = {"exp_avg": None, "exp_avg_sq": np.abs} | ({"max_exp_avg_sq": np.abs} if draw(one_in(3)) else {})
    args = step_arguments(
        draw, dtype, state, step=_STEPS, beta1=_FIRST_BETAS, beta2=_SECOND_BETAS, eps=_EPSILONS
    )
    return args | loss_scaling(draw)


@composed
def _adagrads(draw: st.DrawFn, dtype: str) -> Arguments:
    state = {"state_sum": np.abs}
    return step_arguments(draw, dtype, state, step=_STEPS, lr_decay=(0.0, 0.0, 0.0, 0.01, 1.0), eps=_EPSILONS)


@composed
def _rmsprops(draw: st.DrawFn, dtype: str) -> Arguments:
    optional = [name for name in ("grad_avg", "momentum_buffer") if draw(one_in(3))]
    momenta = _MOMENTA if "momentum_buffer" in optional else (0.0,)
    state = {"square_avg": np.abs, **dict.fromkeys(optional)}
    return step_arguments(draw, dtype, state, alpha=_SECOND_BETAS, eps=_EPSILONS, momentum=momenta)


@composed
def _adadeltas(draw: st.DrawFn, dtype: str) -> Arguments:
    state = {"square_avg": np.abs, "acc_delta": np.abs}
    return step_arguments(draw, dtype, state, rho=_FIRST_BETAS, eps=_EPSILONS)


@composed
def _adamaxes(draw: st.DrawFn, dtype: str) -> Arguments:
    state = {"exp_avg": None, "exp_inf": np.abs}
    return step_arguments(
        draw, dtype, state, step=_STEPS, beta1=_FIRST_BETAS, beta2=_SECOND_BETAS, eps=_EPSILONS
    )


OPS = (
    Op("sgd", "optimiser", _sgds, sgd, FLOATS),
    Op("adam", "optimiser", _adams, _adam(decoupled=False), FLOATS),
    Op("adamw", "optimiser", _adams, _adam(decoupled=True), FLOATS),
    Op("adagrad", "optimiser", _adagrads, adagrad, FLOATS),
    Op("rmsprop", "optimiser", _rmsprops, rmsprop, FLOATS),
    Op("adadelta", "optimiser", _adadeltas, adadelta, FLOATS),
    Op("adamax", "optimiser", _adamaxes, adamax, FLOATS),
)
