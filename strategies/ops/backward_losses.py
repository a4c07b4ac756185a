"""The backward ops of losses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.op import LOSS_REDUCTIONS, Op, Selector, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed
from .._tensors import index_operand
from . import classification, likelihood, loss
from .classification import nll_loss
from .formulas import ratio
from .likelihood import require_weights
from .operands import Arguments
from .pullbacks import (
    Strategy,
    backward_op,
    forward_op,
    in_any_order,
    pulled_back,
    require_shape,
    where_finite,
)
from .tempering import tempered, weights

Reduction = Literal[0, 1, 2]
"""A place in `LOSS_REDUCTIONS`."""


def _of_difference(forward: Callable[..., Ball], upstream: Ball, x: Ball, target: Ball, *args: Any) -> Ball:
    gradient = where_finite(pulled_back(forward, upstream, x, target, *args))
    return in_any_order(gradient, x.dtype, upstream.value, x.value - target.value)


def mse_loss_backward(grad_output: Ball, x: Ball, target: Ball, reduction: Reduction) -> Ball:
    return _of_difference(loss.mse_loss, grad_output, x, target, LOSS_REDUCTIONS[reduction])


def smooth_l1_loss_backward(
    grad_output: Ball, x: Ball, target: Ball, reduction: Reduction, beta: float = 1.0
) -> Ball:
    require(beta >= 0, "beta is negative, which only the forward has to check")
    return _of_difference(loss.smooth_l1_loss, grad_output, x, target, LOSS_REDUCTIONS[reduction], beta)


def huber_loss_backward(
    grad_output: Ball, x: Ball, target: Ball, reduction: Reduction, delta: float = 1.0
) -> Ball:
    require(delta > 0, "delta is not positive, which only the forward has to check")
    return _of_difference(loss.huber_loss, grad_output, x, target, LOSS_REDUCTIONS[reduction], delta)


def binary_cross_entropy_backward(
    grad_output: Ball, x: Ball, target: Ball, weight: Ball | None = None, reduction: Reduction = 1
) -> Ball:
    for probabilities in (x, target):
        # Only the forward has to check them.
        likelihood.require_probabilities(probabilities)
    forward = likelihood.binary_cross_entropy
    gradient = where_finite(pulled_back(forward, grad_output, x, target, weight, LOSS_REDUCTIONS[reduction]))
    factors = grad_output.value, 1 / (x.value * (1 - x.value)), weight.value if weight else 1
    return in_any_order(gradient, x.dtype, *factors)


def nll_loss_backward(
    grad_output: Ball,
    x: Ball,
    target: Selector,
    weight: Ball | None,
    reduction: Reduction,
    ignore_index: int,
    total_weight: Ball,
) -> Ball:
    """A mean was divided by `total_weight`."""
    require(x.ndim in (1, 2), "x needs an axis of classes, and at most one more", "rank")
    require((x.dtype, target.dtype) == (grad_output.dtype, "int64"), "x or the target has the wrong dtype")
    samples = nll_loss(x, target, weight, ignore_index).shape
    require_shape(grad_output, () if reduction else samples, x.dtype, "the upstream gradient")
    require_shape(total_weight, (), x.dtype, "total_weight")
    require_weights(total_weight)
    classes = np.where(target.value == ignore_index, 0, target.value)
    shares = weight.move(lambda a: a[classes]) if weight else x.constant(np.ones(samples))
    upstream = where_finite(ratio(grad_output, shares, total_weight if reduction == 1 else x.constant(1)))
    # The other classes of a sample may get zero, or zero times what is not finite.
    unknown = np.isinf(upstream.radius) & (target.value != ignore_index)
    return pulled_back(nll_loss, upstream, x, target, None, ignore_index).undecided(unknown[..., None])


def _shape(recipe: Any) -> Shape:
    shape: Shape = recipe.shape if hasattr(recipe, "shape") else _shape(recipe.recipe)
    return shape


def _like(ops: Sequence[Op], name: str) -> Strategy:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        args = draw(forward_op(ops, name).arguments(dtype))
        reduction = LOSS_REDUCTIONS.index(args["reduction"])
        upstream = tempered(draw, dtype, () if reduction else _shape(args["x"]))
        return {"grad_output": upstream} | args | {"reduction": reduction}

    return arguments


@composed
def _likelihoods(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(forward_op(classification.OPS, "nll_loss").arguments(dtype))
    shape, reduction = _shape(args["x"])[:2], LOSS_REDUCTIONS.index(args["reduction"])
    # Higher ranks go to another op, so their further axes are dropped.
    classes = replace(index_operand(draw, shape[:-1], shape[-1]), dtype="int64")
    return args | {
        "grad_output": tempered(draw, dtype, () if reduction else shape[:-1]),
        "x": tempered(draw, dtype, shape),
        "target": replace(args["target"], classes=classes),
        "weight": args.get("weight"),
        "reduction": reduction,
        "total_weight": weights(draw, dtype, ()),
    }


OPS = (
    backward_op(mse_loss_backward, _like(loss.OPS, "mse_loss")),
    backward_op(smooth_l1_loss_backward, _like(loss.OPS, "smooth_l1_loss")),
    backward_op(huber_loss_backward, _like(loss.OPS, "huber_loss")),
    backward_op(binary_cross_entropy_backward, _like(likelihood.OPS, "binary_cross_entropy")),
    backward_op(nll_loss_backward, _likelihoods, sentinel="ignore_index"),
)
