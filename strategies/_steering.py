"""Brings shapes within the limits that a kernel has stated. With none, everything here is the identity."""

import math

from hypothesis import strategies as st

from fuzzops.core.limits import STEERING
from fuzzops.core.tensor import Shape

from ._choices import between, one_in, pick

_SHORT = 7
# Multiples on every axis soon outgrow the usual number of elements.
_MOST_ELEMENTS = 2**16
# A shape with an axis past the usual lengths costs as much as some dozens of others.
_STRETCHED_ONE_IN = 16
# As long as the largest vocabularies. The reference of a longer row would take seconds.
LONGEST_STRETCHED, _MOST_STRETCHED_ROWS = 2**18, 3


def narrowed(min_size: int, max_size: int) -> tuple[int, int]:
    limits = STEERING.get()
    longest = max(min(max_size, limits.max_size or max_size), min_size)
    return (min_size if limits.empty else min(max(min_size, 1), longest)), longest


def block() -> int:
    """The largest number that sizes are multiples of."""
    return max((factor for _, factor in STEERING.get().multiples), default=1)


def _factors(rank: int) -> list[int]:
    return [math.lcm(*factors) for factors in STEERING.get().factors(rank)]


def ranks_among(low: int, high: int) -> tuple[int, ...]:
    limits, ranks = STEERING.get(), range(low, high + 1)
    stated = [rank for rank in ranks if rank in limits.ranks] or ranks
    if not limits.multiples:
        return tuple(stated)
    return tuple(rank for rank in stated if math.prod(_factors(rank)) <= _MOST_ELEMENTS) or (stated[0],)


def _multiple(size: int, factor: int, max_size: int) -> int:
    """A short size counts the blocks, so that there is not always just one."""
    if factor > max_size or not size % factor:
        return size
    blocks = size if size <= _SHORT else max(round(size / factor), 1)
    return min(blocks, max_size // factor) * factor


def steered_size(draw: st.DrawFn, size: int, max_size: int) -> int:
    """Which axis it is for is not known, so the factor of a single axis is applied only at times."""
    for axis, factor in STEERING.get().multiples:
        if axis is None or not draw(one_in(3)):
            size = _multiple(size, factor, max_size)
    return size


def stretched(draw: st.DrawFn, shape: Shape, usual: int) -> Shape:
    """For a kernel that takes axes past the `usual` longest: at times one of those, and few rows."""
    longest = min(STEERING.get().max_size or 0, LONGEST_STRETCHED)
    if longest <= usual or not (shape and all(shape) and draw(one_in(_STRETCHED_ONE_IN))):
        return shape
    powers = [2**exponent for exponent in range(usual.bit_length(), longest.bit_length() + 1)]
    power = pick(draw, powers)
    length = pick(draw, (power - 1, power, power + 1, power * 3 // 4, power - draw(between(2, usual - 2))))
    lengths = [1] * len(shape)
    lengths[0] = min(shape[0], _MOST_STRETCHED_ROWS)
    lengths[draw(between(0, len(shape) - 1)) if draw(one_in(3)) else -1] = min(length, longest)
    return tuple(lengths)


def steered_shape(shape: Shape, max_size: int, max_elements: int) -> Shape:
    if not STEERING.get().multiples:
        return shape
    factors = _factors(len(shape))
    sizes = [_multiple(size, factor, max_size) for size, factor in zip(shape, factors, strict=True)]
    room = max(max_elements, min(4 * math.prod(factors), _MOST_ELEMENTS))
    while math.prod(sizes) > room:
        blocks, axis = max((size // factors[axis], axis) for axis, size in enumerate(sizes))
        if blocks < 2:
            break
        sizes[axis] = blocks // 2 * factors[axis]
    return tuple(sizes)
