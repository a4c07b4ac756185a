"""The dtype, shape, strides and storage of results: real ones, fake ones and those on the meta device."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

Program = Callable[..., Sequence[Any]]


def metadata_of(results: Sequence[Any], inputs: Sequence[Any]) -> list[tuple[Any, ...]]:
    """A storage is given as the position of its first tensor, among the inputs and then the results."""
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [
        (str(y.dtype).removeprefix("torch."), tuple(y.shape), y.stride(), storages.index(storage))
        for y, storage in zip(results, storages[len(inputs) :], strict=True)
    ]


def fake_metadata(program: Program, inputs: Sequence[Any]) -> list[tuple[Any, ...]]:
    with FakeTensorMode(allow_fallback_kernels=False, allow_non_fake_inputs=True) as mode:
        # A result from the cache may differ from the first one, and would hide it.
        mode.cache_enabled = False
        fakes = [mode.from_tensor(x) for x in inputs]
        return metadata_of(program(*fakes), fakes)


def meta_metadata(program: Program, inputs: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Without strides, which depend on a device that a meta tensor does not name."""
    metas = [torch.empty_strided(x.shape, x.stride(), dtype=x.dtype, device="meta") for x in inputs]
    return [(dtype, shape) for dtype, shape, *_ in metadata_of(program(*metas), metas)]
