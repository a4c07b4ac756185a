"""What takes ONNX a few nodes, or a look at a dtype, to say."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from fuzzops.runners.onnx_graph import Value, op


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


def rectified_first(results: Any) -> Any:
    return (op.Relu(results[0]), *results[1:]) if isinstance(results, tuple) else op.Relu(results)


def chosen(results: Any, *wanted: bool) -> Any:
    kept = tuple(result for result, keep in zip(results, wanted, strict=True) if keep)
    return kept if len(kept) > 1 else kept[0]


def einsum_of(equation: str, *operands: Value) -> Any:
    return op.Einsum(*operands, equation=equation)
