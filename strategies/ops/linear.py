"""Matrix products and biases."""

from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, NUMBERS
from fuzzops.core.op import Op, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick
from .._shapes import MOST_ELEMENTS, depths, draw_broadcastable, shapes, sizes
from .._steering import block
from .._tensors import operand
from .operands import Arguments, alike

DTYPES = (*NUMBERS, *COMPLEX)


def adjoint(x: Ball) -> Ball:
    return x.conj().swapaxes(-1, -2)


def expanded(x: Ball, shape: Shape) -> Ball:
    return x if x.shape == shape else x.move(lambda a: np.broadcast_to(a, shape))


def matmul(x: Ball, other: Ball, transpose_x: bool = False, transpose_other: bool = False) -> Ball:
    alike(x, other)
    require(x.ndim and other.ndim, "an operand has no axes", "rank")
    require(x.ndim > transpose_x and other.ndim > transpose_other, "a vector cannot be transposed")
    left = x.swapaxes(-1, -2) if transpose_x else x
    right = other.swapaxes(-1, -2) if transpose_other else other
    rows, columns = left.shape[-2:-1], right.shape[-1:] if right.ndim > 1 else ()
    left = left if rows else left.reshape((1, left.size))
    right = right if columns else right.reshape((right.size, 1))
    require(left.shape[-1] == right.shape[-2], "the inner sizes differ", "shape")
    shape = broadcast(left.shape[:-2], right.shape[:-2]) + rows + columns
    require_size(shape)
    return (left @ right).reshape(shape)


def product_shape(x: Ball, other: Ball, ranks: tuple[int, int]) -> Shape:
    """For the products that take operands of fixed ranks and do not broadcast."""
    alike(x, other)
    require((x.ndim, other.ndim) == ranks, f"the operands must have the ranks {ranks}", "rank")
    batch = x.shape[:-2]
    require(other.shape[: len(batch) + 1] == (*batch, x.shape[-1]), "the sizes differ", "shape")
    require_size(shape := x.shape[:-1] + other.shape[len(batch) + 1 :])
    return shape


def mm(x: Ball, other: Ball) -> Ball:
    product_shape(x, other, (2, 2))
    return x @ other


def bmm(x: Ball, other: Ball) -> Ball:
    product_shape(x, other, (3, 3))
    return x @ other


def mv(x: Ball, other: Ball) -> Ball:
    product_shape(x, other, (2, 1))
    return matmul(x, other)


def dot(x: Ball, other: Ball) -> Ball:
    """Of two vectors, or of the rows of two matrices. Neither is conjugated."""
    require(x.ndim == other.ndim and x.ndim in (1, 2), "the operands must be vectors", "rank")
    require(x.shape == other.shape, "the shapes differ", "shape")
    *batch, length = x.shape
    return (x.reshape((*batch, 1, length)) @ alike(x, other).reshape((*batch, length, 1))).reshape(batch)


def bias_add(x: Ball, bias: Ball, data_format: Literal["NCHW", "NHWC"] = "NCHW") -> Ball:
    """The channels are on axis 1 or on the last axis, at any rank from 2."""
    require(x.ndim >= 2 and bias.ndim == 1, "x must have at least two axes, and the bias one")
    axis = 1 if data_format == "NCHW" else x.ndim - 1
    bias = alike(x, bias).reshape(bias.shape + (1,) * (x.ndim - 1 - axis))
    broadcast(x.shape, bias.shape)
    require(bias.size == x.shape[axis], "the bias must have one element for each channel")
    return x + bias


def sides(draw: st.DrawFn, dtype: str) -> tuple[int, int, int, int]:
    """Rows, inner size and columns, and how many such products there is room for."""
    inner = draw(depths(dtype))
    # A tiled kernel gets several tiles each way, however large they are.
    least = 1 if block() == 1 else 3 * block()
    inner = min(inner, 3 * least) if block() >= 32 else inner
    rows = draw(sizes(max_size=max(min(129, MOST_ELEMENTS // max(inner, 1)), least)))
    columns = draw(sizes(max_size=max(min(129, MOST_ELEMENTS // max(inner, rows, 1)), least)))
    return (
        rows,
        inner,
        columns,
        max(MOST_ELEMENTS // max(rows * inner, inner * columns, rows * columns, 1), 1),
    )


@composed
def _matmuls(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, inner, columns, room = sides(draw, dtype)
    batch = draw(shapes(max_rank=4, max_size=17, max_elements=room)) if draw(one_in(2)) else ()
    args: Arguments = {}
    for name, matrix in (("x", (rows, inner)), ("other", (inner, columns))):
        if draw(one_in(7)):
            args[name] = operand(draw, dtype, (inner,))
            continue
        transposed = args[f"transpose_{name}"] = draw(one_in(3))
        shape = draw_broadcastable(draw, batch) + (matrix[::-1] if transposed else matrix)
        args[name] = operand(draw, dtype, shape)
    return args


@composed
def pairs(draw: st.DrawFn, ranks: tuple[int, int], dtype: str) -> Arguments:
    rows, inner, columns, room = sides(draw, dtype)
    batch = (draw(sizes(max_size=min(room, 33))),) if ranks[0] == 3 else ()
    other = (*batch, inner, columns)[: ranks[1]]
    return {"x": operand(draw, dtype, (*batch, rows, inner)), "other": operand(draw, dtype, other)}


@composed
def _dots(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=2)) if draw(one_in(5)) else (draw(depths(dtype)),)
    return {"x": operand(draw, dtype, shape), "other": operand(draw, dtype, shape)}


@composed
def _bias_adds(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=5))
    data_format = pick(draw, ("NCHW", "NHWC"))
    bias = operand(draw, dtype, (shape[1 if data_format == "NCHW" else -1],))
    return {"x": operand(draw, dtype, shape), "bias": bias, "data_format": data_format}


OPS = (
    Op("matmul", "linear", _matmuls, matmul, DTYPES),
    Op("mm", "linear", partial(pairs, (2, 2)), mm, DTYPES),
    Op("bmm", "linear", partial(pairs, (3, 3)), bmm, DTYPES),
    Op("mv", "linear", partial(pairs, (2, 1)), mv, DTYPES),
    Op("dot", "linear", _dots, dot, DTYPES),
    Op("bias_add", "linear", _bias_adds, bias_add, NUMBERS),
)
