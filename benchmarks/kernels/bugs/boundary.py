"""Arguments at the edge of their range."""

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("tril", "tril", lambda: torch.tril(ramp(1, 4), 2))
def tril_wide_diagonal(stock: Stock, x: Tensor, diagonal: int = 0) -> Tensor:
    """The diagonal is clamped to the number of rows, which is harmless unless the matrix is wide."""
    return stock(x, min(diagonal, x.shape[-2]) if x.ndim >= 2 else diagonal)


@bug("avg_pool2d", "avg_pool2d", lambda: F.avg_pool2d(ramp(1, 2, 3), 2, ceil_mode=True))
def avg_pool2d_overhang(
    stock: Stock,
    x: Tensor,
    kernel: list[int],
    stride: list[int] | tuple[()] = (),
    padding: list[int] | int = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor: int | None = None,
) -> Tensor:
    """A window that `ceil_mode` lets hang over the padding is divided by its full size."""
    if ceil_mode and count_include_pad and divisor is None:
        divisor = kernel[0] * kernel[-1]
    return stock(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor)


@bug("softplus", "softplus", lambda: F.softplus(torch.tensor([30.0]), beta=0.1))
def softplus_unscaled_threshold(stock: Stock, x: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    """The threshold is compared with `x` instead of `beta * x`."""
    return stock(x, beta, threshold * beta if beta > 0 else threshold)
