"""The storages of a trace, as balls. A tensor is read and written by its layout in one."""

import math
from collections.abc import Sequence

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape, dense_strides
from fuzzops.reference.aten import precision
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import View


def permuted(x: Ball, order: Sequence[int]) -> Ball:
    if list(order) == sorted(order):
        return x
    error = None if x.error is None else x.error.transpose(order)
    back = np.argsort(order).tolist()
    return Ball(x.value.transpose(order), x.dtype, error).derived((x, lambda g: permuted(g, back)))


def spread(x: Ball, shape: Shape) -> Ball:
    """Broadcast. Its gradient is a sum like any other, which may not be kept in half precision."""
    if x.shape == shape:
        return x
    padded = (1,) * (len(shape) - x.ndim) + x.shape
    axes = tuple(axis for axis, length in enumerate(shape) if padded[axis] != length)
    return Ball(np.broadcast_to(x.value, shape), x.dtype, x.error).derived(
        (x, lambda g: g.total(lambda a: a.sum(axes), g.count(axes)).reshape(x.shape))
    )


def taken(x: Ball, places: Array) -> Ball:
    """Its elements at these flat places. -1 gives a zero."""
    if places.min(initial=0) >= 0:
        return x.move(lambda a: np.asarray(a.reshape(-1)[places]))
    return x.move(lambda a: np.asarray(np.append(a, np.zeros(1, a.dtype))[places]))


def merged(new: Ball, where: Array, old: Ball) -> Ball:
    dtype = precision.coarsest([new.dtype, old.dtype]) or old.dtype
    return precision.relabelled(new, dtype).select(where, precision.relabelled(old, dtype))


def _order(view: View) -> list[int] | None:
    """Of its axes from outermost to innermost, if its elements fill the start of the storage."""
    order = sorted(range(len(view.shape)), key=lambda axis: -view.strides[axis])
    steps = dense_strides(tuple(view.shape[axis] for axis in order))
    is_dense = all(view.shape[a] < 2 or view.strides[a] == step for a, step in zip(order, steps, strict=True))
    return order if (is_dense and not view.offset) or not all(view.shape) else None


def _places(view: View) -> Array:
    steps = (np.arange(length) * stride for length, stride in zip(view.shape, view.strides, strict=True))
    return np.asarray(sum(np.ix_(*steps), view.offset))


class Storages:
    def __init__(self) -> None:
        self._held: dict[int, tuple[Ball, list[int]]] = {}
        """A ball with all of the elements, and the order of its axes in memory."""

    def _flat(self, storage: int) -> Ball:
        ball, order = self._held[storage]
        return permuted(ball, order).reshape((ball.size,))

    def read(self, view: View) -> Ball:
        (ball, own_order), order = self._held[view.storage], _order(view)
        if (view.shape, order) != (ball.shape, own_order):
            ball = self._viewed(view)
        return ball if view.is_tracked or not ball.tracked else Ball(ball.value, ball.dtype, ball.error)

    def _viewed(self, view: View) -> Ball:
        flat = self._flat(view.storage)
        lengths = (n if stride else min(n, 1) for n, stride in zip(view.shape, view.strides, strict=True))
        own = view._replace(shape=tuple(lengths))
        if (order := _order(own)) is None or math.prod(own.shape) != flat.size:
            return spread(taken(flat, _places(own)), view.shape)
        laid = flat.reshape([own.shape[axis] for axis in order])
        return spread(permuted(laid, np.argsort(order).tolist()), view.shape)

    def hold(self, storage: int, ball: Ball) -> None:
        """A whole storage, with its elements in C order."""
        self._held[storage] = ball, list(range(ball.ndim))

    def write(self, view: View, ball: Ball) -> None:
        whole = self._held[view.storage][0] if view.storage in self._held else None
        size = whole.size if whole else 0
        if whole and whole.tracked and not view.is_tracked:
            # Autograd does not see this write, so the gradient goes on to the old values.
            old = self.read(view._replace(is_tracked=True))
            ball = Ball(ball.value, ball.dtype, ball.error).derived(
                (old, lambda g: precision.relabelled(g, old.dtype))
            )
        if (order := _order(view)) is not None and ball.size >= size:
            self._held[view.storage] = ball, order
        elif ball.size:
            places = _places(view)
            sources = np.full(max(size, int(places.max()) + 1), -1)
            sources[places.reshape(-1)] = np.arange(ball.size)
            new = taken(ball, sources)
            self.hold(view.storage, merged(new, sources >= 0, self._flat(view.storage)) if size else new)
