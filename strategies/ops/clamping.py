"""Pointwise ops whose result is one of their operands."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, NUMBERS, Array
from fuzzops.core.op import Op, require
from fuzzops.reference.ball import Ball, Pullback

from .._choices import composed, one_in, weighted
from .._shapes import shapes
from .._tensors import operand
from .._values import scalars
from .operands import Arguments
from .pairs import Pairs, broadcast_operand, partner
from .promotion import Operand, promoted

_CANDIDATES = Pairs(close=True)


def _among(value: Array, operands: list[Ball]) -> tuple[Ball, list[Array]]:
    """The result `value`, and where each operand may be the one that a kernel takes for it."""
    dtype = operands[0].dtype
    taken = [operand.value == value for operand in operands]
    if all(operand.error is None for operand in operands):
        return Ball(value, dtype), taken

    def error(wheres: list[Array]) -> Array:
        radii = (np.where(where, operand.radius, 0) for where, operand in zip(wheres, operands, strict=True))
        return np.asarray(reduce(np.maximum, radii))

    reach = error(taken)
    # Rounding keeps the order of two operands, but may make them equal.
    near = [np.abs(operand.value - value) <= reach + operand.radius for operand in operands]
    near = [a | b for a, b in zip(taken, near, strict=True)]
    return Ball(value, dtype, error(near)), near


def _extremum(name: str, function: Callable[[Array, Array], Array]) -> Op:
    def reference(x: Ball, other: Ball, *, common: str | None = None) -> Ball:
        a, b = _CANDIDATES.balls(x, other, common)
        result, (first, second) = _among(function(a.value, b.value), [a, b])
        tied = first & second

        def share_of_x(g: Ball) -> Ball:
            """At a tie any split of the gradient is right, so the target's own is taken where it shows."""
            share, slack = np.full(g.shape, 0.5), 0.5
            if x.claimed is not None and x.claimed.shape == g.shape:
                share, slack = x.claimed / g.value, FORMATS[x.dtype].eps
            elif other.claimed is not None and other.claimed.shape == g.shape:
                share, slack = 1 - other.claimed / g.value, FORMATS[other.dtype].eps
            elif x.claimed is None and other.claimed is None:
                slack = 0.0
            share = np.where(tied, np.clip(np.nan_to_num(share), 0, 1), first)
            # NaN has no derivative.
            return Ball(share, a.dtype, np.where(tied, slack, 0)).undecided(np.isnan(result.value))

        return result.derived(
            (a, lambda g: a.gathered(g * share_of_x(g))),
            (b, lambda g: b.gathered(g * (-share_of_x(g) + 1))),
        )

    return Op(name, "binary", _CANDIDATES.strategy, reference, broadcasts=True)


def clamp(
    x: Ball, min: Operand | None = None, max: Operand | None = None, *, common: str | None = None
) -> Ball:
    """Where the limits cross, the upper one wins."""
    limits = [
        (limit, operand) for limit, operand in ((np.maximum, min), (np.minimum, max)) if operand is not None
    ]
    require(limits, "one limit must be given")
    require(len({isinstance(limit, Ball) for _, limit in limits}) == 1, "the limits must be given alike")
    require(
        all(limit.dtype in NUMBERS for _, limit in limits if isinstance(limit, Ball)), "a limit is no number"
    )
    operands = promoted(x, *(limit for _, limit in limits), common=common)
    value = operands[0].value
    for (limit, _), limiting in zip(limits, operands[1:], strict=True):
        value = limit(value, limiting.value)
    result, taken = _among(value, operands)

    def pullback(source: Ball, where: Array) -> Pullback:
        def share(g: Ball) -> Ball:
            slack = np.where(where & (np.sum(taken, axis=0) > 1), 0.5, 0)
            # NaN has no derivative.
            return source.gathered((g * Ball(where - slack, g.dtype, slack)).undecided(np.isnan(value)))

        return share

    return result.derived(
        *((operand, pullback(operand, where)) for operand, where in zip(operands, taken, strict=True))
    )


@composed
def _clamps(draw: st.DrawFn, dtype: str) -> Arguments:
    x = operand(draw, dtype, draw(shapes()))
    names = draw(weighted({("min", "max"): 2, ("min",): 1, ("max",): 1}))
    mixed = draw(one_in(6))
    if draw(one_in(3)):
        of = partner(draw, dtype, NUMBERS) if mixed else dtype
        if draw(one_in(3)):
            return {"x": x} | {name: operand(draw, of, ()) for name in names}
        limits = {name: broadcast_operand(draw, of, x.shape) for name in names}
        return {"x": broadcast_operand(draw, dtype, x.shape) if draw(one_in(4)) else x} | limits
    numbers = [draw(scalars("float32" if mixed and dtype not in FORMATS else dtype)) for _ in names]
    numbers = [float(number) if mixed else number for number in numbers]
    return {"x": x} | dict(zip(names, numbers if draw(one_in(6)) else sorted(numbers), strict=True))


OPS = (
    _extremum("maximum", np.maximum),
    _extremum("minimum", np.minimum),
    _extremum("fmax", np.fmax),
    _extremum("fmin", np.fmin),
    Op("clamp", "binary", _clamps, clamp, NUMBERS, broadcasts=True),
)
