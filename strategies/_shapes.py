import math
from collections.abc import Sequence
from functools import cache

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.core.dtypes import HALVES
from fuzzops.core.limits import STEERING
from fuzzops.core.tensor import Shape

from ._choices import at, between, check_order, composed, fractions, one_in, pick, table, weighted
from ._steering import narrowed, ranks_among, steered_shape, steered_size, stretched

MOST_ELEMENTS, LONGEST = 8200, 4097
_RANKS = {1: 20, 2: 24, 0: 4, 3: 16, 4: 12, 5: 4, 6: 3, 7: 1, 8: 1, 9: 1}
_SHORT = {1: 3, 2: 4, 3: 4, 4: 2, 5: 2, 6: 1, 7: 1}
# Both sides of the widths of vectors, warps and tiles, the narrow ones more often.
_LONG = {
    width + step: weight
    for width, weight in {
        8: 5,
        16: 5,
        32: 5,
        64: 5,
        128: 3,
        256: 2,
        512: 1,
        1024: 1,
        2048: 1,
        4096: 1,
    }.items()
    for step in (-1, 0, 1)
} | dict.fromkeys((10, 12, 13, 20, 24, 27, 48, 70, 96, 100, 200, 300, 768, 1000), 1)
_LONG_AXIS_COUNTS = table({0: 13, 1: 6, 2: 1})
_IS_EMPTY = table({False: 13, True: 1})
# Whether it is empty, how many axes are long, and for each of those its place and length.
_CHOICES_BESIDE_AXES = 2 + 2 * max(_LONG_AXIS_COUNTS)


@cache
def _within(long: bool, low: int, high: int) -> Sequence[int]:
    weights = {size: weight for size, weight in (_LONG if long else _SHORT).items() if low <= size <= high}
    if weights:
        return table(weights)
    return _within(False, low, high) if long else range(low, min(high, low + 6) + 1)


@composed
def sizes(draw: st.DrawFn, *, min_size: int = 0, max_size: int = LONGEST) -> int:
    """Lengths of one axis: mostly short, at times zero or around a vector or tile width."""
    check_order(min_size=min_size, max_size=max_size)
    min_size, max_size = narrowed(min_size, max_size)
    kind = draw(weighted({"short": 18, "long": 6, "zero": 0 if min_size else 1})) if max_size else "zero"
    if kind == "zero":
        return 0
    return steered_size(draw, pick(draw, _within(kind == "long", max(min_size, 1), max_size)), max_size)


@cache
def _ranks(among: tuple[int, ...]) -> st.SearchStrategy[int]:
    return weighted({rank: _RANKS.get(rank, 1) for rank in sorted(among, key=lambda r: r or 2.5)})


@composed
def shapes(
    draw: st.DrawFn,
    *,
    min_rank: int = 0,
    max_rank: int = 9,
    min_size: int = 0,
    max_size: int = LONGEST,
    max_elements: int = MOST_ELEMENTS,
) -> Shape:
    """Shapes: 0-d, empty, mostly up to rank 6, and with axes around vector and tile widths."""
    check_order(min_rank=min_rank, max_rank=max_rank)
    check_order(min_size=min_size, max_size=max_size)
    takes_any = min_size <= 1 and (max_size, max_elements) == (LONGEST, MOST_ELEMENTS)
    min_size, max_size = narrowed(min_size, max_size)
    low = min(max(min_size, 1), max_size)
    if low**min_rank > max_elements or max_elements < 1:
        raise InvalidArgument(f"No shape of {min_rank=} and {min_size=} has at most {max_elements=}.")
    rank = draw(_ranks(ranks_among(min_rank, max_rank)))
    while low**rank > max_elements:
        rank -= 1
    shape = [low] * rank
    # Nearly every structure has a shape, so its common choices are one draw. That is as long for every usual
    # rank, or it would be lost whenever the rank shrinks.
    choices = iter(fractions(draw, _CHOICES_BESIDE_AXES + max(rank, *_RANKS)))
    is_empty, long_count = at(_IS_EMPTY, next(choices)), at(_LONG_AXIS_COUNTS, next(choices))
    if not rank:
        return ()

    def grow(axis: int, long: bool, most: int) -> None:
        room = max_elements // max(math.prod(shape[:axis] + shape[axis + 1 :]), 1)
        shape[axis] = at(_within(long, low, max(low, min(most, max_size, room))), next(choices))

    long_axes = set()
    for _ in range(long_count):
        long_axes.add(axis := rank - 1 - at(range(rank), next(choices)))
        grow(axis, True, max_size)
    for axis in range(rank):
        if axis not in long_axes:
            grow(axis, False, 7 if rank + len(long_axes) <= 3 else 3)
    if is_empty and min_size == 0:
        shape[draw(between(0, rank - 1))] = 0
    if takes_any and (long := stretched(draw, tuple(shape), LONGEST)) != tuple(shape):
        return steered_shape(long, STEERING.get().max_size or 0, math.prod(long))
    return steered_shape(tuple(shape), max_size, max_elements)


@composed
def broadcastable_shapes(draw: st.DrawFn, shape: Shape) -> Shape:
    """Shapes that broadcast to `shape`: leading axes may be missing, and any axis may be 1."""
    return draw_broadcastable(draw, shape)


def draw_broadcastable(draw: st.DrawFn, shape: Shape) -> Shape:
    if not (STEERING.get().broadcast and draw(one_in(2))):
        return tuple(shape)
    dropped = draw(between(0, len(shape))) if draw(one_in(2)) else 0
    return tuple(1 if draw(one_in(3)) else size for size in shape[dropped:])


@composed
def depths(draw: st.DrawFn, dtype: str, otherwise: int | None = None) -> int:
    """The length of an axis that is summed over: `otherwise` or any size, but often a long one.

    An accumulator or a block of partial sums shows only then, and is most often wrong in a half type.
    """
    if draw(one_in(2 if dtype in HALVES else 8)):
        longest = narrowed(1, LONGEST)[1]
        return steered_size(draw, pick(draw, _within(True, min(100, longest // 2 + 1), longest)), longest)
    return draw(sizes()) if otherwise is None else otherwise


def deepened(draw: st.DrawFn, dtype: str, shape: Shape, axis: int) -> Shape:
    """`shape`, at times with a long `axis` and the other axes cut down to make room for it."""
    if not shape or not all(shape) or max(shape) > LONGEST:
        return shape
    lengths = list(shape)
    lengths[axis] = draw(depths(dtype, shape[axis]))
    for other in sorted(set(range(len(shape))) - {axis % len(shape)}, key=lambda axis: -shape[axis]):
        lengths[other] = max(min(lengths[other], MOST_ELEMENTS * lengths[other] // math.prod(lengths)), 1)
    return steered_shape(tuple(lengths), narrowed(1, LONGEST)[1], MOST_ELEMENTS)
