"""Paddle's losses for detection, segmentation and embeddings, which torch's core lacks."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .._choices import between, composed, one_in, pick
from .._shapes import shapes, sizes
from .._tensors import index_operand, operand
from .likelihood import as_probabilities, binary_cross_entropy_with_logits, require_probabilities
from .loss import REDUCTIONS, SOMETIMES, Reduction, reduced, require_paired
from .operands import Arguments, alike
from .selectors import indices_of
from .softmax import log_softmax
from .steps import attribute, loosely, power
from .tempering import Changed, tempered, weights


def log_loss(x: Ball, target: Ball, epsilon: float = 1e-4) -> Ball:
    """Binary cross entropy of a column, with `epsilon` inside the logarithms."""
    require_paired(x, target)
    require(x.ndim == 2 and x.shape[1] == 1, "x must be a column")
    require(0 < epsilon <= 1, "epsilon must be small and positive")
    require_probabilities(x)
    # Backward may divide before it multiplies.
    is_steep = composite.quotient_is_unsafe(
        np.abs(target.value) + 1, np.minimum(x.value, 1 - x.value) + epsilon, x.dtype
    )
    x, margin = loosely(x, 1 / epsilon).gradient_undecided(is_steep), attribute(x, epsilon, True)
    return (target - 1) * (-x + 1 + margin).log() - target * (x + margin).log()


def sigmoid_focal_loss(
    x: Ball,
    target: Ball,
    normalizer: Ball | None = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: Reduction = "none",
) -> Ball:
    """The cross entropy of logits, weighed by the class and by a power of the chance of the other class."""
    entropies = binary_cross_entropy_with_logits(x, target)
    is_positive = target.value == 1
    require((is_positive | (target.value == 0)).all(), "a target is 0 or 1")
    require(0 <= alpha <= 1 and 1 <= gamma < math.inf, "alpha is a share, and gamma at least 1")
    against = (-loosely(x)).select(is_positive, loosely(x))
    # It may be taken from 1, whose rounding then stays in it.
    floor = composite.beside_one(x.dtype)
    miss = against.apply(
        lambda a: np.exp(-np.logaddexp(0, -a)), lambda g, y: g * y.widened(floor) * (-y.widened(floor) + 1)
    ).widened(floor)
    share = attribute(x, alpha, True)
    losses = entropies * share.select(is_positive, -share + 1) * power(miss, attribute(x, gamma, True))
    if normalizer is not None:
        require(alike(x, normalizer).shape in ((), (1,)), "the normalizer must be one number")
        require(x.ndim and 0 < normalizer.value.item() < math.inf, "it must be positive, and x have an axis")
        losses = losses / normalizer.reshape(())
    return reduced(losses, reduction)


def dice_loss(x: Ball, target: Selector, epsilon: float = 1e-5) -> Ball:
    """One less the mean overlap of each sample's probabilities with its classes, which are the last axis."""
    require(x.ndim >= 2 and x.size and target.shape == (*x.shape[:-1], 1), "each row needs one target")
    require(0 <= epsilon <= 1, "epsilon must be small")
    x, sample = loosely(x), tuple(range(1, x.ndim))
    hits = x * x.constant(indices_of(target, x.shape[-1]) == np.arange(x.shape[-1]))
    areas = x.sum(sample) + math.prod(x.shape[1:-1]) + attribute(x, epsilon, True)
    return reduced(-(hits.sum(sample) * 2 / areas) + 1, "mean")


def npair_loss(x: Ball, positive: Ball, labels: Selector, l2_reg: float = 0.002) -> Ball:
    """The cross entropy of the products of pairs against those of one label, and a penalty on lengths."""
    require_paired(x, positive)
    require(x.ndim == 2 and x.size and labels.shape == x.shape[:1], "each row needs one label")
    require(not labels.is_complex and np.isfinite(labels.value).all(), "a label is a finite number")
    require(0 <= l2_reg < math.inf, "the penalty must not be negative")
    require_size(labels.shape * 2)
    x, positive = x.jittered(), positive.jittered()
    is_alike = labels.value[:, None] == labels.value
    shares = Ball(is_alike / is_alike.sum(1, keepdims=True), x.dtype).jittered()
    entropies = -(shares * log_softmax(x @ positive.swapaxes(0, 1), 1)).sum((1,))
    # It may be averaged with those shares as weights.
    entropy = reduced((shares * entropies).sum((0,)), "mean")
    lengths = reduced((x * x).sum((1,)), "mean") + reduced((positive * positive).sum((1,)), "mean")
    return entropy + lengths * attribute(x, l2_reg / 4, True)


def _mostly_probabilities(draw: st.DrawFn, dtype: str, shape: Shape, differentiable: bool = True) -> Changed:
    return Changed(tempered(draw, dtype, shape, differentiable=differentiable), as_probabilities, SOMETIMES)


@composed
def _columns(draw: st.DrawFn, dtype: str) -> Arguments:
    rows = draw(sizes())
    return {
        "x": Changed(operand(draw, dtype, (rows, 1)), as_probabilities),
        "target": _mostly_probabilities(draw, dtype, (rows, 1), differentiable=False),
        "epsilon": pick(draw, (1e-4, 1e-7, 0.01, 0.5)),
    }


def _classes(values: Array, _: str) -> Array:
    return np.where(values > 0, 1.0, 0.0)


@composed
def _detections(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, max_rank=5))
    normalizer = Changed(weights(draw, dtype, pick(draw, ((), (1,)))), lambda v, _: v + 1)
    return {
        "x": tempered(draw, dtype, shape),
        "target": Changed(operand(draw, dtype, shape, differentiable=False), _classes),
        "normalizer": normalizer if draw(one_in(3)) else None,
        "alpha": pick(draw, (0.25, 0.5, 0.0, 1.0, 0.9)),
        "gamma": pick(draw, (2.0, 2.0, 1.0, 1.5, 5.0)),
        "reduction": draw(REDUCTIONS),
    }


@composed
def _segmentations(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=4, min_size=1))
    target = index_operand(draw, (*shape[:-1], 1), shape[-1])
    return {
        "x": _mostly_probabilities(draw, dtype, shape),
        "target": target,
        "epsilon": pick(draw, (1e-5, 0.0, 1.0)),
    }


@composed
def _pairs(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(sizes(min_size=1, max_size=33)), draw(sizes(min_size=1, max_size=65))
    labels = index_operand(draw, shape[:1], draw(between(1, shape[0])))
    args: Arguments = {name: tempered(draw, dtype, shape) for name in ("x", "positive")}
    return args | {"labels": labels, "l2_reg": pick(draw, (0.002, 0.0, 1.0))}


OPS = tuple(
    Op(reference.__name__, "loss", arguments, reference, FLOATS)
    for reference, arguments in (
        (log_loss, _columns),
        (sigmoid_focal_loss, _detections),
        (dice_loss, _segmentations),
        (npair_loss, _pairs),
    )
)
