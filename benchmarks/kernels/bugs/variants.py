"""In-place and `out=` forms that disagree with the plain form."""

from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("triu", "triu_", lambda: ramp(2, 2).T.triu_())
def triu_in_place_on_copy(stock: Stock, x: Tensor, diagonal: int = 0) -> Tensor:
    """It works on `x.contiguous()`, and does not copy the result back."""
    stock(x.contiguous(), diagonal)
    return x


@bug("exp", "exp.out", lambda: torch.exp(ramp(2), out=torch.zeros(4)[::2]))
def exp_out_strides(stock: Stock, x: Tensor, *, out: Tensor) -> Tensor:
    """`out` is written as if it were contiguous."""
    if out.shape != x.shape or out.is_contiguous() or 0 in out.stride():
        return stock(x, out=out)
    result = stock(x, out=torch.empty(out.shape, dtype=out.dtype))
    out.as_strided(result.shape, result.stride()).copy_(result)
    return out


@bug("cumsum", "cumsum.out", lambda: torch.cumsum(ramp(2), 0, out=torch.ones(2)))
def cumsum_out_not_cleared(stock: Stock, x: Tensor, dim: int, *, out: Tensor, **options: Any) -> Tensor:
    """The first element is added to what `out` held, instead of being stored."""
    if out.shape != x.shape or not x.ndim or not x.numel():
        return stock(x, dim, out=out, **options)
    held = out.narrow(dim, 0, 1).clone()
    return stock(x, dim, out=out, **options).add_(held)
