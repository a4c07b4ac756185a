"""Losses that compare the scores of classes, or the directions of two vectors, along the last axis."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._layouts import Layout, draw_layout
from .._shapes import MOST_ELEMENTS, sizes
from .._tensors import index_operand, operand
from .distance import without
from .formulas import any_of, detached
from .likelihood import binary_cross_entropy_with_logits, labels, require_weights
from .loss import MARGINS, REDUCTIONS, Reduction, as_signs, margin_of, reduced, require_paired, require_signs
from .normalisation import require_parameter
from .operands import Arguments, alike
from .selectors import indices_of, integers_of
from .steps import hinge
from .tempering import Changed, tempered, weights

_END_OF_LABELS = -1


def _require_rows(x: Ball) -> None:
    require(x.ndim in (1, 2) and x.shape[-1], "x is a vector or a batch of them, and they are not empty")


def _class_mean(terms: Ball) -> Ball:
    last = terms.ndim - 1
    # A kernel may store the sum before it divides it.
    return without(any_of(terms.mean((last,)), detached(terms).sum((last,)) / terms.shape[last]), last)


def _scores_at(x: Ball, classes: Array) -> Ball:
    return x.move(lambda a: np.take_along_axis(a, classes, -1))


def cosine_embedding_loss(
    x: Ball, other: Ball, target: Ball, margin: float = 0.0, reduction: Reduction = "none"
) -> Ball:
    """A vector of zeros has no cosine."""
    require_paired(x, other)
    _require_rows(x)
    require(alike(x, target).shape == x.shape[:-1], "there must be one target for each pair")
    require_signs(target)
    a, b, row = x.jittered(), other.jittered(), (x.ndim - 1,)
    first, second = (a * a).sum(row), (b * b).sum(row)
    lengths = any_of((first * second).sqrt(), detached(first).sqrt() * detached(second).sqrt())
    unknown = (lengths.value == 0) | np.isinf(lengths.value)
    cosine = without(((a * b).sum(row) / lengths).undecided(unknown).gradient_undecided(unknown), x.ndim - 1)
    losses = (-cosine + 1).select(target.value == 1, hinge(cosine - margin_of(x, margin, False)))
    return reduced(losses, reduction)


def multi_margin_loss(
    x: Ball,
    target: Selector,
    p: Literal[1, 2] = 1,
    margin: float = 1.0,
    weight: Ball | None = None,
    reduction: Reduction = "none",
) -> Ball:
    """The mean over all classes, in which the sample's own counts as zero."""
    _require_rows(x)
    require(target.size * x.shape[-1] == x.size, "there must be one target for each sample", "shape")
    require(target.shape == x.shape[:-1], "the target has the shape of x without its classes")
    require_parameter(weight, x.shape[-1:], x.dtype)
    classes, x = indices_of(target, x.shape[-1])[..., None], x.jittered()
    is_other = classes != np.arange(x.shape[-1])
    terms = hinge((margin_of(x, margin, False) - _scores_at(x, classes) + x).select(is_other, 0))
    terms = terms * terms if p == 2 else terms
    if weight:
        require_weights(weight)
        shares = weight.move(lambda a: a[classes])
        # The weight may scale the sum, which must then fit.
        terms = (terms * shares).undecided(np.isinf(detached(terms).sum((x.ndim - 1,)).radius))
    return reduced(_class_mean(terms), reduction)


def multilabel_margin_loss(x: Ball, target: Selector, reduction: Reduction = "none") -> Ball:
    """A sample's labels end at the first -1. Each should lead every class that is no label by 1."""
    _require_rows(x)
    require(target.shape == x.shape, "the target must have the shape of x", "shape")
    count, listed = x.shape[-1], integers_of(target)
    require_size((*x.shape, count))
    counts = np.logical_and.accumulate(listed >= 0, -1)
    require((listed[counts] < count).all(), "a class is out of range", "index")
    require(((listed >= _END_OF_LABELS) & (listed < count)).all(), "the padding is -1 or a class")
    is_label = ((listed[..., None] == np.arange(count)) & counts[..., None]).any(-2)
    x = x.jittered()
    own = _scores_at(x, np.where(counts, listed, 0)).reshape((*x.shape, 1))
    gaps = -own + 1 + x.reshape((*x.shape[:-1], 1, count))
    terms = hinge(gaps.select(counts[..., None] & ~is_label[..., None, :], 0))
    return reduced(terms.sum((x.ndim - 1, x.ndim)).reshape(x.shape[:-1]) / count, reduction)


def multilabel_soft_margin_loss(
    x: Ball, target: Ball, weight: Ball | None = None, reduction: Reduction = "none"
) -> Ball:
    _require_rows(x)
    return reduced(_class_mean(binary_cross_entropy_with_logits(x, target, weight)), reduction)


@dataclass(frozen=True)
class _LabelLists:
    """For each sample none, some or all of the classes, at times with repeats, and then the end mark."""

    shape: Shape
    layout: Layout

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        count = self.shape[-1]
        listed = (
            rng.random(self.shape).argsort(-1) if rng.random() < 0.8 else rng.integers(count, size=self.shape)
        )
        beyond = np.arange(count) - rng.integers(count + 1, size=(*self.shape[:-1], 1))
        # What follows the first mark is not read.
        is_mark = beyond >= 0 if rng.random() < 0.5 else beyond == 0
        return Tensor("int64", np.where(is_mark, _END_OF_LABELS, listed).astype(np.int64), *self.layout)


def _rows(draw: st.DrawFn, longest: int, has_pairs: bool = False) -> Shape:
    length = draw(sizes(min_size=1, max_size=longest))
    room = max(MOST_ELEMENTS // length ** (1 + has_pairs), 1)
    return (length,) if draw(one_in(8)) else (draw(sizes(max_size=min(room, longest))), length)


def _scores(draw: st.DrawFn, dtype: str, shape: Shape, has_weight: bool = False) -> Arguments:
    args = {"x": tempered(draw, dtype, shape), "reduction": draw(REDUCTIONS)}
    return args | ({"weight": weights(draw, dtype, shape[-1:])} if has_weight else {})


@composed
def _pairs(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = _rows(draw, 1025)
    return _scores(draw, dtype, shape) | {
        "other": tempered(draw, dtype, shape),
        "target": Changed(operand(draw, dtype, shape[:-1], differentiable=False), as_signs),
        "margin": pick(draw, [margin for margin in MARGINS if abs(margin) <= 1]),
    }


@composed
def _classes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = _rows(draw, 1025)
    return _scores(draw, dtype, shape, draw(one_in(3))) | {
        "target": replace(index_operand(draw, shape[:-1], shape[-1]), dtype="int64"),
        "p": pick(draw, (1, 2)),
        "margin": pick(draw, MARGINS),
    }


@composed
def _label_lists(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = _rows(draw, 129, has_pairs=True)
    return _scores(draw, dtype, shape) | {"target": _LabelLists(shape, draw_layout(draw, shape, False))}


@composed
def _soft_labels(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = _rows(draw, 1025)
    return _scores(draw, dtype, shape, draw(one_in(3))) | {"target": labels(draw, dtype, shape)}


OPS = (
    Op("cosine_embedding_loss", "loss", _pairs, cosine_embedding_loss, FLOATS),
    Op("multi_margin_loss", "loss", _classes, multi_margin_loss, FLOATS),
    Op("multilabel_margin_loss", "loss", _label_lists, multilabel_margin_loss, FLOATS),
    Op("multilabel_soft_margin_loss", "loss", _soft_labels, multilabel_soft_margin_loss, FLOATS),
)
