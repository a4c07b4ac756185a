"""The dtypes and shapes that ONNX infers for a model."""

from collections.abc import Callable, Sequence
from typing import Any

from fuzzops.runners.onnx_session import declared


def inferred_metadata(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Sequence[int],
    dynamic: Sequence[dict[int, int]],
) -> list[tuple[Any, ...]]:
    found = []
    for result in program(*declared(inputs, stored, dynamic)[0]):
        kind = result.kind.tensor_type
        shape = tuple(axis.dim_value if axis.HasField("dim_value") else None for axis in kind.shape.dim)
        found.append((result.dtype, shape if kind.HasField("shape") else None))
    return found
