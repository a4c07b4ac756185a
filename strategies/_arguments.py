"""Axes, diagonals and paddings."""

from typing import Literal, get_args

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.core.limits import STEERING
from fuzzops.core.tensor import Shape

from ._choices import (
    between,
    check_name,
    check_order,
    composed,
    one_in,
    pick,
    shuffled,
    weighted,
)

PadMode = Literal["constant", "reflect", "replicate", "circular"]
_FAR = (100, 2**15, 2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**62, 2**63 - 1)


@composed
def axes(draw: st.DrawFn, rank: int) -> int:
    """An axis of a tensor of `rank`, counted from either end. A 0-d tensor has the axes 0 and -1."""
    check_order(rank=rank)
    if STEERING.get().last_axis:
        return -1
    count = max(rank, 1)
    from_start, from_end = list(range(count)), list(range(-count, 0))
    return pick(draw, 2 * from_start + from_end)


@composed
def axis_tuples(draw: st.DrawFn, rank: int, *, min_size: int = 1) -> tuple[int, ...]:
    """Distinct axes of a tensor of `rank`, in any order, each counted from either end."""
    check_order(min_size=min_size, rank=rank)
    chosen = shuffled(draw, range(rank))[: draw(between(min_size, rank))]
    return tuple(axis - rank if draw(one_in(3)) else axis for axis in chosen)


@composed
def offsets(draw: st.DrawFn, below: int, above: int, far: bool = True) -> int:
    """Integers inside `-below..above`, at and just past both ends, and far outside."""
    place = draw(weighted({"near": 6, "inside": 6, "edge": 5, "far": 3 if far else 0}))
    if place == "near":
        return pick(draw, (0, 1, -1))
    if place == "inside":
        return draw(between(-below, above))
    if place == "edge":
        return pick(draw, (above, -below)) + pick(draw, (0, 1, -1, 2, -2))
    return pick(draw, _FAR) * pick(draw, (1, -1))


def diagonals(rows: int, columns: int, *, allow_far: bool = True) -> st.SearchStrategy[int]:
    """Diagonals of a matrix: inside it, at its corners, and outside it as far as int64 reaches."""
    check_order(rows=rows)
    check_order(columns=columns)
    return offsets(rows, columns, allow_far)


def widest_padding(size: int, mode: str) -> int | None:
    """The most that `mode` can add to one side of an axis of `size`, if there is a limit."""
    return {"reflect": size - 1, "circular": size}.get(mode)


@composed
def paddings(
    draw: st.DrawFn, shape: Shape, *, mode: str = "constant", allow_negative: bool = False
) -> tuple[int, ...]:
    """Pairs of (before, after) for the trailing axes of `shape`, flattened, the last axis first.

    Modes other than "constant" pad one to three axes and leave one or two leading axes alone.
    With `allow_negative`, constant padding at times crops.
    """
    check_name("mode", mode, get_args(PadMode))
    rank = len(shape)
    if mode == "constant":
        counts = list(range(min(rank, 1), rank + 1))
    else:
        counts = [n for n in (rank - 2, rank - 1) if 1 <= n <= 3 and all(shape[-n:])]
    if not counts:
        raise InvalidArgument(
            f"Got {shape=}, but {mode=} needs rank 2 to 5 and trailing axes that are not empty."
        )
    crops = allow_negative and mode == "constant" and draw(one_in(5))
    count = pick(draw, counts)
    widths: list[int] = []
    for size in shape[::-1][:count]:
        widest = widest_padding(size, mode)
        most = 9 if count <= 2 else 3 if count <= 4 else 1
        most = most if widest is None else min(most, widest)
        for _ in range(2):
            width = draw(between(0, most if draw(one_in(3)) else min(most, 2)))
            if crops and draw(one_in(2)):
                width = -min(width, size)
                size += width
            widths.append(width)
    return tuple(widths)
