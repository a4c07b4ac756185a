"""Matrix products and biases."""

from typing import Literal

from hypothesis import strategies as st

from fuzzops.ball import Ball
from fuzzops.dtypes import NUMBERS
from fuzzops.op import Op, broadcast, require, require_size

from .._choices import one_in
from .._shapes import broadcastable_shapes, shapes, sizes
from .._tensors import operand
from .operands import Arguments, alike


def matmul(x: Ball, other: Ball, transpose_x: bool = False, transpose_other: bool = False) -> Ball:
    alike(x, other)
    require(x.ndim > transpose_x and other.ndim > transpose_other, "an operand has too few axes")
    left = x.swapaxes(-1, -2) if transpose_x else x
    right = other.swapaxes(-1, -2) if transpose_other else other
    rows, columns = left.shape[-2:-1], right.shape[-1:] if right.ndim > 1 else ()
    left = left if rows else left.reshape((1, left.size))
    right = right if columns else right.reshape((right.size, 1))
    require(left.shape[-1] == right.shape[-2], "the inner sizes differ")
    shape = broadcast(left.shape[:-2], right.shape[:-2]) + rows + columns
    require_size(shape)
    return (left @ right).reshape(shape)


def bias_add(x: Ball, bias: Ball, data_format: Literal["NCHW", "NHWC"] = "NCHW") -> Ball:
    """The channels are on axis 1 or on the last axis, at any rank from 2."""
    require(x.ndim >= 2, "x must have at least two axes")
    axis = 1 if data_format == "NCHW" else x.ndim - 1
    require(bias.shape == (x.shape[axis],), "the bias must have one element for each channel")
    return x + alike(x, bias).reshape(bias.shape + (1,) * (x.ndim - 1 - axis))


@st.composite
def _matmuls(draw: st.DrawFn, dtype: str) -> Arguments:
    inner = draw(sizes())
    rows = draw(sizes(max_size=min(129, max(8200 // max(inner, 1), 1))))
    columns = draw(sizes(max_size=min(129, max(8200 // max(inner, rows, 1), 1))))
    room = max(8200 // max(rows * inner, inner * columns, rows * columns, 1), 1)
    batch = draw(shapes(max_rank=4, max_size=17, max_elements=room)) if draw(one_in(2)) else ()
    args: Arguments = {}
    for name, matrix in (("x", (rows, inner)), ("other", (inner, columns))):
        if draw(one_in(7)):
            args[name] = operand(draw, dtype, (inner,))
            continue
        transposed = args[f"transpose_{name}"] = draw(one_in(3))
        shape = draw(broadcastable_shapes(batch)) + (matrix[::-1] if transposed else matrix)
        args[name] = operand(draw, dtype, shape)
    return args


@st.composite
def _bias_adds(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2, max_rank=5))
    data_format = draw(st.sampled_from(("NCHW", "NHWC")))
    bias = operand(draw, dtype, (shape[1 if data_format == "NCHW" else -1],))
    return {"x": operand(draw, dtype, shape), "bias": bias, "data_format": data_format}


OPS = (
    Op("matmul", "linear", _matmuls, matmul, NUMBERS),
    Op("bias_add", "linear", _bias_adds, bias_add, NUMBERS),
)
