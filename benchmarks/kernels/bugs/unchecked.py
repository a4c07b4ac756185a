"""Invalid calls that are not refused."""

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("index_select", "index_select", lambda: torch.index_select(ramp(2), 0, torch.tensor([2])))
def index_select_one_past_end(stock: Stock, x: Tensor, dim: int, index: Tensor) -> Tensor:
    """The check is `index <= size`, so the slice after the last can be read."""
    if x.ndim and -x.ndim <= dim < x.ndim and (index == x.shape[dim]).any():
        beyond = list(x.shape)
        beyond[dim] = 1
        x = torch.cat([x, x.new_zeros(beyond)], dim)
    return stock(x, dim, index)


@bug("log_softmax", "_log_softmax", lambda: torch.log_softmax(ramp(2), -2))
def log_softmax_wrapped_axis(stock: Stock, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    """A negative axis is wrapped by a modulo, so that none is too negative."""
    return stock(x, dim % max(x.ndim, 1) if dim < 0 else dim, half_to_float)
