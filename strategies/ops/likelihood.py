"""Losses that compare probabilities element by element."""

from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, Array
from fuzzops.core.op import Breach, Op, broadcast, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .._choices import composed, one_in, weighted
from .._shapes import draw_broadcastable, shapes
from .._tensors import operand
from .formulas import detached
from .loss import REDUCTIONS, Reduction, reduced, require_paired
from .operands import Arguments, alike
from .steps import loosely, softplus
from .tempering import MOSTLY, Changed, tempered, weights

_LOWEST_LOG = -100


def require_probabilities(x: Ball, breach: Breach | None = None) -> None:
    require(((x.value >= 0) & (x.value <= 1)).all(), "a probability lies between 0 and 1", breach)


def require_weights(weight: Ball) -> None:
    require(((weight.value >= 0) & (weight.value < np.inf)).all(), "a weight is finite and not negative")


def _weight(x: Ball, weight: Ball | None) -> Ball:
    if weight is None:
        return x.constant(1)
    require(broadcast(x.shape, alike(x, weight).shape) == x.shape, "a weight must broadcast to x")
    require_weights(weight)
    return weight


def _averaged_last(x: Ball, reduction: str) -> Ball:
    """An input whose gradient may overflow before a kernel divides it by the number of elements."""
    limit = FORMATS[x.dtype].max / composite.HEADROOM / (max(x.size, 1) if reduction == "mean" else 1)
    return detached(x).derived((x, lambda g: g.undecided(np.abs(g.value) > limit))).jittered()


def _clamped_log(x: Ball) -> Ball:
    above = np.log(x.value) > _LOWEST_LOG
    return x.select(above, 1).log().select(above, _LOWEST_LOG)


def binary_cross_entropy(
    x: Ball, target: Ball, weight: Ball | None = None, reduction: Reduction = "none"
) -> Ball:
    """The logarithms are at least -100."""
    require_paired(x, target)
    require_probabilities(x, "range")
    require_probabilities(target, "range")
    weight = _weight(x, weight)
    variance = x.value * (1 - x.value)
    # The documented clamp of the logarithms has a kink, and near it the slope does not fit.
    guarded = (variance < 2 * np.exp(_LOWEST_LOG)) | composite.quotient_is_unsafe(
        weight.value, variance, x.dtype
    )
    # A gradient that underflows is divided by the variance afterwards.
    x = loosely(x, 1 / np.where(guarded, 1, variance)).gradient_undecided(guarded)
    target = _averaged_last(target, reduction).gradient_undecided(guarded)
    rest = Ball(1 - x.value, x.dtype, bounds.jitter(1 - x.value, x.dtype)).derived((x, lambda g: -g))
    return reduced(((target - 1) * _clamped_log(rest) - target * _clamped_log(x)) * weight, reduction)


def binary_cross_entropy_with_logits(
    x: Ball,
    target: Ball,
    weight: Ball | None = None,
    reduction: Reduction = "none",
    pos_weight: Ball | None = None,
) -> Ball:
    require_paired(x, target)
    require_probabilities(target)
    # For an infinite logit the documented formula is NaN, and has a limit.
    infinite = np.isinf(x.value)
    x, target = (_averaged_last(operand, reduction).gradient_undecided(infinite) for operand in (x, target))
    gain = _weight(x, pos_weight) * target + (-target + 1)
    losses = (x - x * target + gain * softplus(-x)) * _weight(x, weight)
    return reduced(losses.undecided(infinite), reduction)


def kl_div(
    x: Ball,
    target: Ball,
    reduction: Literal["none", "mean", "sum", "batchmean"] = "none",
    log_target: bool = False,
) -> Ball:
    """`x` holds logarithms. A target of zero adds nothing, but kernels may multiply a NaN by it."""
    require_paired(x, target)
    x, target = x.jittered(), target.jittered()
    if log_target:
        losses = target.exp() * (target - x)
        unknown = np.isinf(target.value) | (np.isinf(x.value) & (losses.radius > 0))
    else:
        require(not (target.value < 0).any(), "a probability is negative")
        absent = target.value == 0
        # The slope of t log t is infinite at zero.
        target = target.gradient_undecided(absent)
        losses = target * target.select(~absent, 1).log() - target * x
        unknown = np.isinf(target.value) | (absent & ~np.isfinite(x.value))
    if reduction != "batchmean":
        return reduced(losses.undecided(unknown), reduction)
    return reduced(losses.undecided(unknown), "sum") / (x.shape[0] if x.ndim else 1)


def as_probabilities(values: Array, _: str) -> Array:
    """Zeros and ones stay, so whole numbers give hard labels."""
    sizes = np.abs(np.nan_to_num(values, nan=0.5))
    return np.asarray(np.where(sizes > 1, 1 / sizes, sizes))


def _uncertain(values: Array, dtype: str) -> Array:
    margin = max(2 * FORMATS[dtype].eps, 1e-11)
    return np.asarray(np.clip(values, margin, 1 - margin))


def labels(draw: st.DrawFn, dtype: str, shape: Shape) -> Changed:
    """Probabilities, seldom with a gradient, as some frameworks have none for them."""
    return Changed(operand(draw, dtype, shape, differentiable=draw(one_in(4))), as_probabilities)


def _binary(draw: st.DrawFn, dtype: str, shape: Shape) -> Arguments:
    args: Arguments = {"target": labels(draw, dtype, shape), "reduction": draw(REDUCTIONS)}
    if draw(one_in(2)):
        args["weight"] = weights(draw, dtype, draw_broadcastable(draw, shape))
    return args


@composed
def _of_probabilities(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=6))
    x = Changed(Changed(operand(draw, dtype, shape), as_probabilities), _uncertain, MOSTLY)
    return {"x": x} | _binary(draw, dtype, shape)


@composed
def _of_logits(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=6))
    args = {"x": tempered(draw, dtype, shape)} | _binary(draw, dtype, shape)
    if draw(one_in(2)):
        for_each = draw_broadcastable(draw, shape) if draw(one_in(3)) else shape[-1:]
        args["pos_weight"] = weights(draw, dtype, for_each)
    return args


def _logarithms(values: Array, _: str) -> Array:
    return np.where(values > 2, -values, values)


@composed
def _divergences(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, log_target = draw(shapes(max_rank=6)), draw(one_in(3))
    target = tempered(draw, dtype, shape, differentiable=draw(one_in(4)))
    return {
        "x": tempered(draw, dtype, shape),
        "target": Changed(target, _logarithms, MOSTLY)
        if log_target
        else Changed(target, lambda v, _: abs(v)),
        "reduction": draw(weighted({"none": 3, "batchmean": 2, "mean": 1, "sum": 1})),
        "log_target": log_target,
    }


OPS = (
    Op("binary_cross_entropy", "loss", _of_probabilities, binary_cross_entropy, FLOATS),
    Op("binary_cross_entropy_with_logits", "loss", _of_logits, binary_cross_entropy_with_logits, FLOATS),
    Op("kl_div", "loss", _divergences, kl_div, FLOATS),
)
