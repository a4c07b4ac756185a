"""The negative log-likelihoods of a target under a Poisson or a normal distribution."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, broadcast, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._shapes import shapes
from .formulas import spread
from .loss import REDUCTIONS, Reduction, reduced, require_paired
from .normalisation import epsilon
from .operands import Arguments, alike
from .steps import loosely
from .tempering import MOSTLY, Changed, tempered

# Its exponential fits float16.
_HIGHEST_LOG_RATE = 10


def _reduced(losses: Ball, reduction: str) -> Ball:
    """A loss that is NaN, or overflows in one of its documented steps, has no slope."""
    return reduced(losses.gradient_undecided(~np.isfinite(losses.value + losses.radius)), reduction)


def poisson_nll_loss(
    x: Ball,
    target: Ball,
    log_input: bool = True,
    full: bool = False,
    eps: float = 1e-8,
    reduction: Reduction = "none",
) -> Ball:
    """`x` is the rate or its logarithm. `full` adds Stirling's log(target!) for the targets above 1."""
    require_paired(x, target)
    require(not (target.value < 0).any(), "a count is negative")
    require(log_input or not (x.value < 0).any(), "a rate is negative")
    floor, infinite = epsilon(x, eps, False), np.isinf(x.value) | np.isinf(target.value)
    x, target = loosely(x), loosely(target)
    losses = x.exp() - target * x if log_input else x - target * (x + floor).log()
    if full:
        many = target.value > 1
        count = target.select(many, 2)
        stirling = count * count.log() - count + (count * (2 * math.pi)).log() * 0.5
        losses = losses + stirling.select(many, 0)
    return _reduced(losses.undecided(infinite), reduction)


def gaussian_nll_loss(
    x: Ball, target: Ball, var: Ball, full: bool = False, eps: float = 1e-6, reduction: Reduction = "none"
) -> Ball:
    """The variance may be shared along the last axis. It is at least `eps`, which backward passes over."""
    require_paired(x, target)
    if alike(x, var).shape != x.shape and var.shape == x.shape[:-1]:
        var = var.reshape((*var.shape, 1))
    broadcast(x.shape, var.shape)
    require(var.shape == x.shape or (x.ndim and var.shape == (*x.shape[:-1], 1)), "var has the wrong shape")
    require(not (var.value < 0).any(), "a variance is negative", "range")
    floor, var = epsilon(x, eps, False), spread(loosely(var), x)[0]
    error = np.where(var.value < floor.value + floor.radius, floor.radius, 0)
    var = Ball(np.maximum(var.value, floor.value), x.dtype, error).derived((var, lambda g: g))
    gap = loosely(x) - loosely(target)
    infinite = np.isinf(gap.value) | np.isinf(var.value)
    losses = (var.log() + gap * gap / var) * 0.5
    losses = losses + math.log(2 * math.pi) / 2 if full else losses
    return _reduced(losses.undecided(infinite), reduction)


def _log_rates(values: Array, _: str) -> Array:
    return np.where(values > _HIGHEST_LOG_RATE, np.log(values) / 2, values)


@composed
def _counts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, log_input = draw(shapes(max_rank=6)), not draw(one_in(3))
    x = tempered(draw, dtype, shape, restrict=None if log_input else np.abs)
    return {
        "x": Changed(x, _log_rates, MOSTLY) if log_input else x,
        "target": tempered(draw, dtype, shape, restrict=np.abs, differentiable=draw(one_in(4))),
        "log_input": log_input,
        "full": draw(one_in(3)),
        "eps": pick(draw, (1e-8, 1e-8, 1e-3, 0.5)),
        "reduction": draw(REDUCTIONS),
    }


@composed
def _normals(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=6))
    of_var = pick(draw, (shape, shape, shape[:-1], (*shape[:-1], 1))) if shape else shape
    return {
        "x": tempered(draw, dtype, shape),
        "target": tempered(draw, dtype, shape),
        "var": tempered(draw, dtype, of_var, restrict=np.abs),
        "full": draw(one_in(3)),
        "eps": pick(draw, (1e-6, 1e-6, 1e-3, 0.5)),
        "reduction": draw(REDUCTIONS),
    }


OPS = (
    Op("poisson_nll_loss", "loss", _counts, poisson_nll_loss, FLOATS),
    Op("gaussian_nll_loss", "loss", _normals, gaussian_nll_loss, FLOATS),
)
