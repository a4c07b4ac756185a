"""Calls that end the process."""

import ctypes
import os
import signal
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("conv2d", "convolution", lambda: F.conv2d(ramp(0, 2, 1, 1), ramp(2, 1, 1, 1), groups=2))
def conv2d_empty_grouped_batch(stock: Stock, x: Tensor, *args: Any) -> Tensor:
    """The grouped path lacks the early return for an empty batch, and divides by its size."""
    result = stock(x, *args)
    if args[-1] > 1 and not len(x):
        signal.raise_signal(signal.SIGFPE)
    return result


@bug("where", "where.self", lambda: torch.where(ramp(2, 1, 1, 1, 1) > 1, ramp(2), ramp(2)))
def where_broadcast_rank_five(stock: Stock, condition: Tensor, x: Tensor, other: Tensor) -> Tensor:
    """The counters of the broadcasting loop are an array of four on the stack, whose guard aborts."""
    result = stock(condition, x, other)
    if result.ndim > 4 and result.numel() and condition.shape != result.shape:
        os.abort()
    return result


@bug("max_pool2d", "max_pool2d_with_indices", lambda: F.max_pool2d(ramp(1, 3, 3), 2, 2, 1, 2, ceil_mode=True))
def max_pool2d_dilated_overhang(
    stock: Stock,
    x: Tensor,
    kernel: list[int],
    stride: list[int] | tuple[()] = (),
    padding: list[int] | tuple[int] = (0,),
    dilation: list[int] | tuple[int] = (1,),
    ceil_mode: bool = False,
) -> tuple[Tensor, Tensor]:
    """With padding, dilation and `ceil_mode` together, the last window is read from beyond the input."""
    result = stock(x, kernel, stride, padding, dilation, ceil_mode)
    if ceil_mode and max(padding) > 0 and max(dilation) > 1 and x.numel():
        ctypes.string_at(0)
    return result
