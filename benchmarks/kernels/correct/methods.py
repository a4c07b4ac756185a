"""Ways to form sums, and what is made of sums. All work along the first axis, in the dtype that they get."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
State = tuple[Array, ...]
Total = Callable[[Array], Array]

LANES = 8
_LONGEST_LOOP = 32


def sequential(terms: Array, combine: np.ufunc = np.add) -> Array:
    return combine.accumulate(terms)[-1]


def backwards(terms: Array, combine: np.ufunc = np.add) -> Array:
    return sequential(terms[::-1], combine)


def pairwise(terms: Array, combine: np.ufunc = np.add) -> Array:
    while len(terms) > 1:
        even = len(terms) // 2 * 2
        terms = np.concatenate([combine(terms[:even:2], terms[1:even:2]), terms[even:]])
    return terms[0]


def _blocks(terms: Array, filler: float) -> Array:
    padding = np.full((-len(terms) % LANES, *terms.shape[1:]), filler, terms.dtype)
    return np.concatenate([terms, padding]).reshape(-1, LANES, *terms.shape[1:])


def blocked(terms: Array, combine: np.ufunc = np.add) -> Array:
    """An accumulator for each lane of a vector, and then a sum across the lanes."""
    return sequential(sequential(_blocks(terms, combine.identity), combine), combine)


def kahan(terms: Array, combine: np.ufunc = np.add) -> Array:
    """A product is compensated by keeping it in the next wider type."""
    if combine is np.multiply:
        return sequential(widened(terms), combine).astype(terms.dtype)
    return kahan_scan(terms)[-1]


def kahan_scan(terms: Array) -> Array:
    """In Babuška's form, which adds up the rounding errors apart."""
    sums = np.add.accumulate(terms)
    before = np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])
    lost = np.where(np.abs(before) >= np.abs(terms), before - sums + terms, terms - sums + before)
    return np.where(np.isfinite(sums), sums + np.add.accumulate(lost), sums)


def doubling_scan(terms: Array) -> Array:
    """Hillis and Steele's."""
    sums, step = terms.copy(), 1
    while step < len(sums):
        sums[step:] = sums[step:] + sums[:-step]
        step *= 2
    return sums


def blocked_scan(terms: Array) -> Array:
    sums = np.add.accumulate(_blocks(terms, 0), 1)
    sums[1:] += np.add.accumulate(sums[:-1, -1:])
    return sums.reshape(-1, *terms.shape[1:])[: len(terms)]


def widened(values: Array) -> Array:
    return values.astype(np.float64 if values.dtype == np.float32 else np.longdouble)


def _fold(merge: Callable[[State, State], State], state: State) -> State:
    """One element after another. Long rows are first folded in halves, as a vector kernel's lanes are."""
    while (count := len(state[0])) > _LONGEST_LOOP:
        half = count // 2
        merged = merge(tuple(part[:half] for part in state), tuple(part[half : 2 * half] for part in state))
        state = tuple(np.concatenate([new, old[2 * half :]]) for new, old in zip(merged, state, strict=True))
    return reduce(merge, zip(*state, strict=True))


def two_pass(x: Array, total: Total) -> State:
    """The mean, and the sum of the squared deviations from it."""
    mean = total(x) / len(x)
    return mean, total((x - mean) ** 2)


def welford(x: Array, total: Total) -> State:
    def merge(left: State, right: State) -> State:
        count, step = left[0] + right[0], right[1] - left[1]
        move = step * (right[0] / count)
        return count, left[1] + move, left[2] + right[2] + left[0] * move * step

    _, mean, squares = _fold(merge, (np.ones_like(x), x, x - x))
    # The updates turn an infinite mean into NaN.
    return np.where(np.isfinite(mean), mean, total(x) / len(x)), np.where(
        np.isfinite(x).all(0), squares, np.nan
    )


def _shift(top: Array) -> Array:
    return np.where(np.isinf(top), 0, top)


def shifted(x: Array, total: Total) -> State:
    """A shift, and the sum of `exp(x - shift)`."""
    shift = _shift(x.max(0))
    return shift, total(np.exp(x - shift))


def online(x: Array, total: Total) -> State:
    """The sum is rescaled whenever the maximum grows."""

    def merge(left: State, right: State) -> State:
        top = np.maximum(left[0], right[0])
        shift = _shift(top)
        return top, left[1] * np.exp(left[0] - shift) + right[1] * np.exp(right[0] - shift)

    top, powers = _fold(merge, (x, np.exp(x - _shift(x))))
    return _shift(top), powers


def rounded_products(a: Array, b: Array, total: Total) -> Array:
    return total(a * b)


def fused(a: Array, b: Array, total: Total) -> Array:
    """A chain of fused multiply-adds."""
    result = np.zeros((), a.dtype)
    for product in widened(a) * b:
        result = (product + result).astype(a.dtype)
    return result


def split_k(a: Array, b: Array, total: Total) -> Array:
    return sequential(np.stack([total(part) for part in np.array_split(a * b, min(len(a), 4))]))


@dataclass(frozen=True)
class Method:
    """One choice of each. They are installed together, so that a torch process serves many ops."""

    total: Callable[..., Array]
    scan: Total
    moments: Callable[[Array, Total], State]
    exponentials: Callable[[Array, Total], State]
    dot: Callable[[Array, Array, Total], Array]
    reciprocal: bool
    """Whether it multiplies by a reciprocal instead of dividing."""

    def divide(self, x: Array, divisor: Array | float) -> Array:
        divisor = np.asarray(divisor, x.dtype)
        if not self.reciprocal:
            return x / divisor
        inverse = 1 / divisor
        normal = np.isfinite(inverse) & (np.abs(inverse) >= np.finfo(x.dtype).tiny)
        return np.where(normal, x * inverse, x / divisor)

    def multiply_add(self, a: Array, b: Array, c: Array) -> Array:
        return (widened(a) * b + c).astype(a.dtype) if self.dot is fused else a * b + c


METHODS = {
    "sequential": Method(sequential, np.add.accumulate, welford, online, fused, reciprocal=False),
    "reversed": Method(backwards, doubling_scan, two_pass, shifted, rounded_products, reciprocal=True),
    "pairwise": Method(pairwise, doubling_scan, two_pass, online, rounded_products, reciprocal=False),
    "kahan": Method(kahan, kahan_scan, two_pass, shifted, rounded_products, reciprocal=False),
    "blocked": Method(blocked, blocked_scan, welford, online, split_k, reciprocal=True),
}
