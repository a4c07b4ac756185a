"""Looking up the rows of a table, and reducing each bag of them to one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._layouts import Layout, draw_layout
from .._shapes import MOST_ELEMENTS, sizes
from .._tensors import index_operand
from .distance import ORDERS, extreme, without
from .embedding import embedding
from .formulas import any_of, detached
from .loss import SOMETIMES
from .operands import Arguments, alike
from .selectors import integers_of
from .tempering import tempered


def _edges(x: Ball, offsets: Ball | None, include_last_offset: bool) -> Array:
    """Where each bag starts in the flattened `x`, and where the last one ends."""
    require(x.ndim in (1, 2), "x is a vector or a matrix", "rank")
    if offsets is None:
        require(x.ndim == 2 and x.shape[1] and not include_last_offset, "without offsets each row is a bag")
        return np.arange(x.shape[0] + 1) * x.shape[1]
    require(x.ndim == offsets.ndim == 1 and offsets.dtype == x.dtype, "offsets are a vector, and so is x")
    starts = integers_of(offsets)
    require(((starts >= 0) & (starts <= x.size)).all(), "an offset is out of range", "index")
    edges = starts if include_last_offset else np.append(starts, x.size)
    require(len(edges) > 1 and (edges[0], edges[-1]) == (0, x.size), "the bags must cover x")
    require((np.diff(edges) >= 0).all(), "the offsets decrease")
    return edges


def embedding_bag(
    x: Selector,
    weight: Ball,
    offsets: Selector | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    mode: Literal["sum", "mean", "max"] = "sum",
    per_sample_weights: Ball | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Ball:
    """The row `padding_idx` belongs to no bag, and an empty bag gives zeros."""
    edges = _edges(x, offsets, include_last_offset)
    require(mode != "max" or not scale_grad_by_freq, "the gradient of a maximum is not scaled")
    indices = x.reshape((x.size,))
    rows = embedding(indices, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq)
    is_real = indices.value != (-1 if padding_idx is None else padding_idx % weight.shape[0])
    if per_sample_weights:
        require(alike(weight, per_sample_weights).shape == x.shape, "each index has one weight", "shape")
        require(mode == "sum", "only a sum is weighted")
        rows = rows.select(is_real[:, None], 0) * per_sample_weights.reshape((x.size, 1))

    longest = max(np.diff(edges).max(initial=0), 1)
    require_size((len(edges) - 1, longest, weight.shape[1]))
    places = edges[:-1, None] + np.arange(longest)
    # The place after the last row fills up the shorter bags.
    places = np.where(places < edges[1:, None], places, x.size)
    kept = np.append(is_real, False)[places][..., None]
    bags, counts = rows.move(lambda a: np.pad(a, ((0, 1), (0, 0)))[places]), kept.sum(1, keepdims=True)
    if mode == "max":
        unknown = (np.isinf(bags.radius) & kept).any(1, keepdims=True)
        return without(
            extreme(bags.select(kept, -np.inf), (1,), 1).select(counts > 0, 0).undecided(unknown), 1
        )
    terms = bags.select(kept, 0)
    if mode == "sum":
        return without(terms.sum((1,)), 1)
    divisor = weight.constant(np.maximum(counts, 1))
    return without(any_of(terms.sum((1,)) / divisor, (detached(terms) / divisor).sum((1,))), 1)


@dataclass(frozen=True)
class _Offsets:
    """The starts of bags among `total` indices, and with `is_closed` the end of the last."""

    dtype: str
    bags: int
    total: int
    is_closed: bool
    layout: Layout

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        edges = np.r_[0, np.sort(rng.integers(self.total + 1, size=self.bags - 1)), self.total]
        return Tensor(self.dtype, edges[: self.bags + self.is_closed].astype(self.dtype), *self.layout)


@composed
def _bags(draw: st.DrawFn, dtype: str) -> Arguments:
    count, width = draw(sizes(min_size=1, max_size=65)), draw(sizes(max_size=129))
    bags, mode = draw(sizes(min_size=1, max_size=9)), pick(draw, ("sum", "sum", "mean", "max"))
    room = min(max(MOST_ELEMENTS // max(width * bags, 1), 1), 300)
    is_ragged, is_limited = not draw(one_in(3)), bool(width) and draw(one_in(6))
    length = draw(sizes(min_size=int(not is_ragged), max_size=room))
    x = index_operand(draw, (length,) if is_ragged else (bags, length), count)
    args = {
        "x": x,
        "weight": tempered(draw, dtype, (count, width), SOMETIMES, differentiable=not is_limited),
        "mode": mode,
        "scale_grad_by_freq": mode != "max" and draw(one_in(5)),
        "padding_idx": draw(between(-count, count - 1)) if draw(one_in(3)) else None,
    }
    if is_ragged:
        is_closed = args["include_last_offset"] = draw(one_in(3))
        args["offsets"] = _Offsets(
            x.dtype, bags, length, is_closed, draw_layout(draw, (bags + is_closed,), False)
        )
    if is_limited:
        args |= {"max_norm": pick(draw, (1.0, 2.0, 0.1)), "norm_type": draw(ORDERS)}
    if mode == "sum" and draw(one_in(2)):
        args["per_sample_weights"] = tempered(draw, dtype, x.shape, differentiable=not is_limited)
    return args


OPS = (Op("embedding_bag", "embedding", _bags, embedding_bag, FLOATS),)
