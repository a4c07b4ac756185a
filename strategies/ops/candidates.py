"""Results that copy one of several equally right pixels: tied maxima, and equally near neighbours.

Places and masks are (batch, channels, candidates, results).
"""

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Answers
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .formulas import same
from .windows import OUTSIDE, deposited, read, values_at


def narrowed(eligible: Array, preferred: Array) -> Array:
    """The candidates that are `preferred`, for each result that has such a one."""
    both = eligible & preferred
    return np.where(both.any(2, keepdims=True), both, eligible)


def first_place(places: Array, eligible: Array) -> Array:
    return np.take_along_axis(places, eligible.argmax(2, keepdims=True), 2)


def picked(x: Ball, places: Array, eligible: Array, claimed: Array | None) -> Ball:
    """The first eligible candidate. In a dispute the gradient may go to any of them.

    Windows overlap, so the `claimed` gradient does not tell which it chose. Each candidate may then have
    any share, as long as the shares in a plane add up to the upstream gradient.
    """
    chosen = first_place(places, eligible)
    if claimed is None:
        return read(x, chosen)
    claim, spatial = claimed.reshape(x.shape), tuple(range(2, x.ndim))
    rivals = eligible & (eligible & (places != chosen)).any(2, keepdims=True)

    def pullback(g: Ball) -> Ball:
        strict = deposited(g, chosen, x.shape)
        halves = rivals * g.value / 2
        spread = deposited(Ball(halves, g.dtype, np.abs(halves)), places, x.shape)
        loose = deposited(g.select(~rivals.any(2, keepdims=True), 0), chosen, x.shape) + spread
        sizes = eligible * np.abs(g.value)
        rounding = deposited(Ball(sizes, g.dtype, bounds.close(sizes, g.dtype)), places, x.shape).radius
        conserved = np.abs((claim - strict.value).sum(spatial)) <= rounding.sum(spatial)
        conserved |= (rivals & (places == OUTSIDE)).any((2, 3))
        return loose.widened(rounding).select(np.expand_dims(conserved, spatial), strict)

    return Ball(values_at(x.value, chosen), x.dtype).derived((x, pullback))


def nearest(x: Ball, places: Array, answers: Answers, claimed: Array | None) -> Ball:
    """Any of the candidates: the first, or one that has the target's value."""
    eligible = np.ones(places.shape, bool)
    if answers:
        ours, theirs = values_at(x.value, places), answers[0].reshape(places[:, :, :1].shape)
        eligible = narrowed(eligible, same(ours, theirs))
    return picked(x, places, eligible, claimed)
