"""Carries the errors of a node's operands to its results, and those of its gradient back.

A reference may take its operands for exact. Where it has kinks or jumps it is therefore evaluated at the
corners of what the operands may be, and the bound covers all of them. An integer or a bool that differs
between corners is undecided.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.grammar import Kind
from fuzzops.core.op import Undefined, broadcast
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball, backward
from fuzzops.reference.bounds import profiles

Operands = Mapping[str, Ball]
Reference = Callable[[Operands], tuple[Ball, ...]]

# Corners say little about what lies between them once an operand is this uncertain, as under a sine.
_LARGEST_RADIUS = 0.5
# An op that is not periodic varies on the scale of a large operand, so there this share of it is as safe.
_LARGEST_RELATIVE_RADIUS = 0.25


def _is_exact(ball: Ball) -> bool:
    return ball.error is None or not np.any(ball.radius)


def _leaf(ball: Ball, value: Array) -> Ball:
    leaf = Ball(value, ball.dtype)
    leaf.tracked = ball.tracked
    return leaf


def _moved(ball: Ball, up: Array | bool) -> Ball:
    """To an end of its bound, and at least past a kink or a tie that it lies on. A zero takes that sign."""
    if not ball.is_float:
        return _leaf(ball, ball.value)
    sign = np.where(up, 1.0, -1.0)
    radius = np.where(np.isfinite(ball.radius), ball.radius, 0)
    end = np.nextafter(ball.value + sign * radius, sign * np.inf)
    if profiles.signs_zeros():
        end = np.where((ball.value == 0) & (ball.radius == 0), ball.value, end)
    return _leaf(ball, np.where(np.isfinite(ball.value), end, ball.value))


def _hull(balls: list[Ball], stretch: float = 1) -> Ball:
    """Around the first, wide enough for all."""
    centre = balls[0]
    error = np.zeros(centre.shape)
    for ball in balls:
        same = (ball.value == centre.value) | ((ball.value != ball.value) & (centre.value != centre.value))
        distance = stretch * np.abs(ball.value - centre.value) if centre.is_float else np.inf
        reach = np.where(same, 0, distance) + (0 if ball.error is None else ball.error)
        error = np.maximum(error, np.where(np.isnan(reach), np.inf, reach))
    return Ball(centre.value, centre.dtype, error)


def _over_corners(
    refer: Reference, operands: Operands, corners: list[Operands], vague: Array, at_centre: bool
) -> tuple[Ball, ...]:
    """With `at_centre` the operands are exact, and only the gradient needs the corners."""
    leaves = [{name: _leaf(ball, ball.value) for name, ball in operands.items()}, *corners]
    results = [refer(tensor) for tensor in leaves]
    is_pointwise = bool(vague.ndim)
    if any([r.shape for r in result] != [r.shape for r in results[0]] for result in results):
        raise Undefined("the shape of a result depends on a rounding")

    def pullback(g: Ball, name: str) -> Ball:
        zeros = Ball(np.zeros(operands[name].shape), operands[name].dtype)
        shares = [
            backward(r[0], g).get(own_leaves[name], zeros)
            for r, own_leaves in zip(results, leaves, strict=True)
        ]
        # A slope may peak at a kink that lies between two corners.
        share = _hull(shares, 2)
        # A kernel may multiply by a mask where the reference selects.
        spoilt = vague | ~np.isfinite(g.value + g.radius)
        if not is_pointwise and any((result.value != share.value).any() for result in shares):
            # Where two elements may change places a third may too, which no corner need show.
            return share.undecided(True)
        return share.undecided(spoilt if is_pointwise and spoilt.shape == share.shape else spoilt.any())

    first, *others = (
        _hull(list(balls[: 1 if at_centre else None])).undecided(vague)
        for balls in zip(*results, strict=True)
    )
    sources = [(ball, partial(pullback, name=name)) for name, ball in operands.items()]
    return first.derived(*sources) if results[0][0].tracked else first, *others


def _pointwise(
    refer: Reference, operands: Operands, inputs: frozenset[str], periodic: bool
) -> tuple[Ball, ...]:
    shape = broadcast(*(ball.shape for ball in operands.values()))
    # The dtype of a result may depend on which operands are 0-d, so those are not spread.
    spread = {
        name: ball if ball.shape in (shape, ()) else ball.move(lambda a: np.broadcast_to(a, shape))
        for name, ball in operands.items()
    }
    vague = np.zeros(shape, bool)
    for ball in spread.values():
        relative = 0 if periodic else bounds.finite_magnitude(ball.value) * _LARGEST_RELATIVE_RADIUS
        reach = np.maximum(_LARGEST_RADIUS, relative) if ball.is_float else 0
        vague = vague | np.logical_not(ball.radius <= reach)
    # The sign of a zero that was computed is anyone's choice.
    loose = [
        n for n, b in spread.items() if b.is_float and not (_is_exact(b) and (n in inputs or b.value.all()))
    ]
    tracked = [name for name, ball in spread.items() if ball.tracked]
    varied = list(dict.fromkeys([*loose, *tracked]))
    corners: list[Operands] = [
        {n: _moved(b, ups[varied.index(n)]) if n in varied else _leaf(b, b.value) for n, b in spread.items()}
        for ups in itertools.product((False, True), repeat=len(varied))
        if ups
    ]
    for name in loose:
        # Poles and jumps lie at zero, where both corners may look alike.
        ball = spread[name]
        if (spans := (np.abs(ball.value) <= ball.radius) & (ball.value != 0)).any():
            corners.append({**corners[0], name: _leaf(ball, np.where(spans, 0.0, ball.value))})
    # The gradient of one that is not spread is a sum, in which the corners' errors may cancel.
    spread |= {name: b.gradient_undecided(True) for name, b in spread.items() if b.shape != shape}
    return _over_corners(refer, spread, corners, vague, not loose)


def _patterns(shape: tuple[int, ...]) -> Iterator[Array | bool]:
    """Which elements go up: for every two of them, one pattern raises the first and lowers the second."""
    yield from (False, True)
    places = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    for bit in range(max(places.size - 1, 0).bit_length()):
        up = (places >> bit & 1).astype(bool)
        yield from (up, ~up)


def _choosing(refer: Reference, operands: Operands) -> tuple[Ball, ...]:
    ((name, ball),) = operands.items()
    if not ball.is_float:
        raise Undefined("any of several equal integers may be chosen")
    vague = np.asarray(not np.isfinite(ball.value + ball.radius).all())
    only_values = not ball.tracked and all(result.is_float for result in refer(operands))
    patterns = itertools.islice(_patterns(ball.shape), 2 if only_values else None)
    return _over_corners(refer, operands, [{name: _moved(ball, up)} for up in patterns], vague, False)


def _as_operand(ball: Ball, regrouped: bool) -> Ball:
    """What may have overflowed is of no further use, and the shares of a gradient add up in any order."""
    if not ball.is_float:
        return ball
    error = ball.radius + bounds.jitter(ball.value, ball.dtype) if regrouped else ball.radius

    def pullback(g: Ball) -> Ball:
        return g.widened(np.where(np.isfinite(g.value), bounds.close(g.value, g.dtype), np.inf))

    return Ball(ball.value, ball.dtype, error if np.any(error) else None).derived((ball, pullback))


def carried(
    refer: Reference,
    given: Operands,
    kind: Kind | None,
    *,
    inputs: frozenset[str],
    selectors: frozenset[str],
    regrouped: bool,
    has_answers: bool,
    periodic: bool,
) -> tuple[Ball, ...]:
    """The results of a node. `inputs` are the operands that are the graph's. Raises `Undefined`."""
    operands = {name: _as_operand(ball, regrouped) for name, ball in given.items()}
    inexact = {name for name, ball in operands.items() if not _is_exact(ball)}
    if inexact and any(ball.is_complex for ball in operands.values()) and kind != "moves":
        raise Undefined("errors are not carried through complex numbers")
    if kind == "pointwise" and not any(ball.is_complex for ball in operands.values()):
        results = _pointwise(refer, operands, inputs, periodic)
        # The other right answers of a pointwise op are all at the infinities.
        ends = (np.isinf(b.value) for b in operands.values() if b.is_float)
        return tuple(results[0].undecided(sum(ends, np.False_)) for _ in results) if has_answers else results
    if kind == "chooses":
        return _choosing(refer, operands)
    if kind == "moves" and not inexact & selectors:
        return refer(operands)
    if kind == "smooth" and all(operands[name].is_float for name in inexact):
        return refer(operands)
    if inexact or has_answers:
        raise Undefined("the reference needs exact operands, and one right answer")
    return refer({name: ball.gradient_undecided(True) for name, ball in operands.items()})
