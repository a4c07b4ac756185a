"""Paddle's passing of messages along the edges of a graph. Each row of `x` is a node."""

import operator
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.op import Op, Selector, broadcast, require, require_size
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._layouts import draw_layout
from .._shapes import shapes, sizes
from .._tensors import INDEX_DTYPES, Indices, operand
from .formulas import spread
from .index_writes import index_reduce
from .indexing import index_select
from .normalisation import is_extreme
from .operands import Arguments, alike
from .scattering import index_add
from .tempering import tempered

Message = Literal["add", "sub", "mul", "div"]
Reduce = Literal["sum", "mean", "max", "min"]
_MESSAGES = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
_DTYPES = ("float32", "float64")


def _sent(x: Ball, src_index: Ball, dst_index: Ball) -> Ball:
    require(src_index.ndim == 1 and src_index.shape == dst_index.shape, "each edge needs two ends")
    require(x.ndim >= 2 and x.size and src_index.size, "there must be nodes with features, and an edge")
    require(src_index.dtype == dst_index.dtype, "the indices must have one dtype")
    return index_select(x, 0, src_index)


def _combined(first: Ball, second: Ball, message_op: Message) -> Ball:
    require(alike(first, second).ndim == first.ndim, "the features must have one rank")
    require(len(first.value) == len(second.value) and second.size, "each edge needs features")
    broadcast(first.shape, second.shape)
    message: Ball = _MESSAGES[message_op](*spread(first, second))
    return message


def _received(messages: Ball, dst_index: Ball, reduce_op: Reduce, nodes: int) -> Ball:
    """A node that gets no message is zero."""
    require(nodes > 0, "there must be a node")
    require_size(shape := (nodes, *messages.shape[1:]))
    zeros = Ball(np.zeros(shape, messages.value.dtype), messages.dtype)
    if reduce_op == "sum":
        return index_add(zeros, 0, dst_index, messages)
    if reduce_op == "mean":
        return index_reduce(zeros, 0, dst_index, messages, "mean", include_self=False)
    largest = index_reduce(zeros, 0, dst_index, messages, "amax" if reduce_op == "max" else "amin", False)
    # Any split of the gradient among equal messages is right.
    rivals = np.zeros(shape)
    np.add.at(rivals, dst_index.value, messages.value == largest.value[dst_index.value])
    return largest.gradient_undecided(rivals > 1)


def send_u_recv(
    x: Ball, src_index: Selector, dst_index: Selector, reduce_op: Reduce = "sum", out_size: int | None = None
) -> Ball:
    messages = _sent(x, src_index, dst_index)
    return _received(messages, dst_index, reduce_op, x.shape[0] if out_size is None else out_size)


def send_ue_recv(
    x: Ball,
    edges: Ball,
    src_index: Selector,
    dst_index: Selector,
    message_op: Message = "add",
    reduce_op: Literal["sum", "mean"] = "sum",
    out_size: int | None = None,
) -> Ball:
    """A message is made of the features of its source and of its edge."""
    messages = _combined(_sent(x, src_index, dst_index), edges, message_op)
    if reduce_op == "mean" and message_op in ("mul", "div"):
        # A backward may divide by the count last, and overflow before.
        messages = messages.gradient_undecided(is_extreme(x).any() or is_extreme(edges).any())
    return _received(messages, dst_index, reduce_op, x.shape[0] if out_size is None else out_size)


def send_uv(
    x: Ball, other: Ball, src_index: Selector, dst_index: Selector, message_op: Message = "add"
) -> Ball:
    """For each edge, `x` at its source with `other` at its destination."""
    return _combined(_sent(x, src_index, dst_index), _sent(other, dst_index, src_index), message_op)


def _graph(draw: st.DrawFn, dtype: str, may_resize: bool = True) -> Arguments:
    shape, edges = (
        draw(shapes(min_rank=2, max_rank=3, min_size=1, max_elements=130)),
        draw(sizes(min_size=1, max_size=33)),
    )
    size = draw(between(1, 2 * shape[0])) if may_resize and draw(one_in(3)) else None
    index_dtype, limits = draw(INDEX_DTYPES), {"src_index": shape[0], "dst_index": size or shape[0]}
    ends = {
        name: Indices(index_dtype, (edges,), draw_layout(draw, (edges,), True), n)
        for name, n in limits.items()
    }
    return {"x": operand(draw, dtype, shape), **ends} | ({"out_size": size} if may_resize else {})


@composed
def _of_nodes(draw: st.DrawFn, dtype: str) -> Arguments:
    return _graph(draw, dtype) | {"reduce_op": pick(draw, ("sum", "mean", "max", "min"))}


@composed
def _of_pairs(draw: st.DrawFn, dtype: str, of_edges: bool) -> Arguments:
    args = _graph(draw, dtype, may_resize=of_edges)
    shape = args["x"].shape
    rows = args["src_index"].shape[0] if of_edges else shape[0]
    second = tempered(draw, dtype, (rows, *(1 if draw(one_in(4)) else n for n in shape[1:])))
    args |= {"x": tempered(draw, dtype, shape), "message_op": pick(draw, tuple(_MESSAGES))}
    return args | (
        {"edges": second, "reduce_op": pick(draw, ("sum", "mean"))} if of_edges else {"other": second}
    )


OPS = (
    Op("send_u_recv", "scattering", _of_nodes, send_u_recv, _DTYPES),
    Op("send_ue_recv", "scattering", lambda dtype: _of_pairs(dtype, of_edges=True), send_ue_recv, _DTYPES),
    Op("send_uv", "scattering", lambda dtype: _of_pairs(dtype, of_edges=False), send_uv, _DTYPES),
)
