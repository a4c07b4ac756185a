"""Reading and writing with `x[key]`.

A key holds integers, None, "...", slices as (start, stop, step), index tensors and masks. It means
what it does in NumPy, but that integers are applied first, as in every deep-learning framework: they
do not broadcast with the index tensors, and so never move the axes of those to the front.
"""

import math
from typing import Annotated, Any, Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array
from fuzzops.core.op import Op, Scalar, Selector, broadcast, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.ball import Ball

from .._arguments import offsets
from .._choices import between, composed, one_in, weighted
from .._shapes import draw_broadcastable, shapes
from .._tensors import index_operand, operand
from .operands import Arguments
from .placing import accumulated, fill_values, picked, places_of, written
from .selectors import distinct_operand, integers_of, mask_operand, room

Item = Ball | int | tuple[int | None, int | None, int | None] | Literal["..."] | None
Key = Annotated[tuple[Item, ...], "selector"]

_WHOLE = (None, None, None)


def _width(item: Item) -> int:
    """How many axes of the tensor an item is for."""
    if isinstance(item, Ball) and item.dtype == "bool":
        return item.ndim
    return int(item not in (None, "..."))


def _spelt_out(key: Key, rank: int) -> Key:
    require(key.count("...") <= 1, "there may be only one ellipsis")
    left = rank - sum(map(_width, key))
    require(left >= 0, "there are more indices than axes", "rank")
    place = key.index("...") if "..." in key else len(key)
    return (*key[:place], *[_WHOLE] * left, *key[place + 1 :])


def _item_at(item: Item, shape: Shape) -> list[Any]:
    """NumPy's items for `item`, which applies to the first axes of `shape`."""
    if isinstance(item, Ball) and item.dtype == "bool":
        require(item.ndim, "a mask must have an axis")
        require(item.shape == shape[: item.ndim], "the mask does not fit its axes", "shape")
        return list(item.value.nonzero())
    if isinstance(item, tuple):
        require(item[2] != 0, "a step is zero", "count")
        return [slice(*item)]
    if isinstance(item, Ball):
        return [integers_of(item) if item.ndim else int(integers_of(item))]
    return [item]


def _places(shape: Shape, key: Key) -> Array:
    places, axis = places_of(shape), 0
    rest: list[Any] = []
    for item in _spelt_out(key, len(shape)):
        items = _item_at(item, places.shape[axis:])
        if isinstance(index := items[0], int):
            require(-places.shape[axis] <= index < places.shape[axis], "an index is out of range", "index")
            places = places[(slice(None),) * axis + (index, ...)]
        else:
            rest, axis = rest + items, axis + _width(item)
    pairs = list(zip(places.shape, (item for item in rest if item is not None), strict=True))
    tensors = [(size, item) for size, item in pairs if not isinstance(item, slice)]
    lengths = [len(range(size)[item]) for size, item in pairs if isinstance(item, slice)]
    lengths += broadcast(*(index.shape for _, index in tensors))
    require_size(lengths)
    inside = all(((-size <= index) & (index < size)).all() for size, index in tensors)
    # If no element is picked, a kernel has no cause to look at the indices.
    require(inside, "an index is out of range", "index" if all(lengths) else None)
    return np.asarray(places[tuple(rest)])


def getitem(x: Ball, key: Key) -> Ball:
    return picked(x, _places(x.shape, key))


def _trimmed(value: Ball, rank: int) -> Ball:
    """An assigned tensor may have extra leading axes of length 1."""
    extra = max(value.ndim - rank, 0)
    return value.reshape(value.shape[extra:]) if value.shape[:extra] == (1,) * extra else value


def setitem(x: Ball, key: Key, value: Ball | Scalar) -> Ball:
    """A copy of `x` after `copy[key] = value`."""
    places = _places(x.shape, key)
    return written(x, places, _trimmed(value, places.ndim) if isinstance(value, Ball) else value)


def index_put(x: Ball, indices: tuple[Selector, ...], values: Ball, accumulate: bool = False) -> Ball:
    require(indices, "there must be an index")
    places = _places(x.shape, indices)
    require(_trimmed(values, places.ndim).shape == values.shape, "the values have extra axes")
    return (accumulated if accumulate else written)(x, places, values)


class _Tensors:
    """Draws the index tensors and masks of one key, which must broadcast against each other."""

    def __init__(self, draw: st.DrawFn, shape: Shape, distinct: bool) -> None:
        self._draw, self._shape, self._distinct = draw, shape, distinct
        self._common: Shape | None = None
        self._negative = draw(one_in(4))

    def at(self, axis: int, stop: int) -> tuple[Any, int]:
        """An item for some of the axes from `axis` up to `stop`, and their number."""
        draw, size, common = self._draw, self._shape[axis], self._common
        spanned = self._shape[axis : draw(between(axis + 1, stop))]
        if common is None and draw(one_in(3)):
            mask = mask_operand(draw, spanned)
            self._common = (mask.count,)
            return mask, len(spanned)
        if common is None:
            most = size if self._distinct else min(room(self._shape) * size, 2100)
            common = self._common = draw(shapes(min_rank=1, max_rank=3, max_elements=most)) if size else (0,)
            if self._distinct:
                return distinct_operand(draw, common, size, negative=self._negative), 1
            return index_operand(draw, common, size, self._negative), 1
        if common[-1] <= math.prod(spanned) and draw(one_in(6)):
            return mask_operand(draw, spanned, common[-1]), len(spanned)
        return index_operand(draw, draw_broadcastable(draw, common), size, self._negative), 1

    def suit(self, size: int) -> bool:
        """Only the first tensor can make all of them empty, as an empty axis needs."""
        return bool(size) or self._common is None


def _slice(draw: st.DrawFn, size: int, backwards: bool) -> Item:
    start, stop = (draw(offsets(size, size, far=False)) if draw(one_in(3)) else None for _ in range(2))
    return start, stop, draw(weighted({None: 8, 2: 3, 3: 1, -1: 6 * backwards, -2: 3 * backwards}))


def _key(draw: st.DrawFn, shape: Shape, distinct: bool) -> tuple[Any, ...]:
    tensors, advanced, backwards = _Tensors(draw, shape, distinct), draw(one_in(2)), draw(one_in(8))
    used = draw(between(min(len(shape), 1), len(shape)))
    dots = draw(between(0, used)) if draw(one_in(3)) else None
    spans = [(0, used)] if dots is None else [(0, dots), (dots + len(shape) - used, len(shape))]
    items: list[Any] = []
    for place, (axis, stop) in enumerate(spans):
        items += ["..."] * place
        while axis < stop:
            size, width = shape[axis], 1
            if advanced and tensors.suit(size) and not draw(one_in(3)):
                item, width = tensors.at(axis, stop)
            elif size and draw(one_in(3)):
                item = draw(between(-size, size - 1))
            else:
                item = _slice(draw, size, backwards)
            items.append(item)
            axis += width
    for _ in range(draw(weighted({0: 10, 1: 3, 2: 1}))):
        items.insert(draw(between(0, len(items))), None)
    return tuple(items)


def _value_shape(draw: st.DrawFn, shape: Shape, key: tuple[Any, ...]) -> Shape:
    """One that broadcasts to `x[key]`, whose shape is the same for every fill of the key's recipes."""
    rng = np.random.default_rng(0)
    filled = [item.fill(rng, 0) if hasattr(item, "fill") else item for item in key]
    balls = tuple(Ball(item.values, item.dtype) if isinstance(item, Tensor) else item for item in filled)
    return draw_broadcastable(draw, _places(shape, balls).shape)


@composed
def _reads(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(max_rank=7))
    return {"x": operand(draw, dtype, shape), "key": _key(draw, shape, distinct=False)}


@composed
def _writes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, scalar = draw(shapes(max_rank=7)), draw(one_in(3))
    key = _key(draw, shape, distinct=not scalar)
    args: Arguments = {"x": operand(draw, dtype, shape), "key": key}
    if scalar:
        return {**args, "value": draw(fill_values(dtype))}
    leading = (1,) if draw(one_in(12)) else ()
    return {**args, "value": operand(draw, dtype, leading + _value_shape(draw, shape, key))}


@composed
def _puts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, accumulate = draw(shapes(min_rank=1, max_rank=6)), draw(one_in(2))
    tensors, stop = _Tensors(draw, shape, distinct=not accumulate), draw(between(1, len(shape)))
    indices: tuple[Any, ...] = ()
    axis = 0
    while axis < stop and tensors.suit(shape[axis]):
        index, width = tensors.at(axis, stop)
        indices, axis = (*indices, index), axis + width
    values = operand(draw, dtype, _value_shape(draw, shape, indices))
    return {"x": operand(draw, dtype, shape), "indices": indices, "values": values, "accumulate": accumulate}


OPS = (
    Op("getitem", "subscripts", _reads, getitem, ALL),
    Op("setitem", "subscripts", _writes, setitem, ALL),
    Op("index_put", "subscripts", _puts, index_put, ALL),
)
