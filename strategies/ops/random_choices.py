"""Ops that draw from a discrete distribution: coins, counts, classes and permutations."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FORMATS, RANGES, SIGNED, Array, accumulator
from fuzzops.core.op import Axis, DType, Scalar, Undefined, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference import bounds, laws
from fuzzops.reference.ball import Ball
from fuzzops.reference.laws import Drawn, Event, Law

from .._arguments import axes
from .._choices import between, composed, one_in, pick
from .._shapes import MOST_ELEMENTS, shapes, sizes
from .._tensors import Values, operand
from .operands import Arguments, axis_of
from .random_numbers import EXPONENTIAL_REACH, NORMAL_REACH, filled, random_op, with_parameters

PROBABILITIES = (0.5, 0.5, 0.1, 0.1, 0.2, 0.25, 0.3, 0.75, 0.9, 0.01, 0.99, 0.0, 1.0)
_NOT_WHOLE = Event("(draws != np.floor(draws)) | (draws < 0)", {})
# Up to this rate the Poisson terms are summed. The first of them underflows soon after.
_MOST_SUMMED_RATE = 600
# Berry and Esseen: a Poisson law is within so much, over the root of its rate, of the normal one.
_BERRY_ESSEEN = 0.8
# Samplers count in integers, some in 32 bits.
_MOST_RATE = 2.0**30
# The Gumbel noise of a winning class is below this, in all but a few draws in a million.
_GUMBEL_REACH = 24


def require_probability(p: Any) -> None:
    require(not np.any((p < 0) | (p > 1)), "a probability is outside [0, 1]", "range")
    if np.isnan(np.asarray(p, float)).any():
        raise Undefined("a probability is NaN")


def _integers(shape: Shape, dtype: str, low: int, high: int) -> Ball:
    """A ball that holds the integers from `low` to `high`. Wide ones are compared as floats."""
    rounding = max(abs(low), abs(high)) // 2**50
    return Ball(np.full(shape, (low + high) // 2, dtype), dtype, float((high - low + 1) // 2 + rounding))


def _beyond(low: int, high: int) -> Event:
    return Event("(draws < low) | (draws > high)", {"low": low, "high": high})


def _count(values: Array, dtype: str) -> Ball:
    return Ball(values, dtype, bounds.representation(values, dtype))


def _counts_up_to(last: Array, chance: Array, slack: Any, dtype: str) -> Iterator[Event]:
    """For a count that is held as a float. One that is `last + 1` must not be below that."""
    return laws.cut(_count(last, dtype), _count(last + 1, dtype), chance, slack + laws.resolution(dtype))


def bernoulli(x: Ball, p: Scalar | None = None) -> Ball:
    """`x` has the probabilities, unless `p` is given."""
    require_probability(x.value if p is None else p)
    chance = x.value if p is None else np.full(x.shape, float(p))

    def law() -> Law:
        wrong = Event("((draws != 0) | (p == 1)) & ((draws != 1) | (p == 0))", {"p": chance})
        return Law([wrong], [laws.with_chance("draws == 1", {}, chance, laws.resolution(x.dtype))])

    is_certain = (chance == 0) | (chance == 1)
    return Drawn(Ball(np.where(is_certain, chance, 0.5), x.dtype, np.where(is_certain, 0, 0.5)), law)


def geometric(x: Ball, p: Scalar) -> Ball:
    """The number of trials up to the first success."""
    require_probability(p)
    require(0 < p < 1, "the probability must be inside (0, 1)")
    per_trial = -math.log1p(-p)
    hull = laws.between(filled(x, 1), filled(x, 1 + EXPONENTIAL_REACH / per_trial))

    def law() -> Law:
        counts = dict.fromkeys(max(round(-math.log1p(-level) / per_trial), 1) for level in laws.LEVELS)
        cuts = [(np.full(x.shape, float(k)), -np.expm1(-k * per_trial)) for k in counts]
        likely = [event for k, chance in cuts for event in _counts_up_to(k, chance, 0, x.dtype)]
        return Law([laws.outside(hull), _NOT_WHOLE, Event("draws < 1", {})], likely)

    return Drawn(hull, law)


def poisson_chance(last: Array, rate: Array) -> tuple[Array, Array]:
    """The chance of a count up to `last`, and the error of that figure."""
    is_summed = rate <= _MOST_SUMMED_RATE
    small, end = np.where(is_summed, rate, 0), np.where(is_summed, last, 0)
    term, total = np.exp(-small), np.zeros(last.shape)
    for count in range(int(end.max(initial=0)) + 1):
        total += np.where(count <= end, term, 0)
        term = term * small / (count + 1)
    root = np.broadcast_to(np.sqrt(np.maximum(rate, 1)), last.shape)
    normal = np.vectorize(NormalDist().cdf, otypes=[float])((last - rate) / root)
    return np.where(is_summed, total, normal), np.where(is_summed, 0, _BERRY_ESSEEN / root)


def poisson(x: Ball) -> Ball:
    require(not (x.value < 0).any(), "a rate is negative", "range")
    if not (x.value <= _MOST_RATE).all():
        raise Undefined("a rate is too large for the count to be held")
    rate = x.value.astype(np.float64)
    # By Bernstein's inequality, a count is farther from its rate with a chance under 1e-30.
    reach = np.where(rate > 0, np.ceil(NORMAL_REACH * np.sqrt(rate)) + EXPONENTIAL_REACH, 0)
    hull = laws.between(_count(np.maximum(rate - reach, 0), x.dtype), _count(rate + reach, x.dtype))

    def law() -> Law:
        distinct, places = np.unique(rate.reshape(-1), return_inverse=True)
        deviations = np.array([NormalDist().inv_cdf(level) for level in laws.LEVELS])[:, None]
        lasts = np.floor(np.maximum(distinct + deviations * np.sqrt(distinct), 0))
        likely: list[Event] = []
        for row in zip(lasts, *poisson_chance(lasts, distinct), strict=True):
            last, chance, slack = (part[places].reshape(x.shape) for part in row)
            likely += _counts_up_to(last, chance, slack, x.dtype)
        fractional = Event("np.isfinite(draws) & (draws != np.floor(draws))", {})
        return Law([laws.outside(hull), fractional], likely)

    return Drawn(hull, law)


def _equally_likely(test: str, low: int, count: int, slack: float) -> Iterator[Event]:
    """`test` has `limit`. Among `count` integers from `low`, the first and the last get events too."""
    for taken in dict.fromkeys([*(round(level * count) for level in laws.LEVELS), 1, count - 1]):
        if 0 < taken < count:
            yield laws.with_chance(test, {"limit": low + taken - 1}, taken / count, slack)


def randint(low: int, high: int, shape: Shape, dtype: DType, *, word_bits: int | None = None) -> Ball:
    """`high` is never drawn. With `word_bits`, a draw is the remainder of a word, which is biased."""
    require(dtype in RANGES and dtype != "bool", "the result must be an integer")
    require(low < high, "the lower bound is not below the upper", "range")
    require(RANGES[dtype][0] <= low and high <= RANGES[dtype][1], f"a bound does not fit {dtype}")
    require_size(shape)
    count = high - low

    def law() -> Law:
        slack = laws.resolution(dtype) + (count / 2**word_bits if word_bits else 0)
        # A float that is scaled to a wide range has no low bits.
        odd = laws.with_chance("draws % 2 == 1", {}, (high // 2 - low // 2) / count, slack)
        return Law([_beyond(low, high - 1)], [*_equally_likely("draws <= limit", low, count, slack), odd])

    return Drawn(_integers(shape, dtype, low, high - 1), law)


def randperm(n: int, dtype: DType) -> Ball:
    require_size((n,))
    require(dtype in SIGNED and n <= RANGES[dtype][1], "the result must be a signed integer that holds n")

    def law() -> Law:
        slack = laws.resolution(dtype)
        # A shuffle that never leaves an element in its place has nearly the right chances for each.
        deranged = sum((-1) ** k / math.factorial(k) for k in range(min(n, 20) + 1))
        likely = [
            laws.with_chance("(draws != np.arange(n)).all(1)", {"n": n}, deranged, slack),
            *_equally_likely("draws <= limit", 0, n, slack),
        ]
        if n > 1:
            likely.append(laws.with_chance("draws[:, :-1:2] < draws[:, 1::2]", {}, 0.5, slack))
        wrong = Event("np.sort(draws, 1) != np.arange(n)", {"n": n}, symptom="gives no permutation")
        return Law([wrong], likely)

    return Drawn(_integers((n,), dtype, 0, max(n - 1, 0)), law)


def _classes_up_to(chosen: str, weights: Array, slack: float) -> Iterator[Event]:
    """`chosen` gives classes, with a last axis for the samples of a row. `weights` has the classes last."""
    shares = np.cumsum(weights, -1) / weights.sum(-1, keepdims=True)
    last = weights.shape[-1] - 1
    limits = [np.abs(shares - level).argmin(-1)[..., None] for level in laws.LEVELS]
    limits += [np.full_like(limits[0], place) for place in (0, max(last - 1, 0))]
    for limit in {limit.tobytes(): limit for limit in limits}.values():
        chance = np.take_along_axis(shares, limit, -1).astype(np.float64)
        yield laws.with_chance(f"{chosen} <= limit", {"limit": limit}, chance, slack)


def multinomial(x: Ball, num_samples: int, replacement: bool = False) -> Ball:
    """Each row of `x` has the weights of the classes."""
    require(x.ndim in (1, 2), "the weights must be a vector or a matrix", "rank")
    require(num_samples >= 0, "the number of samples is negative", "count")
    require(num_samples and x.size, "there must be a sample, a row and a class")
    weights, classes, shape = x.value, x.shape[-1], (*x.shape[:-1], num_samples)
    require(not (weights < 0).any(), "a weight is negative", "range")
    require(not (weights == 0).all(-1).any(), "all weights of a row are zero", "range")
    require(replacement or num_samples <= classes, "there are more samples than classes", "range")
    require_size(shape)
    form = FORMATS[x.dtype]
    if not (weights.sum(-1) < form.max).all():
        raise Undefined("the sum of the weights is not finite")
    if ((weights >= form.tiny).sum(-1) < (1 if replacement else num_samples)).any():
        raise Undefined("too few classes have a weight that is a normal number")

    def law() -> Law:
        has_no_weight = "~np.take_along_axis(np.array([has_weight]), draws.clip(0, last), -1)"
        impossible, given = [_beyond(0, classes - 1)], {"has_weight": weights > 0, "last": classes - 1}
        if not weights.all():
            impossible.append(Event(has_no_weight, given, symptom="draws a class that has no weight"))
        if not replacement:
            impossible.append(Event("np.diff(np.sort(draws)) == 0", {}, symptom="draws a class twice"))
        # The running sum of the weights is rounded, and subnormal ones may be flushed.
        flushed = (np.where(weights < form.tiny, weights, 0).sum(-1) / weights.sum(-1)).max()
        slack = 2 * laws.resolution(x.dtype) + classes * FORMATS[accumulator(x.dtype)].eps + float(flushed)
        chosen = "draws" if replacement else "draws[..., :1]"
        return Law(impossible, list(_classes_up_to(chosen, weights, slack)))

    return Drawn(_integers(shape, "int64", 0, classes - 1), law)


def gumbel_softmax(x: Ball, tau: Scalar = 1.0, hard: bool = False, dim: Axis = -1) -> Ball:
    """The softmax of `(x + noise) / tau`, whose largest element is drawn as `softmax(x)` says."""
    require(x.ndim and x.size and 0 < tau < math.inf, "there must be a logit and a positive temperature")
    axis, eps, largest = axis_of(x, dim), FORMATS[x.dtype].eps, np.abs(x.value).max() + _GUMBEL_REACH
    if not largest / min(tau, 1) < FORMATS[x.dtype].max / 4:
        raise Undefined("a logit may overflow")
    rounding = bounds.FUNCTION_ULPS * eps + x.shape[axis] * FORMATS[accumulator(x.dtype)].eps
    hull = Ball(np.full(x.shape, 0.5), x.dtype, 0.5 + rounding)
    # The gradient of a softmax is at most half of the largest upstream gradient.
    hull = hull.derived((x, lambda g: Ball(np.zeros(x.shape), x.dtype, 2 * np.abs(g.value).max() / tau)))

    def law() -> Law:
        given, row = {"bound": rounding, "tau": tau}, axis + 1
        impossible = [laws.outside(hull), Event(f"abs(draws.sum({row}) - 1) > bound", given)]
        if hard:
            impossible.append(Event("np.minimum(abs(draws), abs(draws - 1)) > bound", given))
        # Logits that are each off by d change a chance by a factor of at most exp(2 d).
        slack = min(float(np.expm1(2 * eps * (2 * largest + bounds.FUNCTION_ULPS * tau))), 1)
        weights = np.moveaxis(np.exp(x.value - x.value.max(axis, keepdims=True)), axis, -1)
        likely = list(_classes_up_to(f"draws.argmax({row})[..., None]", weights, slack))
        right = f"draws * (upstream - (draws * upstream).sum({row}, keepdims=True)) / tau"
        wrong = Event(f"~(abs(gradients - {right}) <= 4 * bound * abs(upstream).max() / tau)", given)
        return Law(impossible, likely, None if hard else wrong)

    return Drawn(hull, law)


def _magnitudes(values: Array, most: float) -> Array:
    """Finite, and neither negative nor above `most`."""
    size = np.abs(np.nan_to_num(values.astype(np.float64), posinf=most, neginf=most))
    return np.where(size > most, size % most, size)


@dataclass(frozen=True)
class _Weights(Values):
    """The recipe for rows that each have a weight above zero."""

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = super().fill(rng, value_kind)
        values = tensor.values.copy()
        values[~values.any(-1)] = 1
        return tensor.with_values(values)


@composed
def _bernoullis(draw: st.DrawFn, dtype: str) -> Arguments:
    p = pick(draw, PROBABILITIES) if draw(one_in(3)) else None
    restrict = partial(_magnitudes, most=1) if p is None else None
    return {"x": operand(draw, dtype, draw(shapes()), restrict=restrict, differentiable=False), "p": p}


@composed
def _poissons(draw: st.DrawFn, dtype: str) -> Arguments:
    most = min(_MOST_RATE, FORMATS[dtype].max / 2)
    shape = draw(shapes())
    return {"x": operand(draw, dtype, shape, restrict=lambda v: _magnitudes(v, most), differentiable=False)}


@composed
def _randints(draw: st.DrawFn, dtype: str) -> Arguments:
    least, most = RANGES[dtype]
    low = max(pick(draw, (0, 0, 0, 1, -1, -7, 100, most // 2, least)), least)
    count = draw(sizes(min_size=1))
    if draw(one_in(3)):
        # A wide range that is no power of two shows the bias of a remainder.
        count = pick(draw, (2, 3, 5)) << draw(between(0, most.bit_length() - 1))
    return {"low": low, "high": min(low + count, most), "shape": draw(shapes()), "dtype": dtype}


@composed
def _randperms(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"n": draw(sizes()), "dtype": dtype}


@composed
def _multinomials(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, replacement = draw(shapes(min_rank=1, max_rank=2, min_size=1)), draw(one_in(2))
    most = MOST_ELEMENTS // math.prod(shape[:-1]) if replacement else shape[-1]
    largest = FORMATS[dtype].max / 2 / shape[-1]
    x = _Weights(dtype, shape, operand(draw, dtype, shape).layout, lambda v: _magnitudes(v, largest), False)
    return {"x": x, "num_samples": draw(sizes(min_size=1, max_size=most)), "replacement": replacement}


@composed
def _gumbel_softmaxes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1, min_size=1))
    x, tau = operand(draw, dtype, shape), pick(draw, (1.0, 0.5, 0.1, 2.0))
    return {"x": x, "tau": tau, "hard": draw(one_in(2)), "dim": draw(axes(len(shape)))}


OPS = (
    random_op("bernoulli", _bernoullis, bernoulli),
    random_op("geometric", with_parameters(p=tuple(p for p in PROBABILITIES if 0 < p < 1)), geometric),
    random_op("poisson", _poissons, poisson),
    random_op("randint", _randints, randint, (*SIGNED, "uint8")),
    random_op("randperm", _randperms, randperm, ("int64", "int32")),
    random_op("multinomial", _multinomials, multinomial),
    random_op("gumbel_softmax", _gumbel_softmaxes, gumbel_softmax),
)
