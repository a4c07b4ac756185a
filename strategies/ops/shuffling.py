"""Ops that move the elements of images between their channels and their pixels."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, weighted
from .._shapes import MOST_ELEMENTS, shapes
from .._tensors import operand
from .operands import Arguments

_FACTORS = weighted({2: 6, 1: 2, 3: 4, 4: 2, 5: 1, 8: 1})
# Some frameworks take only a batch of images.
_RANKS = weighted({4: 8, 3: 2, 5: 1})


def _regrouped(x: Ball, split: Shape, order: Shape, merged: Shape) -> Ball:
    """The last three axes split up, put in `order` and merged again."""
    batch = x.shape[:-3]
    require_size(batch + split)
    sources = [axis - len(order) for axis in order]
    parts = x.reshape(batch + split).move(lambda a: np.moveaxis(a, sources, range(-len(order), 0)))
    return parts.reshape(batch + merged)


def _image(x: Ball, factor: int) -> Shape:
    require(x.ndim >= 3, "x must have channels, rows and columns", "rank")
    require(factor > 0, "the factor must be positive", "count")
    return x.shape[-3:]


def pixel_shuffle(x: Ball, factor: int) -> Ball:
    channels, rows, columns = _image(x, factor)
    kept, rest = divmod(channels, factor**2)
    require(not rest, "the square of the factor must divide the channels", "shape")
    split = (kept, factor, factor, rows, columns)
    return _regrouped(x, split, (0, 3, 1, 4, 2), (kept, rows * factor, columns * factor))


def pixel_unshuffle(x: Ball, factor: int) -> Ball:
    channels, height, width = _image(x, factor)
    require(not (height % factor or width % factor), "the factor must divide the rows and columns", "shape")
    rows, columns = height // factor, width // factor
    split = (channels, rows, factor, columns, factor)
    return _regrouped(x, split, (0, 2, 4, 1, 3), (channels * factor**2, rows, columns))


def channel_shuffle(x: Ball, groups: int) -> Ball:
    require(x.ndim >= 3, "x must have a batch axis, channels and a further axis")
    require(groups > 0, "the number of groups must be positive", "count")
    size, rest = divmod(x.shape[1], groups)
    require(not rest, "the number of groups must divide the channels", "shape")
    split = (x.shape[0], groups, size, *x.shape[2:])
    require_size(split)
    return x.reshape(split).swapaxes(1, 2).reshape(x.shape)


@composed
def _images(draw: st.DrawFn, dtype: str, powers: Shape) -> Arguments:
    """The channels, rows and columns are multiples of the factor to these `powers`."""
    factor, rank = draw(_FACTORS), draw(_RANKS)
    base = draw(shapes(min_rank=rank, max_rank=rank, max_elements=MOST_ELEMENTS // factor**2))
    image = (size * factor**power for size, power in zip(base[-3:], powers, strict=True))
    return {"x": operand(draw, dtype, (*base[:-3], *image)), "factor": factor}


@composed
def _groupings(draw: st.DrawFn, dtype: str) -> Arguments:
    groups, rank = draw(_FACTORS), draw(_RANKS)
    batch, size, *rest = draw(shapes(min_rank=rank, max_rank=rank, max_elements=MOST_ELEMENTS // groups))
    return {"x": operand(draw, dtype, (batch, size * groups, *rest)), "groups": groups}


OPS = (
    Op("pixel_shuffle", "shuffling", partial(_images, powers=(2, 0, 0)), pixel_shuffle, ALL),
    Op("pixel_unshuffle", "shuffling", partial(_images, powers=(0, 1, 1)), pixel_unshuffle, ALL),
    Op("channel_shuffle", "shuffling", _groupings, channel_shuffle, ALL),
)
