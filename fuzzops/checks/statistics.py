"""Tests of many draws against their law, with a bound on the chance of a false alarm.

A right kernel fails a case with a chance of at most `FALSE_ALARM`, however few its draws or elements. That
is shared evenly among the case's tests, and each rests on an inequality of Hoeffding's, not on a normal
approximation. A test is a few NumPy statements, so a reproducer runs the very test that failed.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters import template
from fuzzops.core.dtypes import Array
from fuzzops.reference.laws import Event, Law

FALSE_ALARM = 1e-11
"""For one case, so that a night of 1e8 cases has one with a chance under 1e-3."""
_MOST_TESTS = 2**10
"""Of one case, if a test of each element counts as one. The most that a law needs is about 400."""
_LEAST_SURPRISE = math.log(2 * _MOST_TESTS / FALSE_ALARM)
"""Minus the logarithm of the chance at which a test of one count fails, on either side."""
_SURE_COUNT = 10
"""An impossible event that came so often comes with other seeds too, so shrinking should keep as many."""

IMPOSSIBLE = "draws a value that it never should"
WRONG_LAW = "draws from the wrong distribution"
CONSTANT = "gives the same draw in every call"
ELEMENTS_TIED = "draws elements that depend on each other"
CALLS_TIED = "gives draws that depend on an earlier call's"
SEEDS_TIED = "gives draws that are alike for two seeds"
WRONG_GRADIENT = "gives a gradient that does not match its draw"


class Rejection(NamedTuple):
    """A test that the draws have failed."""

    symptom: str
    event: Event
    steps: Mapping[str, str]
    """Variables and their expressions in order, from `hits`, the event's value. The last is `count`."""
    allowed: str
    """The expression for the least and the greatest right count."""
    expected: str
    actual: str
    excess: float
    """How many times the evidence that is needed there is."""
    inexact: bool = False


def evaluate(expression: str, **values: Any) -> Any:
    """`expression` is a constant of a law's or of this file's."""
    return template.function(expression, {"np": np}, values)(*values.values())


def surprise(count: Any, trials: int, least: Any, most: Any) -> Array:
    """A lower bound on minus the logarithm of the chance of a count that is as far off, on its side.

    The trials are independent, and the mean of their chances is between `least` and `most`.
    """
    share = np.asarray(count / trials)
    chance = np.clip(share, least, most)
    with np.errstate(all="ignore"):
        of_hits = np.where(share > 0, share * np.log(share / chance), 0)
        of_misses = np.where(share < 1, (1 - share) * np.log((1 - share) / (1 - chance)), 0)
    return np.asarray(trials * (of_hits + of_misses))


def occurrence(event: Event, symptom: str, shown: str, **arrays: Array) -> Rejection | None:
    """Of an impossible event. `shown` names the array whose value a report has."""
    hits, values = evaluate(event.test, **event.given, **arrays), arrays[shown]
    if not hits.any():
        return None
    first = np.argwhere(hits)[0].tolist()
    actual = f"{hits.sum()} of {hits.size} in {len(hits)} calls"
    if hits.shape == values.shape:
        actual += f", such as {values[tuple(first)]}" + (f" at {first[1:]}" if first[1:] else "")
    inexact = bool(
        event.customary and not evaluate(event.test, **{**event.given, **event.customary}, **arrays).any()
    )
    expected, excess = f"none with {event.test}", float(hits.sum() / _SURE_COUNT)
    return Rejection(symptom, event, {"count": "hits.sum()"}, "(0, 0)", expected, actual, excess, inexact)


def _groupings(shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The axes to sum over: all, all but one, and none. A bug may spoil only a last column or a corner."""
    axes = tuple(range(len(shape)))
    others = (tuple(other for other in axes if other != axis) for axis in axes if shape[axis] > 1)
    yield from dict.fromkeys([axes, *others, ()])


def _miscount(event: Event, draws: Array) -> Rejection | None:
    counts = np.asarray(evaluate(event.test, **event.given, draws=draws).sum(0))
    for axes in _groupings(counts.shape) if counts.size else ():
        found = np.asarray(counts.sum(axes))
        trials = len(draws) * counts.size // found.size
        least, most = (np.broadcast_to(p, counts.shape).mean(axes) for p in (event.least, event.most))
        needed = _LEAST_SURPRISE + math.log(found.size)
        surprises = surprise(found, trials, least, most)
        if surprises.max() > needed:
            worst = tuple(map(int, np.unravel_index(surprises.argmax(), found.shape)))
            right = np.flatnonzero(
                surprise(np.arange(trials + 1), trials, least[worst], most[worst]) <= needed
            )
            places = iter(worst)
            index = ", ".join(
                [":", *(":" if axis in axes else str(next(places)) for axis in range(counts.ndim))]
            )
            count = f"hits[{index}].sum()" if worst else "hits.sum()"
            expected = f"{right[0]} to {right[-1]} of {trials} with {event.test}"
            expected += f", in draws[{index}]" if worst else ""
            allowed, excess = f"({right[0]}, {right[-1]})", float(surprises.max() / needed)
            return Rejection(WRONG_LAW, event, {"count": count}, allowed, expected, str(found[worst]), excess)
    return None


def _pairings(shape: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    """The length of an axis of the flat elements, and its stride. Blocks have a power of two of elements."""
    size = math.prod(shape)
    strides = ((length, math.prod(shape[axis + 1 :])) for axis, length in enumerate(shape) if length > 1)
    blocks = ((size >> power, 1 << power) for power in range(size.bit_length() - 1))
    yield from dict.fromkeys([*strides, *blocks])


def _ties(hits: Array, is_seeded: bool) -> Iterator[tuple[str, dict[str, str]]]:
    """Ways to take two sets of trials, `first` and `second`, that must be independent."""
    for length, stride in _pairings(hits.shape[1:]):
        used = hits[0].size // (length * stride) * length * stride
        grid = f"hits.reshape(len(hits), -1)[:, :{used}].reshape(len(hits), -1, {length}, {stride})"
        yield ELEMENTS_TIED, {"grid": grid, "first": "grid[:, :, :-1:2]", "second": "grid[:, :, 1::2]"}
    # Elements that are tied would fail these too.
    half = len(hits) // 2
    yield CALLS_TIED, {"first": "hits[0::2]", "second": "hits[1::2]"}
    yield SEEDS_TIED if is_seeded else CALLS_TIED, {"first": f"hits[:{half}]", "second": f"hits[{half}:]"}


_SIGNS = {
    "signs": "(first[0::2].astype('int8') - first[1::2]) * (second[0::2].astype('int8') - second[1::2])",
    "count": "signs.sum()",
}
_ALLOWED_SIGNS = f"np.array([-1, 1]) * np.sqrt({2 * _LEAST_SURPRISE} * np.count_nonzero(signs))"


def _dependence(event: Event, draws: Array, is_seeded: bool) -> Rejection | None:
    """Where two independent trials both change from one call to another, they do so the same way or
    opposite ways as by a fair coin, whatever their chances are. So a wrong law does not fail this test.
    """
    hits = evaluate(event.test, **event.given, draws=draws)
    for symptom, pairs in _ties(hits, is_seeded) if hits.size else ():
        values, steps = {"hits": hits}, pairs | _SIGNS
        for name, expression in steps.items():
            values[name] = evaluate(expression, **values)
        count, changes = int(values["count"]), int(np.count_nonzero(values["signs"]))
        if count**2 > 2 * _LEAST_SURPRISE * changes:
            expected = f"about half of {changes} pairs change the same way between two calls"
            actual, excess = str((changes + count) // 2), count**2 / (2 * _LEAST_SURPRISE * changes)
            return Rejection(symptom, event, steps, _ALLOWED_SIGNS, expected, actual, excess)
    return None


def rejections(law: Law, draws: Array, is_seeded: bool = True) -> Iterator[Rejection | None]:
    """Each test's answer, the plainest causes first. The number of draws is a multiple of four. If
    `is_seeded`, each half of them follows a seed of its own.
    """
    yield from (
        occurrence(event, event.symptom or IMPOSSIBLE, "draws", draws=draws) for event in law.impossible
    )
    yield from (_dependence(event, draws, is_seeded) for event in law.likely[:1])
    for event in law.likely:
        if (found := _miscount(event, draws)) and np.array_equal(draws[1:], draws[:-1], equal_nan=True):
            found = found._replace(symptom=CONSTANT)
        yield found
