"""Data movement between several tensors, on which the references of joins and scatters build."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Breach, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball, Pullback

from .._choices import composed, one_in
from .._values import scalars
from .operands import alike

Reducer = Callable[[Ball, Array, int], Ball]
"""From a vector of terms, the group of each and the number of groups, to a result for each group."""


@composed
def fill_values(draw: st.DrawFn, dtype: str) -> float:
    """Numbers to store in a tensor. Few are too large for it, since those calls can only show a crash."""
    return draw(scalars(dtype, allow_overflow=draw(one_in(3))))


def places_of(shape: Shape) -> Array:
    """Each element's place in the flattened tensor. Index it to learn which elements an index picks."""
    return np.arange(math.prod(shape)).reshape(shape)


def picked(x: Ball, places: Array) -> Ball:
    return x.move(lambda a: a.reshape(-1)[places])


def stretches(shape: Shape, wanted: Shape) -> bool:
    pairs = zip(shape[::-1], wanted[::-1], strict=False)
    return len(shape) <= len(wanted) and all(size in (1, other) for size, other in pairs)


def stretched(x: Ball, shape: Shape) -> Ball:
    """`x` broadcast to `shape`."""
    # With nothing to fill, a framework may return before it looks at the tensor.
    breach: Breach | None = "shape" if all(shape) else None
    require(stretches(x.shape, shape), "the tensor does not broadcast to the shape", breach)
    return x.move(lambda a: np.broadcast_to(a, shape))


def pooled(balls: Sequence[Ball]) -> Ball:
    """The elements of all `balls` in one vector."""
    value = np.concatenate([alike(balls[0], ball).value.reshape(-1) for ball in balls])
    error = None
    if any(ball.error is not None for ball in balls):
        error = np.concatenate([np.broadcast_to(ball.radius, ball.shape).reshape(-1) for ball in balls])

    def share(ball: Ball, end: int) -> tuple[Ball, Pullback]:
        return ball, lambda g: g.move(lambda a: a[end - ball.size : end].reshape(ball.shape))

    ends = itertools.accumulate(ball.size for ball in balls)
    return Ball(value, balls[0].dtype, error).derived(*map(share, balls, ends))


def joined(balls: Sequence[Ball], join: Callable[[list[Array]], Array]) -> Ball:
    """Data movement: each element of `join(arrays)` is one of the arrays'."""
    starts = itertools.accumulate((ball.size for ball in balls), initial=0)
    places = [places_of(ball.shape) + start for ball, start in zip(balls, starts, strict=False)]
    return picked(pooled(balls), join(places))


def written(x: Ball, places: Array, source: Ball | float) -> Ball:
    """`x` with `source`, which broadcasts to `places`, stored at those."""
    origins = np.arange(x.size)
    values = alike(x, source)
    origins[places] = x.size + stretched(Ball(places_of(values.shape), "int64"), places.shape).value
    # Which of several values stays is left open by every framework.
    distinct = np.count_nonzero(origins >= x.size) == places.size
    require(distinct or not isinstance(source, Ball), "an element is written twice")
    return picked(pooled((x, values)), origins.reshape(x.shape))


def group_sums(terms: Ball, groups: Array, count: int) -> Ball:
    """The sums of a vector's elements by their numbers in `groups`, which are below `count`."""

    def add(array: Array) -> Array:
        totals = np.zeros(count, array.dtype)
        np.add.at(totals, groups, array)
        return totals

    # Scatters add in the tensor's own dtype, with atomics on a GPU.
    sums = terms.total(add, np.bincount(groups, minlength=count), narrow=True)
    return sums.derived((terms, lambda g: picked(g, groups)))


def accumulated(
    x: Ball,
    places: Array,
    source: Ball,
    reduce: Reducer = group_sums,
    include_self: bool = True,
) -> Ball:
    """`x` with each element at `places` replaced by a reduction of all that `source` sends there."""
    terms = stretched(alike(x, source), places.shape).reshape((places.size,))
    targets, groups = np.unique(places.reshape(-1), return_inverse=True)
    claims = _claims(source, np.broadcast_to(places_of(source.shape), places.shape).reshape(-1))
    if include_self:
        terms = pooled((picked(x, targets), terms))
        groups = np.concatenate((np.arange(targets.size), groups))
        claims = np.concatenate((_claims(x, targets), claims))
    terms.claimed = claims
    return written(x, targets, reduce(terms, groups, targets.size))


def _claims(x: Ball, places: Array) -> Array:
    """The target's gradients at `places`, or NaN if it gave none."""
    return np.full(places.shape, np.nan) if x.claimed is None else x.claimed.reshape(-1)[places]
