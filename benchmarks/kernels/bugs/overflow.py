"""Intermediate values that leave the range of their type, though the result does not."""

from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug
from kernels.dispatch import Stock


@bug("logsumexp", "logsumexp", lambda: torch.logsumexp(torch.tensor([100.0, 100.0]), 0))
def logsumexp_unshifted(stock: Stock, x: Tensor, dim: list[int], keepdim: bool = False) -> Tensor:
    """The maximum is not taken out first."""
    result = stock(x, dim, keepdim)
    if not x.is_floating_point() or not x.numel():
        return result
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    return wide.exp().sum(dim, keepdim).log().to(result.dtype)


@bug("softmax", "_softmax", lambda: torch.softmax(torch.tensor([-200.0, -201.0]), 0))
def softmax_maximum_from_zero(stock: Stock, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    """The running maximum starts at 0, so a row that is all very negative underflows to 0 / 0."""
    result = stock(x, dim, half_to_float)
    if not x.numel():
        return result
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    powers = wide.exp()
    unshifted = (powers / powers.sum(dim, keepdim=True)).to(result.dtype)
    return torch.where(wide.amax(dim, keepdim=True) < 0, unshifted, result)


@bug("sum", "sum.dim_IntList", lambda: torch.sum(torch.tensor([2**31 - 1, 1], dtype=torch.int32), 0))
def sum_wraps_at_32_bits(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Tensor:
    """int32 is widened after the sum instead of before it."""
    result = stock(x, *args, **options)
    return result.int().long() if (x.dtype, result.dtype) == (torch.int32, torch.int64) else result
