"""Sums that are kept in a half type."""

from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug
from kernels.dispatch import Stock


def _running_sums(terms: Tensor) -> Tensor:
    """Along the first axis, rounded to the dtype after every step."""
    sums = terms.clone()
    for n in range(1, len(sums)):
        sums[n] += sums[n - 1]
    return sums


@bug("cumsum", "cumsum", lambda: torch.cumsum(torch.tensor([2048.0] + [1.0] * 8).half(), 0))
def cumsum_half_accumulator(stock: Stock, x: Tensor, dim: int, **options: Any) -> Tensor:
    """Each float16 output is the previous output plus an element."""
    result = stock(x, dim, **options)
    if result.dtype != torch.float16 or not x.ndim:
        return result
    return _running_sums(x.half().movedim(dim, 0)).movedim(0, dim)


@bug("mean", "mean.dim", lambda: torch.mean(torch.ones(300, 2, dtype=torch.bfloat16), 0))
def mean_outer_accumulator(
    stock: Stock, x: Tensor, dim: list[int] | None, keepdim: bool = False, **options: Any
) -> Tensor:
    """Over one axis that is not the last, bfloat16 rows are added up in the output."""
    result = stock(x, dim, keepdim, **options)
    outer = x.ndim > 1 and dim and len(dim) == 1 and dim[0] not in (-1, x.ndim - 1)
    if not (outer and x.numel() and x.dtype == result.dtype == torch.bfloat16):
        return result
    return (_running_sums(x.movedim(dim[0], 0))[-1] / x.shape[dim[0]]).reshape(result.shape)


@bug(
    "bmm",
    "bmm",
    lambda: torch.bmm(torch.tensor([[[2048.0] + [0.125] * 63]]).half(), torch.ones(1, 64, 1).half()),
)
def bmm_half_partial_sums(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """Blocks of eight products are summed in float32, but the blocks in float16."""
    result = stock(x, other)
    if x.dtype != torch.float16 or x.shape[2] <= 8:
        return result
    blocks = [stock(*pair) for pair in zip(x.split(8, 2), other.split(8, 1), strict=True)]
    return _running_sums(torch.stack(blocks))[-1]
