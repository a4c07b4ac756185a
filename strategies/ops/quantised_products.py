"""Matrix products of integers, and of floats with quantised weights. None has a gradient."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import HALVES, Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.reference.ball import Ball

from .._choices import composed, pick
from .._shapes import MOST_ELEMENTS, sizes
from .._tensors import operand
from .formulas import any_of
from .linear import mm, sides
from .operands import Arguments, alike, cast
from .tempering import tempered

_ACTIVATIONS = ("float32", *HALVES)
_GROUP_SIZES = (32, 64, 128, 256)
_INT4_LEVELS = 16


def int_mm(x: Ball, other: Ball) -> Ball:
    """Of bytes, with sums in int32."""
    require(other.dtype == "int8", "the second matrix must be int8")
    return mm(cast(x, "int32"), cast(other, "int32"))


def _check_weight(x: Ball, weight: Ball) -> None:
    require(x.ndim == weight.ndim == 2, "the operands must be matrices", "rank")
    require(x.shape[1] == weight.shape[1], "the numbers of input features differ", "shape")
    require_size((x.shape[0], weight.shape[0]))


def weight_int8pack_mm(x: Ball, weight: Ball, scales: Ball) -> Ball:
    """`weight` has a row for each output feature, and `scales` a factor."""
    _check_weight(x, weight)
    require(weight.dtype == "int8", "the weight must be int8")
    require(alike(x, scales).size == weight.shape[0], "there must be a scale for each row", "shape")
    require(scales.ndim == 1, "the scales must be a vector")
    columns = cast(weight, x.dtype).swapaxes(0, 1)
    # A kernel may scale the weights or the sums. That matters to an infinite scale, and to an empty sum.
    unsafe = np.isinf(scales.value) if x.size else ~np.isfinite(scales.value)
    return any_of((x @ columns) * scales, x @ (columns * scales)).undecided(unsafe)


def weight_int4pack_mm(x: Ball, weight: Selector, group_size: int, scales_and_zeros: Ball) -> Ball:
    """An element of `weight`, from 0 to 15, stands for `(element - 8) * scale + zero`.

    `scales_and_zeros[group, row]` is that pair for `group_size` neighbours in a row.
    """
    _check_weight(x, weight)
    rows, features = weight.shape
    require(weight.dtype == "int32", "the weight must be int32")
    require(((weight.value >= 0) & (weight.value < _INT4_LEVELS)).all(), "a weight has more than four bits")
    require(group_size in _GROUP_SIZES and not features % group_size, "the groups do not fit")
    shape = (features // group_size, rows, 2)
    require(alike(x, scales_and_zeros).size == np.prod(shape), "each group needs a scale and a zero", "shape")
    require(scales_and_zeros.shape == shape, "the scales and zeros have another shape")
    scales, zeros = (Ball(scales_and_zeros.value[..., k].repeat(group_size, 0), x.dtype) for k in (0, 1))
    levels = x.constant(weight.value.T - _INT4_LEVELS // 2)
    # A kernel may also sum the two parts of the weights separately.
    result = any_of(x @ (levels * scales + zeros), x @ (levels * scales) + x @ zeros)
    is_infinite = np.isinf(x.value).any(1, keepdims=True) | np.isinf(scales_and_zeros.value).any((0, 2))
    return result.undecided(is_infinite)


@composed
def _integer_products(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, inner, columns, _ = sides(draw, dtype)
    return {"x": operand(draw, dtype, (rows, inner)), "other": operand(draw, "int8", (inner, columns))}


@composed
def _int8_weights(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, inner, columns, _ = sides(draw, dtype)
    return {
        "x": tempered(draw, dtype, (rows, inner), differentiable=False),
        "weight": operand(draw, "int8", (columns, inner)),
        "scales": tempered(draw, dtype, (columns,), differentiable=False),
    }


def _four_bits(values: Array) -> Array:
    return values % _INT4_LEVELS


@composed
def _int4_weights(draw: st.DrawFn, dtype: str) -> Arguments:
    group_size, groups = pick(draw, (32, 32, *_GROUP_SIZES)), pick(draw, (1, 1, 2, 3))
    columns = draw(sizes(min_size=1, max_size=min(MOST_ELEMENTS // (group_size * groups), 129)))
    return {
        "x": tempered(draw, dtype, (draw(sizes(max_size=17)), group_size * groups), differentiable=False),
        "weight": operand(draw, "int32", (columns, group_size * groups), restrict=_four_bits),
        "group_size": group_size,
        "scales_and_zeros": tempered(draw, dtype, (groups, columns, 2), differentiable=False),
    }


OPS = (
    Op("int_mm", "quantisation", _integer_products, int_mm, ("int8", "uint8")),
    Op("weight_int8pack_mm", "quantisation", _int8_weights, weight_int8pack_mm, _ACTIVATIONS),
    Op("weight_int4pack_mm", "quantisation", _int4_weights, weight_int4pack_mm, _ACTIVATIONS),
)
