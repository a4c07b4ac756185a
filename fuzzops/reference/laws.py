"""The laws of random ops.

A random op's reference returns a `Drawn`: a ball that holds every value that may be drawn, so that any check
can judge one call, and a `Law`, by which the `distribution` check judges many.

A law is a list of events with their chances. An event is a NumPy expression of `draws`, the results of many
calls along a new first axis. Like an adapter's templates, it is a constant that a reproducer prints.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

LEVELS = (0.5, 0.25, 0.75, 0.1, 0.9, 0.01, 0.99, 0.001, 0.999)
"""Where a distribution function is tested. The outer ones see a tail that is cut off."""
_RESOLUTION_ULPS = 2
"""A kernel may draw its uniform numbers in the result's dtype, and may then round them once more."""


class Event(NamedTuple):
    test: str
    """Gives bools whose first axis is that of `draws`. Floats are in float64."""
    given: Mapping[str, Any]
    """Its other variables, which are numbers and arrays."""
    least: Any = 0.0
    most: Any = 0.0
    """The bounds on the chance of each element. By default the event is impossible."""
    customary: Mapping[str, Any] | None = None
    """Wider bounds in place of some of `given`. An impossible event that keeps within them is `inexact`."""
    symptom: str = ""
    """For an impossible event that is more than a wrong value. It is hashed into ids."""


class Law(NamedTuple):
    impossible: Sequence[Event] = ()
    likely: Sequence[Event] = ()
    """The elements of each are independent, or negatively associated as those of a permutation are.

    Those of the first are independent, which is tested. Its chance should be near a half.
    """
    wrong_gradient: Event | None = None
    """It has also `upstream`, and `gradients`, which has the first input's for each of the draws."""


class Drawn(Ball):
    """A result that is drawn at random."""

    __slots__ = ("law",)

    def __init__(self, hull: Ball, law: Callable[[], Law]) -> None:
        """Few cases need the law, so it is made when it is asked for."""
        super().__init__(hull.value, hull.dtype, hull.error)
        self.derived((hull, lambda g: g))
        self.law = law


def resolution(dtype: str) -> float:
    """How far from the truth the chance of an event may be. Integers are held to float32's."""
    return _RESOLUTION_ULPS * FORMATS[dtype if dtype in FORMATS else "float32"].eps


def with_chance(test: str, given: Mapping[str, Any], chance: Any, slack: Any) -> Event:
    """`slack` is how far the chance may be off."""
    return Event(test, given, np.clip(chance - slack, 0, 1), np.clip(chance + slack, 0, 1))


def edges(ball: Ball) -> tuple[Array, Array]:
    """The least and the greatest right float. Both are infinite where nothing is decided."""
    radius = np.where(np.isfinite(ball.value), ball.radius, np.inf)
    centre = np.where(np.isfinite(radius), ball.value, 0).astype(np.float64)
    return centre - radius.astype(np.float64), centre + radius.astype(np.float64)


def between(first: Ball, second: Ball) -> Ball:
    """The ball that holds both, with no derivative."""
    (a, b), (c, d) = edges(first), edges(second)
    low, high = np.minimum(a, c), np.maximum(b, d)
    centre = np.where(np.isfinite(low), low + (high / 2 - low / 2), 0)
    radius = np.nextafter(np.maximum(high - centre, centre - low), np.inf)
    return Ball(centre, first.dtype, np.where(low == high, 0, radius))


def customary(values: Array, dtype: str) -> Array:
    """The tolerance that frameworks test with."""
    rtol, atol = bounds.CUSTOMARY[dtype]
    return atol + rtol * bounds.finite_magnitude(values)


def outside(hull: Ball, name: str = "draws") -> Event:
    low, high = edges(hull)
    test = f"~(({name} >= low) & ({name} <= high)) & np.isfinite(low)"
    wider = {"low": low - customary(low, hull.dtype), "high": high + customary(high, hull.dtype)}
    return Event(test, {"low": low, "high": high}, customary=wider)


def cut(below: Ball, above: Ball, chance: Any, slack: Any, where: Any = True) -> Iterator[Event]:
    """With `chance` a draw is at most `below`, and else at least `above`, each within its bound."""
    high, low = edges(below)[1], edges(above)[0]
    # An element that is left out has the limit NaN, and so never counts.
    judged = where & np.isfinite(high) & np.isfinite(low)
    least, most = np.clip(chance - slack, 0, 1) * judged, np.clip(chance + slack, 0, 1) * judged
    yield Event("draws <= limit", {"limit": np.where(judged, high, np.nan)}, least, 1.0 * judged)
    yield Event("draws < limit", {"limit": np.where(judged, low, np.nan)}, 0.0, most)


def quantiles(quantile: Callable[[float], Ball], where: Any = True) -> list[Event]:
    """The events of a continuous law. `quantile` gives the value that a draw is below with some chance."""
    limits = [(quantile(level), level) for level in LEVELS]
    return [event for q, level in limits for event in cut(q, q, level, resolution(q.dtype), where)]


def continuous(hull: Ball, quantile: Callable[[float], Ball], *impossible: Event) -> Drawn:
    return Drawn(hull, lambda: Law([outside(hull), *impossible], quantiles(quantile)))
