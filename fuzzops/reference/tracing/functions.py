"""NumPy's reductions and products in ball arithmetic. Each takes the arguments of its namesake."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import profiles
from fuzzops.reference.tracing import elementwise

Axes = int | Sequence[int] | None


def _reduction(over: Callable[..., Ball]) -> Callable[..., Ball]:
    """`over` takes a tuple of axes, and keeps them."""

    def reduced(x: Ball, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Ball:
        named = range(x.ndim) if axis is None else np.atleast_1d(axis).tolist()
        axes = tuple(axis % x.ndim for axis in named) if x.ndim else ()
        result = over(x, axes, **options)
        return result if keepdims else result.reshape([n for i, n in enumerate(x.shape) if i not in axes])

    return reduced


def _largest(x: Ball, axes: Shape, initial: float = -np.inf) -> Ball:
    value = x.value.max(axes, keepdims=True, initial=initial)
    radius = np.broadcast_to(x.radius, x.shape)
    floor = (x.value - radius).max(axes, keepdims=True, initial=initial)
    rivals = ~(x.value + radius < floor)
    error = np.where(rivals, radius, 0).max(axes, keepdims=True, initial=0)
    tied = rivals & ((rivals.sum(axes, keepdims=True) > 1) | (floor == initial))

    def pullback(g: Ball) -> Ball:
        return elementwise.spread(g, x)[0].select(x.value == value, 0).undecided(tied)

    return Ball(value, x.dtype, error).derived((x, pullback))


def _smallest(x: Ball, axes: Shape, initial: float = np.inf) -> Ball:
    return -_largest(-x, axes, -initial)


def _variance(x: Ball, axes: Shape, ddof: float = 0) -> Ball:
    centred = x - x.mean(axes)
    count = x.count(axes)
    mean = (centred * centred).mean(axes)
    return mean * float(np.divide(count, max(count - ddof, 0))) if ddof else mean


def _norm(x: Ball, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Ball:
    if ord is not None and not (ord == 2 and (isinstance(axis, int) or x.ndim == 1)):
        raise NotImplementedError
    return _sum(x * x, axis, keepdims=keepdims).sqrt()


def _cumsum(x: Ball, axis: int | None = None) -> Ball:
    x, along = (x.reshape((x.size,)), 0) if axis is None else (x, axis)

    def backwards(terms: Array) -> Array:
        return np.flip(np.flip(terms, along).cumsum(along), along)

    count = x.shape[along]
    return x.total(lambda a: a.cumsum(along), count).derived((x, lambda g: g.total(backwards, count)))


def matmul(a: Ball, b: Ball) -> Ball:
    left, right = a.reshape((1, a.size)) if a.ndim == 1 else a, b.reshape((b.size, 1)) if b.ndim == 1 else b
    product = left @ right
    return product.reshape(product.shape[:-2] + a.shape[-2:-1] + (b.shape[-1:] if b.ndim > 1 else ()))


def _dot(a: Ball, b: Ball) -> Ball:
    if b.ndim > 2:
        raise NotImplementedError
    return matmul(a, b) if a.ndim and b.ndim else a * b


def _as_factor(x: Ball) -> Ball:
    return x.widened(profiles.of_factor(bounds.finite_magnitude(x.value), x.dtype))


def einsum(subscripts: str, *operands: Ball) -> Ball:
    """As products of operands that are laid along common axes, and then a sum."""
    terms, _, output = subscripts.replace(" ", "").partition("->")
    labels = list(dict.fromkeys(output + terms.replace(",", "")))
    if "->" not in subscripts or "." in subscripts:
        raise NotImplementedError
    laid = []
    for term, ball in zip(terms.split(","), operands, strict=True):
        own = "".join(label for label in labels if label in term)
        moved = _as_factor(ball).move(partial(np.einsum, f"{term}->{own}"))
        laid.append(moved.reshape([moved.shape[own.index(label)] if label in own else 1 for label in labels]))
    product = reduce(operator.mul, laid)
    total = _sum(product, range(len(output), len(labels)))
    return Ball(total.value, total.dtype, total.error).derived((total, _as_factor))


_sum = _reduction(Ball.sum)

FUNCTIONS: dict[Callable[..., Any], Callable[..., Ball]] = {
    np.sum: _sum,
    np.mean: _reduction(Ball.mean),
    **dict.fromkeys((np.max, np.amax), _reduction(_largest)),
    **dict.fromkeys((np.min, np.amin), _reduction(_smallest)),
    np.var: _reduction(_variance),
    np.std: _reduction(lambda x, axes, ddof=0: _variance(x, axes, ddof).sqrt()),
    np.linalg.norm: _norm,
    np.cumsum: _cumsum,
}
"""Of one array, which comes first."""
PRODUCTS: dict[Callable[..., Any], Callable[[Ball, Ball], Ball]] = {
    np.matmul: matmul,
    np.dot: _dot,
    np.outer: lambda a, b: a.reshape((a.size, 1)) * b.reshape((1, b.size)),
}
