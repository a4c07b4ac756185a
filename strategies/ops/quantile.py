"""Quantiles."""

from typing import Literal, get_args

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Axis, Op, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import reductions as allowed

from .._choices import composed, one_in, pick, sampled_from
from .extrema import rows_along
from .formulas import same
from .operands import Arguments, axes_of
from .placing import joined, picked, places_of
from .reduction import reductions

Interpolation = Literal["linear", "lower", "higher", "nearest", "midpoint"]
_FRACTIONS = sampled_from((0.5, 0.5, 0.0, 1.0, 0.25, 0.75, 0.1, 0.3, 0.9, 0.99, 1 / 3, 0.625))


def _neighbours(position: Array, length: int, interpolation: str) -> tuple[Array, Array, Array]:
    """The ranks on either side of each position, and the weight of the higher."""
    position = np.clip(position, 0, length - 1)
    low, high, near = (rounded(position).astype(np.int64) for rounded in (np.floor, np.ceil, np.rint))
    if interpolation in ("linear", "midpoint"):
        return low, high, position - low if interpolation == "linear" else (high - low) / 2
    rank = {"lower": low, "higher": high, "nearest": near}[interpolation]
    return rank, rank, np.zeros_like(position)


def quantile(
    x: Ball,
    q: float | tuple[float, ...],
    dim: Axis | None = None,
    keepdim: bool = False,
    interpolation: Interpolation = "linear",
) -> Ball:
    """A tuple of fractions adds a leading axis."""
    fractions = np.array(q, x.value.dtype, ndmin=1)
    require(fractions.size and x.size, "there must be a fraction and a value")
    require(((fractions >= 0) & (fractions <= 1)).all(), "q must be between 0 and 1", "index")
    (rows, axis), reduced = rows_along(x, dim), axes_of(x, dim)
    length = rows.shape[axis]
    rows = rows.move(lambda a: np.moveaxis(a, axis, 0).reshape(length, -1))
    order = rows.value.argsort(0, kind="stable")
    ordered = rows.move(lambda a: np.take_along_axis(a, order, 0))
    # Rounding may move a position, and "nearest" may go either way from the middle.
    slack = allowed.of_position(fractions, length, x.dtype) + 2.0**-30 * (interpolation == "nearest")
    values, weights, rounding = [], [], np.zeros(())
    for position in (fractions * (length - 1) + shift for shift in (0, -slack, slack)):
        low, high, weight = _neighbours(position, length, interpolation)
        a, b, share = ordered.value[low], ordered.value[high], weight[:, None]
        values.append(np.where(share == 0, a, a * (1 - share) + b * share))
        weights.append(
            (np.arange(length) == low[:, None]) * (1 - share) + (np.arange(length) == high[:, None]) * share
        )
        if interpolation in ("linear", "midpoint"):
            size = np.abs(a) + np.abs(b)
            overflows = ~np.isfinite(size) | bounds.sum_is_unsafe(size[None], (0,), x.dtype)[0]
            rounding = np.maximum(rounding, np.where(overflows, np.inf, bounds.close(size, x.dtype)))
    missing = np.isnan(ordered.value[-1])
    moved = np.where(same(np.array(values), values[0]), 0, np.abs(np.array(values) - values[0])).max(0)
    error = np.where(missing, 0, np.nan_to_num(moved + rounding, nan=np.inf, posinf=np.inf))

    def pullback(g: Ball) -> Ball:
        gradient = Ball(weights[0].T, x.dtype) @ g
        total, reach = np.abs(g.value).sum(0), np.abs(np.array(weights) - weights[0]).max(0)
        # Any of several equal elements may stand at a rank.
        equal = np.pad(ordered.value[1:] == ordered.value[:-1], ((1, 1), (0, 0)))
        vague = reach.T @ np.abs(g.value) + (equal[1:] | equal[:-1]) * total + bounds.close(total, x.dtype)
        # NaN has no derivative.
        return gradient.widened(vague).undecided(missing)

    result = Ball(np.where(missing, np.nan, values[0]), x.dtype, error).derived((ordered, pullback))
    kept = [1 if i in reduced else size for i, size in enumerate(x.shape) if keepdim or i not in reduced]
    return result.reshape((*np.shape(q), *kept))


def nanquantile(
    x: Ball,
    q: float | tuple[float, ...],
    dim: Axis | None = None,
    keepdim: bool = False,
    interpolation: Interpolation = "linear",
) -> Ball:
    """The quantiles of the numbers in each row. Rows that have equally many are taken together."""
    whole = quantile(x, q, dim, keepdim, interpolation)
    if not np.isnan(x.value).any():
        return whole
    rows, axis = rows_along(x, dim)
    places = np.moveaxis(places_of(rows.shape), axis, 0).reshape(rows.shape[axis], -1)
    missing = np.isnan(x.value).reshape(-1)[places]
    places = np.take_along_axis(places, missing.argsort(0, kind="stable"), 0)
    counts = (~missing).sum(0)
    parts = [
        quantile(picked(x, places[: count or None, counts == count]), q, 0, False, interpolation)
        for count in np.unique(counts)
    ]
    back = counts.argsort(kind="stable").argsort()
    return joined(parts, lambda arrays: np.concatenate(arrays, -1)[..., back]).reshape(whole.shape)


@composed
def _quantiles(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(reductions(dtype, several=False).filter(lambda args: all(args["x"].shape)))
    q = tuple(draw(st.lists(_FRACTIONS, min_size=1, max_size=3))) if draw(one_in(3)) else draw(_FRACTIONS)
    return args | {"q": q, "interpolation": pick(draw, ("linear", *get_args(Interpolation)))}


OPS = (
    Op("quantile", "reduction", _quantiles, quantile, ("float32", "float64")),
    Op("nanquantile", "reduction", _quantiles, nanquantile, ("float32", "float64")),
)
