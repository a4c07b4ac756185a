"""What takes ONNX a few nodes, or a look at a dtype, to say."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from fuzzops.runners.onnx_graph import Value, constant, op


def type_code(dtype: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


def cast_to(x: Value, dtype: str) -> Any:
    return op.Cast(x, to=type_code(dtype))


def as_dtype(x: Value, dtype: str) -> Any:
    return x if x.dtype == dtype else cast_to(x, dtype)


def widened(x: Value) -> Any:
    """The catalogue sums integers in int64, and ONNX in their own dtype."""
    return x if x.dtype.startswith("float") else as_dtype(x, "int64")


def accumulator(x: Value) -> str:
    return "float64" if x.dtype == "float64" else "float32"


def filled(shape: Any, value: float, dtype: str) -> Any:
    return op.ConstantOfShape(shape, value=numpy_helper.from_array(np.array([value], dtype)))


def product(lengths: Any) -> Any:
    return (
        op.ReduceProd(lengths) if any(isinstance(length, Value) for length in lengths) else math.prod(lengths)
    )


def with_indices_in_planes(x: Value, pooled: Any) -> Any:
    """MaxPool's indices count through the whole batch."""
    return pooled[0], op.Mod(pooled[1], product(x.shape[2:]))


def unpooled(x: Value, indices: Value, kernel: Any, strides: Any, padding: Any) -> Any:
    """MaxUnpool's indices count through the whole batch too."""
    axes = zip(x.shape[2:], kernel, strides, padding, strict=False)
    plane = [op.Add(op.Mul(constant(n), step), size - step - 2 * side) for n, size, step, side in axes]
    area = op.ReduceProd(op.Concat(*(op.Reshape(length, [1]) for length in plane), axis=0))
    planes = op.Range(constant(0), op.ReduceProd(op.Shape(indices, end=2), keepdims=0), 1)
    starts = op.Reshape(op.Mul(planes, area), [*indices.shape[:2], *[1] * (indices.ndim - 2)], allowzero=1)
    places = op.Add(as_dtype(indices, "int64"), starts)
    return op.MaxUnpool(x, places, kernel_shape=kernel, strides=strides, pads=padding * 2)


def along_axis(index: Value, like: Value, dim: int) -> Any:
    """A vector of indices along `dim`, repeated to the shape of `like`."""
    lengths = [1] * like.ndim
    lengths[dim] = like.shape[dim]
    return op.Expand(op.Reshape(index, lengths, allowzero=1), op.Shape(like))


def put(x: Value, indices: Any, values: Value, reduction: str) -> Any:
    """ScatterND takes coordinates, and does not broadcast."""
    wide = [as_dtype(index, "int64") for index in indices]
    common = op.Shape(op.Max(*wide))
    places = op.Concat(*(op.Unsqueeze(op.Expand(index, common), [-1]) for index in wide), axis=-1)
    shape = op.Concat(common, op.Shape(x, start=len(wide)), axis=0)
    return op.ScatterND(x, places, op.Expand(values, shape), reduction=reduction)


def transformed(x: Value, length: int | None, dim: int, **attributes: int) -> Any:
    """DFT keeps the parts of a number on a last axis, which a negative `dim` must skip."""
    pairs = op.DFT(op.Unsqueeze(x, [-1]), length, dim - (dim < 0), **attributes)
    pairs.is_complex = True
    return pairs


def moved_order(rank: int, source: Any, destination: Any) -> list[int]:
    return list(np.moveaxis(np.empty(range(rank)), source, destination).shape)


def rectified_first(results: Any) -> Any:
    return (op.Relu(results[0]), *results[1:]) if isinstance(results, tuple) else op.Relu(results)


def chosen(results: Any, *wanted: bool) -> Any:
    kept = tuple(result for result, keep in zip(results, wanted, strict=True) if keep)
    return kept if len(kept) > 1 else kept[0]


def einsum_of(equation: str, *operands: Value) -> Any:
    return op.Einsum(*operands, equation=equation)
