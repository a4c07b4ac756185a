"""Losses of a difference or of a margin, and what all losses share."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, FORMATS, Array
from fuzzops.core.op import Op, broadcast, require
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .._choices import composed, one_in, pick, weighted
from .._shapes import shapes
from .._tensors import operand
from .distance import ORDERS, pairwise_distance, vectors
from .operands import Arguments, alike
from .steps import absolute, attribute, hinge, loosely, softplus
from .tempering import Changed, tempered

Reduction = Literal["none", "mean", "sum"]
REDUCTIONS = weighted({"none": 2, "mean": 2, "sum": 1})
_WIDTHS = (1.0, 1.0, 0.5, 2.0, 0.1, 1e-3, 100.0)
MARGINS = (1.0, 0.0, 0.5, 2.0, 0.3, -1.0, 100.0)
# These formulas are short, so most extreme values can be judged.
SOMETIMES = 0.6


def reduced(losses: Ball, reduction: str) -> Ball:
    if reduction == "none":
        return losses
    every = tuple(range(losses.ndim))
    # The mean of nothing has no value.
    result = losses.mean(every).undecided(not losses.size) if reduction == "mean" else losses.sum(every)
    return result.reshape(())


def require_paired(x: Ball, *others: Ball) -> None:
    broadcast(x.shape, *(alike(x, other).shape for other in others))
    require(all(other.shape == x.shape for other in others), "the operands must have one shape")


def _difference(x: Ball, target: Ball, gain: float = 1) -> Ball:
    require_paired(x, target)
    return loosely(x, gain) - loosely(target, gain)


def mse_loss(x: Ball, target: Ball, reduction: Reduction = "none") -> Ball:
    gap = _difference(x, target)
    # The loss itself overflows long before this, so the documented square has no slope in the dtype.
    gap = gap.gradient_undecided(np.abs(gap.value) > FORMATS[x.dtype].max / composite.HEADROOM)
    return reduced(gap * gap, reduction)


def l1_loss(x: Ball, target: Ball, reduction: Reduction = "none") -> Ball:
    return reduced(absolute(_difference(x, target)), reduction)


def _huber(x: Ball, target: Ball, width: float, in_float32: bool) -> tuple[Ball, Ball]:
    """The losses, and `width` as an operand."""
    require(not width <= 0, "the width of the quadratic part must be positive", "range")
    require(0 < width < math.inf, "the quadratic part needs a width")
    gap, delta = _difference(x, target, max(width, 1 / width)), attribute(x, width, in_float32)
    inside = np.abs(gap.value) < width
    near = gap.select(inside, 0)
    return (near * near * 0.5).select(inside, (absolute(gap) - delta * 0.5) * delta), delta


def huber_loss(
    x: Ball,
    target: Ball,
    reduction: Reduction = "none",
    delta: float = 1.0,
    *,
    float32_attributes: bool = False,
) -> Ball:
    return reduced(_huber(x, target, delta, float32_attributes)[0], reduction)


def smooth_l1_loss(
    x: Ball,
    target: Ball,
    reduction: Reduction = "none",
    beta: float = 1.0,
    *,
    float32_attributes: bool = False,
) -> Ball:
    if beta == 0:
        return l1_loss(x, target, reduction)
    losses, width = _huber(x, target, beta, float32_attributes)
    return reduced(losses / width, reduction)


def require_signs(target: Ball) -> None:
    require((np.abs(target.value) == 1).all(), "a target is 1 or -1")


def margin_of(x: Ball, margin: float, in_float32: bool) -> Ball:
    require(math.isfinite(margin), "the margin must be finite")
    return attribute(x, margin, in_float32)


def margin_ranking_loss(
    x: Ball,
    other: Ball,
    target: Ball,
    margin: float = 0.0,
    reduction: Reduction = "none",
    *,
    float32_attributes: bool = False,
) -> Ball:
    require_paired(x, other, target)
    require_signs(target)
    lead = (x.jittered() - other.jittered()) * target
    return reduced(hinge(margin_of(x, margin, float32_attributes) - lead), reduction)


def hinge_embedding_loss(
    x: Ball,
    target: Ball,
    margin: float = 1.0,
    reduction: Reduction = "none",
    *,
    float32_attributes: bool = False,
) -> Ball:
    require_paired(x, target)
    require_signs(target)
    x = loosely(x)
    return reduced(
        x.select(target.value == 1, hinge(margin_of(x, margin, float32_attributes) - x)), reduction
    )


def soft_margin_loss(x: Ball, target: Ball, reduction: Reduction = "none") -> Ball:
    require_paired(x, target)
    require_signs(target)
    # An infinity has no derivative.
    return reduced(softplus(-loosely(x).gradient_undecided(np.isinf(x.value)) * target), reduction)


def triplet_margin_loss(
    x: Ball,
    positive: Ball,
    negative: Ball,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    reduction: Reduction = "none",
    *,
    float32_attributes: bool = False,
) -> Ball:
    """With `swap` the negative's distance is to the nearer of the anchor `x` and the positive."""
    require_paired(x, positive, negative)
    require(margin > 0 and p > 0, "the margin and p must be positive")

    def distance(a: Ball, b: Ball) -> Ball:
        return pairwise_distance(a, b, p, eps, float32_attributes=float32_attributes)

    near, far = distance(x, positive), distance(x, negative)
    if swap:
        swapped = distance(positive, negative)
        # This form of the minimum has no value at infinity.
        far = (far - hinge(far - swapped)).undecided(np.isinf(far.value))
    return reduced(hinge(near + margin_of(x, margin, float32_attributes) - far), reduction)


def as_signs(values: Array, _: str) -> Array:
    return np.where(values > 0, 1.0, -1.0)


def _losses(
    *data: str, signs: bool = False, **options: tuple[float, ...]
) -> Callable[[str], st.SearchStrategy[Arguments]]:
    """Tensors of one shape named `data`, a target of `signs` or not, and one value of each option."""

    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        shape = draw(shapes(max_rank=6))
        args: Arguments = {name: tempered(draw, dtype, shape, SOMETIMES) for name in data}
        if signs:
            args["target"] = Changed(operand(draw, dtype, shape, differentiable=False), as_signs)
        args |= {name: pick(draw, values) for name, values in options.items()}
        return args | {"reduction": draw(REDUCTIONS)}

    return arguments


@composed
def _triplets(draw: st.DrawFn, dtype: str) -> Arguments:
    p, rank = draw(ORDERS), draw(weighted({2: 6, 1: 1, 3: 1}))
    shape = vectors(-1, p, draw(shapes(min_rank=rank, max_rank=rank, max_elements=2100)))
    return {name: tempered(draw, dtype, shape) for name in ("x", "positive", "negative")} | {
        "margin": pick(draw, [margin for margin in MARGINS if margin > 0]),
        "p": p,
        "eps": draw(weighted({1e-6: 3, 0.0: 1, 0.5: 1})),
        "swap": draw(one_in(3)),
        "reduction": draw(REDUCTIONS),
    }


OPS = tuple(
    Op(reference.__name__, "loss", arguments, reference, FLOATS)
    for reference, arguments in (
        (mse_loss, _losses("x", "target")),
        (l1_loss, _losses("x", "target")),
        (smooth_l1_loss, _losses("x", "target", beta=(*_WIDTHS, 0.0))),
        (huber_loss, _losses("x", "target", delta=_WIDTHS)),
        (margin_ranking_loss, _losses("x", "other", signs=True, margin=MARGINS)),
        (hinge_embedding_loss, _losses("x", signs=True, margin=MARGINS)),
        (soft_margin_loss, _losses("x", signs=True)),
        (triplet_margin_loss, _triplets),
    )
)
