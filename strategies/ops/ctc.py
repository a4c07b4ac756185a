"""Connectionist temporal classification: the likelihood of labels, over all their alignments to the frames.

An alignment is a path through states, which are the labels with a blank before, between and after them.
"""

from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op, Recipe, Selector, require, require_size
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import sizes
from .._tensors import index_operand
from .formulas import detached
from .joining import stack
from .loss import REDUCTIONS, Reduction, reduced
from .operands import Arguments
from .selectors import integers_of
from .softmax import log_softmax
from .tempering import tempered

_SIDES = np.array([[0], [-1], [1]])
# One in so many calls may have a sequence of no length, about as often as a tensor is empty.
_SELDOM_EMPTY = 10


def _arrivals(scores: Ball, states: Array) -> Ball:
    """The log-probability of arriving in each state, at each frame and after the last.

    It rises with every score and every rounding, so the lowest and the highest of those give the bound.
    """
    ends = scores.value[:, None] + np.where(
        _SIDES, _SIDES * (scores.radius + np.zeros(scores.shape))[:, None], 0
    )
    rows = np.full((len(ends) + 1, len(_SIDES), len(states)), -np.inf, scores.value.dtype)
    rows[0, :, :2] = 0
    may_skip = states[2:] != states[:-2]
    for frame, row in enumerate(rows[1:]):
        row[:] = left = rows[frame] + ends[frame]
        row[:, 1:] = np.logaddexp(row[:, 1:], left[:, :-1])
        row[:, 2:] = np.logaddexp(row[:, 2:], np.where(may_skip, left[:, :-2], -np.inf))
        row += _SIDES * bounds.close(np.abs(row) + 1, scores.dtype)
    value, low, high = rows.swapaxes(0, 1)
    error = np.where((low == high) | np.isnan(value), 0, np.maximum(high - value, value - low))
    return Ball(value, scores.dtype, np.fmin(error, np.inf))


def _sample_loss(logs: Ball, labels: Array, blank: int, zero_infinity: bool) -> Ball:
    states = np.full(2 * len(labels) + 1, blank)
    states[1::2] = labels
    scores = logs.move(lambda a: a[:, states])
    before = _arrivals(scores, states)
    total = before.move(lambda a: a[-1, -1]).widened(0.0)
    fits = len(labels) + np.count_nonzero(labels[1:] == labels[:-1]) <= logs.shape[0]
    # Without a path, a kernel need not read the frames.
    unknown = np.isinf(logs.radius).any() or (np.isnan(logs.value).any() and not fits)

    def pullback(g: Ball) -> Ball:
        if np.isinf(total.value):
            return g * Ball(np.zeros(scores.shape), g.dtype).undecided(unknown or not zero_infinity)
        after = _arrivals(detached(scores).move(np.flip), states[::-1]).move(lambda a: np.flip(a[:-1]))
        exponent = before.move(lambda a: a[:-1]) + detached(scores) + after - total
        # The states of one class may be summed as logarithms, before the total is subtracted.
        shares = exponent.widened(len(labels) * bounds.jitter(np.abs(total.value) + 1, g.dtype)).exp()
        return (-g * shares).undecided(unknown or not np.isfinite(logs.value).all())

    loss = (-total).select(~(np.isinf(total.value) & zero_infinity), 0)
    return detached(loss.undecided(unknown)).derived((scores, pullback))


def ctc_loss(
    x: Ball,
    targets: Selector,
    input_lengths: Selector,
    target_lengths: Selector,
    blank: int = 0,
    reduction: Reduction = "none",
    zero_infinity: bool = False,
) -> Ball:
    """`x` holds logits by frame, sample and class, and `targets` a padded row of labels for each sample.

    Log-probabilities are logits too. The mean is of each loss over the number of its labels.
    """
    require(x.ndim == 3 and x.size and targets.ndim == 2, "x has three axes, none empty, and the targets two")
    (frames, batch, classes), labels = x.shape, integers_of(targets)
    spans, counts = integers_of(input_lengths), integers_of(target_lengths)
    require(
        len(labels) == spans.size == counts.size == batch, "each sample needs labels and lengths", "shape"
    )
    require(spans.ndim == counts.ndim == 1, "the lengths are vectors")
    require(((spans >= 0) & (spans <= frames)).all(), "an input length is out of range", "count")
    require(((counts >= 0) & (counts <= labels.shape[1])).all(), "a target length is out of range", "count")
    require(0 <= blank < classes, "the blank is out of range", "index")
    require_size((frames, batch, 2 * labels.shape[1] + 1))
    read = labels[np.arange(labels.shape[1]) < counts[:, None]]
    require(((read >= 0) & (read < classes)).all(), "a label is out of range", "index")
    require((read != blank).all(), "a label is the blank")

    # A loss for each of no labels has no value.
    unknown = (counts == 0) & (reduction == "mean")
    logs = log_softmax(x.gradient_undecided(unknown[:, None]), 2)

    def loss_of(sample: int) -> Ball:
        own = logs.move(lambda a: a[: spans[sample], sample])
        return _sample_loss(own, labels[sample, : counts[sample]], blank, zero_infinity)

    losses = stack(tuple(map(loss_of, range(batch))))
    if reduction == "mean":
        losses = (losses / x.constant(np.maximum(counts, 1))).undecided(unknown)
    return reduced(losses, reduction)


@dataclass(frozen=True)
class _Labels:
    """From indices below the number of labels, the classes other than the blank."""

    indices: Recipe
    blank: int

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = self.indices.fill(rng, value_kind)
        return tensor.with_values(tensor.values + (tensor.values >= self.blank))


@dataclass(frozen=True)
class _Lengths:
    """Lengths from `shortest` to `longest`, of which a `full_share` are the latter."""

    indices: Recipe
    shortest: int
    longest: int
    full_share: float

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = self.indices.fill(rng, rng.random())
        is_full = rng.random(tensor.shape) < self.full_share
        return tensor.with_values(
            np.where(is_full, self.longest, tensor.values + self.shortest).astype(tensor.dtype)
        )


@composed
def _alignments(draw: st.DrawFn, dtype: str) -> Arguments:
    frames, batch = draw(sizes(min_size=1, max_size=33)), draw(sizes(min_size=1, max_size=5))
    classes = draw(sizes(min_size=2, max_size=33))
    # Repeated labels need a blank between them, so only up to half as many as frames always fit.
    longest = draw(between(0, frames + 1) if draw(one_in(5)) else between(1, (frames + 1) // 2))
    blank = pick(draw, (0, 0, classes - 1, classes // 2))
    labels = index_operand(draw, (batch, longest), classes - 1)

    def lengths(most: int, full_share: float) -> _Lengths:
        least = min(int(not draw(one_in(_SELDOM_EMPTY))), most)
        indices = replace(index_operand(draw, (batch,), most + 1 - least), dtype=labels.dtype)
        return _Lengths(indices, least, most, full_share)

    return {
        "x": tempered(draw, dtype, (frames, batch, classes)),
        "targets": _Labels(labels, blank),
        "input_lengths": lengths(frames, 0.8),
        "target_lengths": lengths(longest, 0.6),
        "blank": blank,
        "reduction": draw(REDUCTIONS),
        "zero_infinity": draw(one_in(3)),
    }


OPS = (Op("ctc_loss", "loss", _alignments, ctc_loss, ("float32", "float64")),)
