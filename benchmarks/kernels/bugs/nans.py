"""Comparisons that lose a NaN."""

import math
from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("maximum", "maximum", lambda: torch.maximum(ramp(1), torch.tensor([math.nan])))
def maximum_second_nan(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """Like `std::max`, it returns the first operand when the second is NaN."""
    result = stock(x, other)
    return torch.where(other.isnan(), x.to(result.dtype), result)


@bug("amax", "amax", lambda: torch.amax(torch.tensor([1.0] * 7 + [math.nan])))
def amax_vector_nan(stock: Stock, x: Tensor, *args: Any) -> Tensor:
    """The scalar loop keeps a NaN. The vector loop, for eight elements and more, does not."""
    result = stock(x, *args)
    if x.is_floating_point() and x.numel() >= 8 * result.numel():
        return stock(x.masked_fill(x.isnan(), -math.inf), *args)
    return result


@bug("clamp", "clamp", lambda: torch.clamp(torch.tensor([math.nan]), 0, 1))
def clamp_nan_to_minimum(
    stock: Stock, x: Tensor, low: float | None = None, high: float | None = None
) -> Tensor:
    """With both bounds it is `fmin(fmax(x, low), high)`."""
    if x.is_floating_point() and low is not None and high is not None:
        x = x.masked_fill(x.isnan(), -math.inf)
    return stock(x, low, high)
