from typing import NamedTuple

from hypothesis import strategies as st

from fuzzops.core.tensor import Shape, strides_for

from ._choices import between, composed, one_in, shuffled, weighted


class Layout(NamedTuple):
    """Strides and an offset into the storage, in elements. `strides=None` is plain contiguous."""

    strides: Shape | None = None
    offset: int = 0


_KINDS = weighted(
    {
        "contiguous": 26,
        "transposed": 4,
        "channels-last": 1,
        "sliced": 3,
        "offset": 2,
        "expanded": 2,
        "mixed": 2,
    }
)


@composed
def layouts(draw: st.DrawFn, shape: Shape, *, allow_overlap: bool = True) -> Layout:
    """Layouts for `shape`: mostly contiguous; else transposed, channels-last, sliced, offset or stride-0."""
    return draw_layout(draw, shape, allow_overlap)


def draw_layout(draw: st.DrawFn, shape: Shape, allow_overlap: bool) -> Layout:
    """Every operand needs one, and a new strategy for each shape would cost more than its draws."""
    kind = draw(_KINDS) if shape and all(shape) else "contiguous"
    if kind == "contiguous":
        return Layout()
    rank = len(shape)
    order, steps, offset = list(range(rank)), [1] * rank, 0

    def wanted(trait: str) -> bool:
        return kind == trait or (kind == "mixed" and draw(one_in(2)))

    if wanted("transposed"):
        order = order[::-1] if rank <= 2 else shuffled(draw, order)
    if kind == "channels-last":
        order = order[:1] + order[2:] + order[1:2]
    if wanted("sliced"):
        steps[draw(between(0, rank - 1))] = draw(between(2, 3))
    if wanted("offset"):
        offset = draw(between(1, 5))
    if allow_overlap and wanted("expanded"):
        steps[draw(between(0, rank - 1))] = 0
    strides = strides_for(shape, order, steps)
    plain = not offset and strides == strides_for(shape, range(rank), [1] * rank)
    return Layout() if plain else Layout(strides, offset)
