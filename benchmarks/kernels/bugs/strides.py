"""Layouts that a kernel does not expect."""

from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import as_if_contiguous, bug, ramp
from kernels.dispatch import Stock


@bug("flip", "flip", lambda: torch.flip(ramp(3)[1:], [0]))
def flip_storage_offset(stock: Stock, x: Tensor, dims: list[int]) -> Tensor:
    """It reads from the start of the storage, not from that of the view."""
    return stock(x.as_strided(x.shape, x.stride(), 0), dims)


@bug("gather", "gather", lambda: torch.gather(ramp(2, 2), 0, torch.tensor([[0, 0], [1, 1]]).T))
def gather_strided_index(stock: Stock, x: Tensor, dim: int, index: Tensor, **options: Any) -> Tensor:
    """The strides of the data are respected, but not those of the index."""
    result = stock(x, dim, index, **options)
    if index.is_contiguous() or not x.ndim:
        return result
    return stock(x, dim, as_if_contiguous(index).clamp(0, x.shape[dim] - 1), **options)


@bug("cat", "cat", lambda: torch.cat([ramp(1, 2), ramp(2, 2).T]))
def cat_checks_first_layout(stock: Stock, tensors: list[Tensor], dim: int = 0) -> Tensor:
    """The path that copies whole blocks is chosen by the layout of the first input alone."""
    if tensors and tensors[0].is_contiguous():
        tensors = [tensor if tensor.is_contiguous() else as_if_contiguous(tensor) for tensor in tensors]
    return stock(tensors, dim)
