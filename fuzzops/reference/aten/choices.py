"""The rules that pick elements by their rank. Of elements that rounding could reorder, any may be picked."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape
from fuzzops.reference.aten.call import Call, Rule
from fuzzops.reference.aten.pointwise import distance
from fuzzops.reference.aten.storages import permuted
from fuzzops.reference.ball import Ball


def _leading(values: Array, count: int) -> Array:
    """The largest of each row, in falling order."""
    return np.asarray(values.max(-1, keepdims=True) if count == 1 else -np.sort(-values)[..., :count])


def _rows(x: Ball, axes: Shape) -> Ball:
    """With `axes` as one, which is the last."""
    others = [axis for axis in range(x.ndim) if axis not in axes]
    return permuted(x, [*others, *sorted(axes)]).reshape([*(x.shape[axis] for axis in others), x.count(axes)])


class _Ranking:
    """For each of the first `count` ranks of each row, the least and the most that its element can be."""

    def __init__(self, rows: Ball, count: int) -> None:
        self._rows, radius = rows, np.broadcast_to(rows.radius, rows.shape)
        self.is_exact = ~radius.any(-1, keepdims=True)
        # NaN has no rank, and an element without a bound may have any.
        self.is_unknown = (np.isnan(rows.value) | ~np.isfinite(radius)).any(-1, keepdims=True)
        self._ends = rows.value - radius, rows.value + radius
        low, high = (_leading(end, min(count + 1, rows.shape[-1])) for end in self._ends)
        overlaps = low[..., :-1] <= high[..., 1:]
        never = np.zeros((*overlaps.shape[:-1], 1), bool)
        either = np.concatenate([overlaps, never], -1) | np.concatenate([never, overlaps], -1)
        self.is_open, self._low, self._high = (part[..., :count] for part in (either, low, high))

    def allows(self, indices: Array, in_order: bool) -> Array:
        """For each row, whether these are a right choice."""
        inside = np.clip(indices, 0, self._rows.shape[-1] - 1)
        is_valid = (inside == indices).all(-1, keepdims=True) & np.diff(np.sort(inside)).all(
            -1, keepdims=True
        )
        if not in_order:
            order = np.argsort(-np.take_along_axis(self._rows.value, inside, -1))
            inside = np.take_along_axis(inside, order, -1)
        low, high = (np.take_along_axis(end, inside, -1) for end in self._ends)
        return np.asarray(is_valid & ((high >= self._low) & (low <= self._high)).all(-1, keepdims=True))

    def picked(self, indices: Array) -> Ball:
        return self._rows.move(lambda a: np.take_along_axis(a, indices, -1)).undecided(self.is_unknown)

    def any_picked(self, indices: Array) -> Ball:
        """The values of every right choice. An element that may be picked may get any of the gradients."""
        rivals = (self._ends[1] >= self._low[..., -1:]) & self.is_open.any(-1, keepdims=True)

        def pullback(g: Ball) -> Ball:
            most = (np.abs(g.value) + g.radius).max(-1, keepdims=True)
            return Ball(np.zeros(rivals.shape), g.dtype, np.where(rivals, 2 * most, 0)).undecided(
                self.is_unknown
            )

        own = self.picked(indices)
        error = np.where(
            self.is_unknown, np.inf, np.maximum(own.radius, distance(own.value, self._low, self._high))
        )
        doubts = [(self._rows, pullback)] if (rivals | self.is_unknown).any() else []
        return Ball(own.value, own.dtype, error if error.any() else None).derived((own, lambda g: g), *doubts)


def largest(x: Ball, axes: Shape) -> Ball:
    rows = _rows(x, axes)
    return _Ranking(rows, 1).any_picked(rows.value.argmax(-1, keepdims=True))


class Choice(NamedTuple):
    values: Ball
    indices: Ball
    """For later steps, which torch has run with its own choice."""
    returned: Ball
    """The indices as a result of the reference: the kernel's own, if they are right."""


def chosen(call: Call) -> Choice:
    args, x, axes = call.args, call["self"], call.axes()
    is_falling = args.get("largest", args.get("descending", "max" in call.step.name))
    count = args.get("k", x.count(axes) if call.step.name == "sort" else 1)
    rows = _rows(x if is_falling else -x, axes)
    ranking, axis = _Ranking(rows, count), axes[0] if len(axes) == 1 and count != 1 else -1

    def as_rows(indices: Array) -> Array:
        moved = np.moveaxis(indices, axis, -1) if count != 1 else indices
        return moved.reshape(*rows.shape[:-1], count).astype(np.int64)

    def laid(ball: Ball) -> Ball:
        return (
            permuted(ball, np.argsort([a for a in range(ball.ndim) if a != axis] + [axis]).tolist())
            if axis >= 0
            else ball
        )

    torchs, in_order = as_rows(call.step.recorded[-1].values), args.get("sorted", True)
    # Of elements that are exactly equal, these promise the first.
    is_settled = ranking.is_exact & (call.step.name not in ("topk", "sort") or bool(args.get("stable")))
    is_unknown = ranking.is_unknown | ~ranking.allows(torchs, in_order)
    is_open = ranking.is_open if in_order else ranking.is_open.any(-1, keepdims=True)
    indices = Ball(torchs, "int64").undecided(is_open & ~is_settled | is_unknown)
    if call.answer is None:
        values, returned = (ranking.any_picked(torchs)).undecided(is_unknown), indices
    else:
        kernels = as_rows(call.answer)
        taken = np.where(ranking.allows(kernels, in_order) & ~is_settled, kernels, torchs)
        values, returned = (
            ranking.picked(taken).undecided(is_unknown),
            Ball(taken, "int64").undecided(is_unknown),
        )
    return Choice(laid(values if is_falling else -values), laid(indices), laid(returned))


def has_indices(call: Call) -> bool:
    return call.step.name in WITH_INDICES and (len(call.step.results) > 1 or "arg" in call.step.name)


def _extreme(sign: int, call: Call) -> Ball:
    return largest(call["self"], call.axes()) if sign > 0 else -largest(-call["self"], call.axes())


WITH_INDICES = ("topk", "sort", "max", "min", "argmax", "argmin")
RULES: dict[str, Rule] = {
    **dict.fromkeys(("amax", "max"), partial(_extreme, 1)),
    **dict.fromkeys(("amin", "min"), partial(_extreme, -1)),
}
