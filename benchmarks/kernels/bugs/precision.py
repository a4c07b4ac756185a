"""Formulas that are right on paper."""

import ctypes

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("log1p", "log1p", lambda: torch.log1p(torch.tensor([1e-10])))
def log1p_by_log(stock: Stock, x: Tensor) -> Tensor:
    """In float32 it is `log(1 + x)`."""
    return torch.log(1 + x) if x.dtype == torch.float32 else stock(x)


@bug("var", "var.correction", lambda: torch.var(torch.tensor([10000.0, 10001.0])))
def var_one_pass(
    stock: Stock,
    x: Tensor,
    dim: list[int] | None = None,
    *,
    correction: float | None = None,
    keepdim: bool = False,
) -> Tensor:
    """The mean of the squares less the square of the mean, which cancels when the mean is large."""
    result = stock(x, dim, correction=correction, keepdim=keepdim)
    count = x.numel() // max(result.numel(), 1)
    freedom = count - (1 if correction is None else correction)
    if x.dtype not in (torch.float32, torch.float64) or not count or freedom <= 0:
        return result
    spread = (x * x).mean(dim, keepdim) - x.mean(dim, keepdim) ** 2
    return spread.clamp_min(0) * (count / freedom)


@bug("add", "add.Tensor", lambda: torch.add(ramp(1).double(), ramp(1).double(), alpha=0.1))
def add_single_alpha(stock: Stock, x: Tensor, other: Tensor | float, *, alpha: float = 1) -> Tensor:
    """`alpha` is passed on as a float32, whatever the dtype."""
    return stock(x, other, alpha=ctypes.c_float(alpha).value if isinstance(alpha, float) else alpha)
