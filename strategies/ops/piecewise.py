"""Functions that are made of pieces. At a kink any slope between the two sides' is right."""

from typing import NamedTuple

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import jitter
from fuzzops.reference.bounds.pointwise import of_attribute

from .formulas import detached
from .operands import alike


class Piece(NamedTuple):
    value: Ball | float
    slope: Ball | float


def attribute(x: Ball, number: float) -> Ball:
    """A parameter of an activation, which may be rounded on its way to the kernel."""
    constant = alike(x, number)
    return Ball(constant.value, x.dtype, of_attribute(constant.value, x.dtype)) if x.is_float else constant


def spanning(first: Ball, second: Ball) -> Ball:
    """Either of two floats, and anything between them. Later roundings are relative to the ends."""
    half = np.abs(first.value / 2 - second.value / 2)
    error = half + jitter(half, first.dtype) + np.maximum(first.radius, second.radius)
    return Ball(first.value / 2 + second.value / 2, first.dtype, np.where(np.isnan(error), np.inf, error))


def _switched(below: Ball, above: Ball, past: Array, either: Array) -> Ball:
    chosen = above.select(past, below)
    return spanning(below, above).select(either, chosen) if either.any() else chosen


def piecewise(x: Ball, first: Piece, *rest: tuple[Ball | float, Piece], by: Ball | None = None) -> Ball:
    """`first`, and past each edge of `rest` its piece. NaN propagates.

    The edges ascend, and are compared with `by` or else with `x`. One that is itself rounded may fall on
    either side of the elements near it.
    """
    position = x if by is None else by

    def ball(part: Ball | float) -> Ball:
        return detached(part) if isinstance(part, Ball) else x.constant(part)

    value, steps = ball(first.value), []
    for edge, piece in ((ball(edge), piece) for edge, piece in rest):
        past, near = position.value > edge.value, np.zeros((), bool)
        if x.is_float and not (position.error is None and edge.error is None):
            slack = (0 if position.error is None else position.error) + edge.radius
            near = (slack > 0) & (np.abs(position.value - edge.value) <= slack)
        value = _switched(value, ball(piece.value), past, near)
        steps.append((edge, piece.slope, past, near))
    nan = np.isnan(x.value)

    def pullback(g: Ball) -> Ball:
        slope = ball(first.slope)
        for edge, next_slope, past, near in steps:
            slope = _switched(slope, ball(next_slope), past, near | (position.value == edge.value))
        # NaN lies on no piece.
        return (g * slope).undecided(nan)

    return (detached(x).select(nan, value) if nan.any() else value).derived((x, pullback))


def clamped(x: Ball, low: Ball | float, high: Ball | float) -> Ball:
    return piecewise(x, Piece(low, 0), (low, Piece(x, 1)), (high, Piece(high, 0)))
