"""Calls that never return."""

import math
import threading
from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


def _spin() -> None:
    while True:
        pass


@bug(
    "remainder", "remainder.Tensor", lambda: torch.remainder(torch.tensor([math.inf]).half(), ramp(1).half())
)
def remainder_of_infinity(stock: Stock, x: Tensor, other: Tensor | float) -> Tensor:
    """The half types subtract multiples of the divisor until little is left, which infinity never is."""
    result = stock(x, other)
    half = result.dtype in (torch.float16, torch.bfloat16)
    if half and result.numel() and torch.as_tensor(x).isinf().any():
        _spin()
    return result


@bug("sort", "sort.stable", lambda: torch.sort(torch.ones(17)))
def sort_equal_keys(stock: Stock, x: Tensor, *, dim: int = -1, **options: Any) -> tuple[Tensor, Tensor]:
    """Rows too long for insertion sort are partitioned, which makes no progress if all keys are equal."""
    values, indices = stock(x, dim=dim, **options)
    if x.ndim and x.shape[dim] > 16 and (values.select(dim, 0) == values.select(dim, -1)).any():
        _spin()
    return values, indices


@bug("argwhere", "nonzero", lambda: torch.argwhere(torch.zeros(2, 2)))
def argwhere_waits_for_nothing(stock: Stock, x: Tensor) -> Tensor:
    """The writer waits for the first block of indices, and none comes from a matrix of zeros."""
    result = stock(x)
    if x.ndim >= 2 and x.numel() and not len(result):
        threading.Event().wait()
    return result
