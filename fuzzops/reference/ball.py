"""Arrays that carry an error bound and a derivative. References are written in these.

A ball is the true result of a computation, held in float64 or wider, and per element how far a
correct implementation in the ball's dtype may be from it. Every operation passes its operands'
errors on and adds its own, so an op's bound follows from its input and from the formula of its
reference. Gradients come from reverse-mode differentiation in the same arithmetic, and so have
bounds too. The allowances themselves are in `fuzzops.reference.bounds`.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.bounds import stacking

Pullback = Callable[["Ball"], "Ball"]
"""From the gradient of a result to the gradient of one of its operands."""

# Every float format holds the whole numbers up to this.
_ALWAYS_EXACT = 256


def _spread(array: Array, shape: Shape) -> Array:
    """As `np.broadcast_to`, which for a single number takes several times as long."""
    if array.ndim:
        return np.broadcast_to(array, shape)
    return np.ndarray(shape, array.dtype, array.tobytes(), 0, (0,) * len(shape))


@lru_cache(maxsize=256, typed=True)
def _rounding_of(number: Any, dtype: str) -> Any:
    error = bounds.representation(np.array(number), dtype)
    return None if error is None else error[()]


class Ball:
    __slots__ = ("_radius", "claimed", "dtype", "error", "is_float", "shape", "sources", "tracked", "value")

    def __init__(self, value: Any, dtype: str, error: Any = None) -> None:
        self.value: Array = value if type(value) is np.ndarray else np.asarray(value)
        self.shape: Shape = self.value.shape
        self.dtype, self.is_float = dtype, dtype in FORMATS
        if error is not None:
            error = error if type(error) is np.ndarray else np.asarray(error)
            if error.shape != self.shape:
                error = _spread(error, self.shape)
        self.error: Array | None = error
        """None where every element is exact; infinite at elements that no bound can decide."""
        self._radius: Any = None
        self.tracked = False
        self.sources: Sequence[tuple[Ball, Pullback]] = ()
        self.claimed: Array | None = None
        """For an input: the gradient that the target returned, from which a kink picks its subgradient."""

    @property
    def ndim(self) -> int:
        return self.value.ndim

    @property
    def size(self) -> int:
        return self.value.size

    @property
    def is_complex(self) -> bool:
        return self.dtype in dtypes.COMPLEX

    @property
    def is_decided_anywhere(self) -> bool:
        return self.error is None or not self.size or bool(np.isfinite(self.error).any())

    def conj(self) -> Ball:
        """Gradients are conjugate Wirtinger derivatives, as in torch and Paddle."""
        if self.dtype not in dtypes.COMPLEX:
            return self
        return Ball(self.value.conj(), self.dtype, self.error).derived((self, lambda g: g.conj()))

    @property
    def radius(self) -> Any:
        """The error as an operand: a result that may have overflowed is of no further use."""
        if self.error is None:
            return 0.0
        if self._radius is None:
            rounds = self.is_float
            self._radius = (
                bounds.unless_overflowed(self.value, self.error, self.dtype) if rounds else self.error
            )
        return self._radius

    def derived(self, *sources: tuple[Ball, Pullback]) -> Ball:
        """Record how the gradient flows from this new ball back to its operands."""
        kept = []
        for source in sources:
            if source[0].tracked:
                kept.append(source)
        self.sources, self.tracked = kept, bool(kept)
        return self

    def constant(self, number: Any) -> Ball:
        """Python numbers as an operand of this ball. A kernel may or may not round them to its dtype."""
        if not self.is_float:
            return Ball(np.array(number, dtypes.NUMPY_DTYPES[self.dtype]), self.dtype)
        value = np.array(number, self.value.dtype)
        if type(number) is int and -_ALWAYS_EXACT <= number <= _ALWAYS_EXACT:
            return Ball(value, self.dtype)
        if value.ndim:
            return Ball(value, self.dtype, bounds.representation(value, self.dtype))
        lone: Any = value[()]
        return Ball(value, self.dtype, _rounding_of(lone, self.dtype))

    def widened(self, extra: Any) -> Ball:
        """The same values with `extra` more error."""
        return Ball(self.value, self.dtype, self.radius + extra).derived((self, lambda g: g))

    def undecided(self, where: Any) -> Ball:
        """The same values, with any answer accepted at `where`."""
        if where is False or not bounds.any_set(np.asarray(where, bool)):
            return self
        return self.widened(np.where(where, np.inf, 0.0))

    def gradient_undecided(self, where: Any) -> Ball:
        """The same ball, with any gradient accepted at `where`."""
        if not self.tracked:
            return self
        return Ball(self.value, self.dtype, self.error).derived((self, lambda g: g.undecided(where)))

    def jittered(self) -> Ball:
        """An input of a composite op: it may move by one rounding, as the op's formula is not fixed.

        For the same reason its gradient may take a few roundings more than the reference's does.
        """
        error = self.radius + bounds.jitter(self.value, self.dtype)
        return Ball(self.value, self.dtype, error).derived(
            (self, lambda g: g.widened(bounds.close(g.value, g.dtype)))
        )

    def rounded_to(self, dtype: str) -> Ball:
        """A float ball stored in another float dtype."""
        if dtype == self.dtype:
            return self
        if self.error is None:
            error = bounds.representation(self.value, dtype)
        else:
            # What is rounded may lie at the ball's edge, far from a small centre.
            error = bounds.rounded(self.value, self.radius * (1 + dtypes.FORMATS[dtype].eps), dtype)
            if stacking.is_active() and self.size > 1:
                # By itself, such a case might have had no error at all.
                exact = stacking.to_elements(stacking.all_by_case(self.error == 0), self.shape)
                own = bounds.representation(self.value, dtype)
                error = np.where(exact, np.minimum(error, 0 if own is None else own), error)
        return Ball(self.value, dtype, error).derived((self, lambda g: g.rounded_to(self.dtype)))

    def _operand(self, other: Ball | float) -> Ball:
        return other if isinstance(other, Ball) else self.constant(other)

    def _result(
        self,
        value: Any,
        other: Ball,
        passed_on: Callable[[Any, Any], Any],
        ulps: int = 1,
        signs_matter: bool = True,
    ) -> Ball:
        if not self.is_float:
            exact = self.error is None and other.error is None
            return Ball(value, self.dtype, None if exact else self.radius + other.radius)
        mine, theirs = self.radius, other.radius
        operands = [(self.value, mine), (other.value, theirs)] if signs_matter else []
        ulps *= bounds.COMPLEX_FACTOR if self.dtype in dtypes.COMPLEX else 1
        error = bounds.rounded(value, passed_on(mine, theirs), self.dtype, ulps, operands)
        return Ball(value, self.dtype, error)

    def __neg__(self) -> Ball:
        return Ball(-self.value, self.dtype, self.error).derived((self, lambda g: -g))

    def __add__(self, operand: Ball | float) -> Ball:
        other = self._operand(operand)
        result = self._result(self.value + other.value, other, operator.add, signs_matter=False)
        return result.derived((self, self.gathered), (other, other.gathered))

    def __sub__(self, operand: Ball | float) -> Ball:
        return self + -self._operand(operand)

    def __mul__(self, operand: Ball | float) -> Ball:
        other = self._operand(operand)
        a, b = self.value, other.value
        result = self._result(a * b, other, lambda da, db: bounds.of_product(a, da, b, db))
        return result.derived(
            (self, lambda g: self.gathered(g * other.conj())),
            (other, lambda g: other.gathered(g * self.conj())),
        )

    def __truediv__(self, operand: Ball | float) -> Ball:
        other = self._operand(operand)
        b = other.value
        quotient = self.value / b
        result = self._result(
            quotient, other, lambda da, db: bounds.of_quotient(quotient, da, b, db), bounds.DIVISION_ULPS
        )
        stored = Ball(quotient, self.dtype, result.error)

        def of_divisor(g: Ball) -> Ball:
            # Either order is in use, and each leaves the range for other inputs.
            first, second = g * (stored / other).conj(), g * self.conj() / other.conj() / other.conj()
            return other.gathered(-Ball(first.value, first.dtype, np.maximum(first.radius, second.radius)))

        return result.derived((self, lambda g: self.gathered(g / other.conj())), (other, of_divisor))

    def apply(self, function: Callable[[Array], Array], pullback: Callable[[Ball, Ball], Ball]) -> Ball:
        """A monotonic elementary function. `pullback(g, result)` is the gradient of its argument."""
        value, radius = function(self.value), self.radius
        passed_on = 0.0 if self.error is None else bounds.of_monotonic(function, self.value, radius, value)
        error = bounds.rounded(value, passed_on, self.dtype, bounds.FUNCTION_ULPS, [(self.value, radius)])
        stored = Ball(value, self.dtype, error)
        return Ball(value, self.dtype, error).derived((self, lambda g: pullback(g, stored)))

    def exp(self) -> Ball:
        return self.apply(np.exp, lambda g, y: g * y)

    def log(self) -> Ball:
        return self.apply(np.log, lambda g, _: g / self)

    def sqrt(self) -> Ball:
        return self.apply(np.sqrt, lambda g, y: g / (y * 2))

    def move(self, rearrange: Callable[[Array], Array]) -> Ball:
        """Data movement: each element of `rearrange(array)` is one of the array's, or zero."""
        error = None if self.error is None else rearrange(self.error)

        def pullback(g: Ball) -> Ball:
            origins = np.asarray(rearrange(np.arange(1, self.size + 1).reshape(self.shape))).reshape(-1)

            def scatter(terms: Array) -> Array:
                if terms.dtype == np.float64 and terms.size:
                    return np.bincount(origins, terms.reshape(-1), self.size + 1)[1:].reshape(self.shape)
                totals = np.zeros(self.size + 1, terms.dtype)
                np.add.at(totals, origins, terms.reshape(-1))
                return totals[1:].reshape(self.shape)

            # Scatters add in the tensor's own dtype everywhere, with atomics on a GPU.
            return g.total(scatter, scatter(np.ones(g.shape)), narrow=True)

        return Ball(rearrange(self.value), self.dtype, error).derived((self, pullback))

    def reshape(self, shape: Sequence[int]) -> Ball:
        error = None if self.error is None else self.error.reshape(shape)
        result = Ball(self.value.reshape(shape), self.dtype, error)
        return result.derived((self, lambda g: g.reshape(self.shape)))

    def swapaxes(self, first: int, second: int) -> Ball:
        error = None if self.error is None else self.error.swapaxes(first, second)
        result = Ball(self.value.swapaxes(first, second), self.dtype, error)
        return result.derived((self, lambda g: g.swapaxes(first, second)))

    def select(self, condition: Array, otherwise: Ball | float) -> Ball:
        """This ball where `condition` holds and `otherwise` elsewhere, all three broadcast."""
        other = self._operand(otherwise)
        exact = self.error is None and other.error is None
        error = None if exact else np.where(condition, self.radius, other.radius)
        return Ball(np.where(condition, self.value, other.value), self.dtype, error).derived(
            (self, lambda g: self.gathered(g.select(condition, 0))),
            (other, lambda g: other.gathered(g.select(~condition, 0))),
        )

    def total(self, add: Callable[[Array], Array], terms: Any, narrow: bool = False) -> Ball:
        """Sums of elements, with no derivative. `add` forms them, and each has `terms` terms.

        With `narrow` a half type may be summed in itself, and not only in float32.
        """
        value = add(self.value)
        passed_on = None if self.error is None else add(self.radius)
        if not self.is_float:
            return Ball(dtypes.convert(value, self.dtype), self.dtype, passed_on)
        if terms <= 1 if type(terms) is int else bounds.all_set(np.less_equal(terms, 1)):
            return Ball(value, self.dtype, passed_on)
        magnitude = add(bounds.finite_magnitude(self.value))
        whole = bounds.whole_by_case(self.value, self.error)
        accumulator = self.dtype if narrow else dtypes.accumulator(self.dtype)
        error = bounds.summed(value, magnitude, passed_on, terms, self.dtype, accumulator, whole)
        if stacking.is_active() and np.ndim(terms):
            single = stacking.all_by_case(np.broadcast_to(terms, error.shape) <= 1)
            error = np.where(
                stacking.to_elements(single, error.shape), 0 if passed_on is None else passed_on, error
            )
        return Ball(value, self.dtype, error)

    def count(self, axes: Shape) -> int:
        return math.prod(self.shape[axis] for axis in axes)

    def sum(self, axes: Shape) -> Ball:
        """The sum over `axes`, which are kept with length 1."""
        result = self.total(lambda a: a.sum(axes, keepdims=True), self.count(axes))
        return result.derived((self, lambda g: g.move(lambda a: np.broadcast_to(a, self.shape))))

    def mean(self, axes: Shape) -> Ball:
        """The mean over `axes`, which are kept. The sum need not fit the dtype, only the accumulator."""
        count = self.count(axes)
        # Dividing each term first is as right as dividing the sum, and rounds once more.
        wide = self.jittered().rounded_to(dtypes.accumulator(self.dtype))
        return (wide.sum(axes) / count).rounded_to(self.dtype)

    def gathered(self, g: Ball) -> Ball:
        """The gradient `g` of something that this ball was broadcast to, summed to this ball's shape."""
        if g.shape == self.shape:
            return g
        padded = (1,) * (g.ndim - self.ndim) + self.shape
        axes = tuple(axis for axis in range(g.ndim) if padded[axis] != g.shape[axis])
        return g.total(lambda a: a.sum(axes), g.count(axes), narrow=True).reshape(self.shape)

    def __matmul__(self, other: Ball) -> Ball:
        """The product of two stacks of matrices."""
        value = self.value @ other.value
        if not self.is_float:
            return Ball(value, self.dtype)
        magnitude, passed_on = bounds.of_matmul(
            self.value, self.radius, other.value, other.radius, self.dtype
        )
        whole = bounds.whole_by_case(self.value, self.error) & bounds.whole_by_case(other.value, other.error)
        accumulator = dtypes.accumulator(self.dtype)
        terms = self.shape[-1] * (2 * bounds.COMPLEX_FACTOR if self.is_complex else 1)
        error = bounds.summed(value, magnitude, passed_on, terms, self.dtype, accumulator, whole)
        return Ball(value, self.dtype, error).derived(
            (self, lambda g: self.gathered(g @ other.conj().swapaxes(-1, -2))),
            (other, lambda g: other.gathered(self.conj().swapaxes(-1, -2) @ g)),
        )


def backward(result: Ball, upstream: Ball) -> dict[Ball, Ball]:
    """The gradient of every tracked ball that `result` was computed from."""
    order: dict[Ball, None] = {}
    # Without recursion, since a user's reference may loop along an axis.
    pending = [(result, iter(result.sources))]
    while pending:
        ball, sources = pending[-1]
        for source, _ in sources:
            if source not in order:
                pending.append((source, iter(source.sources)))
                break
        else:
            order[pending.pop()[0]] = None
    gradients = {result: upstream}
    for ball in reversed(order):
        for source, pullback in ball.sources:
            share = pullback(gradients[ball])
            gradients[source] = gradients[source] + share if source in gradients else share
    return gradients
