"""The elements that are left over after the last full vector."""

from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("abs", "abs", lambda: torch.abs(-ramp(17)))
def abs_last_of_tail(stock: Stock, x: Tensor) -> Tensor:
    """The mask of the tail is one lane short, so that its last element keeps its sign."""
    result = stock(x)
    if x.dtype == torch.float32 and x.is_contiguous() and x.numel() > 16 and x.numel() % 16:
        result.view(-1)[-1] = x.view(-1)[-1]
    return result


@bug("sum", "sum.dim_IntList", lambda: torch.sum(ramp(129), 0))
def sum_unrolled_tail(
    stock: Stock, x: Tensor, dim: list[int] | None, keepdim: bool = False, **options: Any
) -> Tensor:
    """The loop for rows of 128 and more takes four vectors at a time, and forgets what is left."""
    if x.ndim and x.shape[-1] >= 128 and x.stride(-1) == 1 and (not dim or {-1, x.ndim - 1} & set(dim)):
        x = x[..., : x.shape[-1] // 32 * 32]
    return stock(x, dim, keepdim, **options)


@bug("addmm", "addmm", lambda: torch.addmm(ramp(1), ramp(1, 11), ramp(11, 1)))
def addmm_remainder_of_three(stock: Stock, bias: Tensor, x: Tensor, other: Tensor, **options: Any) -> Tensor:
    """The inner loop is unrolled by four, and the branch for a remainder of three does only two."""
    result = stock(bias, x, other, **options)
    if x.shape[1] > 8 and x.shape[1] % 4 == 3:
        return stock(bias, x[:, :-1], other[:-1], **options)
    return result
