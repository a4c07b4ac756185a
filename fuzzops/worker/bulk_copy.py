"""Takes a vector of each dtype to a device, or back. One copy serves all if the framework can view bytes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Tensor
from fuzzops.worker.framework import Framework

_WIDEST = max(map(dtypes.itemsize, dtypes.ALL))


def _widest_first(vectors: Mapping[str, Any]) -> list[str]:
    """In this order, each vector is aligned to its elements."""
    return sorted(vectors, key=dtypes.itemsize, reverse=True)


def upload(framework: Framework, vectors: Mapping[str, Array]) -> dict[str, tuple[Any, int]]:
    """For each dtype a vector on the device, which begins with its storage, and where the values begin."""
    reinterpreted = framework.adapter.reinterpreted
    if not (reinterpreted and vectors):
        return {dtype: (framework.upload(Tensor(dtype, values)), 0) for dtype, values in vectors.items()}
    parts, starts, end = [], {}, 0
    for dtype in _widest_first(vectors):
        parts.append(dtypes.as_bytes(vectors[dtype], DTYPES[dtype]))
        starts[dtype] = end // dtypes.itemsize(dtype)
        end += parts[-1].size
    data = framework.upload(Tensor("uint8", np.concatenate([*parts, np.zeros(-end % _WIDEST, np.uint8)])))
    return {
        dtype: (framework.evaluate(reinterpreted, tensor=data, dtype=dtype), start)
        for dtype, start in starts.items()
    }


def download(framework: Framework, vectors: Mapping[str, Any]) -> dict[str, Array]:
    adapter = framework.adapter
    if not adapter.reinterpreted or len(vectors) < 2:
        return {dtype: framework.download(held).values for dtype, held in vectors.items()}
    parts = {
        dtype: framework.evaluate(adapter.reinterpreted, tensor=vectors[dtype], dtype="uint8")
        for dtype in _widest_first(vectors)
    }
    data = framework.download(framework.evaluate(adapter.joined, tensors=list(parts.values()))).values
    found, start = {}, 0
    for dtype, part in parts.items():
        found[dtype] = dtypes.from_bytes(data[start : start + part.shape[0]], DTYPES[dtype])
        start += part.shape[0]
    return found
