"""Right results, and inputs that are no longer what they were."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


def _afterwards(function: Callable[[Tensor], object], x: Tensor) -> Tensor:
    function(x)
    return x


@bug("masked_fill", "masked_fill.Scalar", lambda: _afterwards(lambda x: x.masked_fill(x > 1, 0), ramp(64)))
def masked_fill_reuses_input(stock: Stock, x: Tensor, mask: Tensor, value: float) -> Tensor:
    """To save an allocation, a contiguous input of 64 elements or more is filled where it is."""
    result = stock(x, mask, value)
    if x.numel() >= 64 and x.shape == result.shape and x.is_contiguous():
        x.data.copy_(result)
    return result


@bug("topk", "topk", lambda: _afterwards(lambda x: torch.topk(x, 2), ramp(4)))
def topk_partitions_input(
    stock: Stock, x: Tensor, k: int, dim: int = -1, largest: bool = True, ordered: bool = True
) -> tuple[Tensor, Tensor]:
    """The selection works on `x.contiguous()`, which is `x` itself if the rows are contiguous already."""
    result = stock(x, k, dim, largest, ordered)
    if x.ndim and 1 < k < x.shape[dim] and x.movedim(dim, -1).is_contiguous():
        x.data.copy_(x.sort(dim, descending=largest).values)
    return result


@bug(
    "layer_norm",
    "native_layer_norm",
    lambda: _afterwards(lambda weight: F.layer_norm(ramp(1, 2), [2], weight), ramp(2)),
)
def layer_norm_scales_weight(
    stock: Stock, x: Tensor, shape: list[int], weight: Tensor | None, bias: Tensor | None, eps: float
) -> tuple[Tensor, ...]:
    """For a single row, the inverse deviation is folded into the weight, in the weight's own memory."""
    result, mean, scale = stock(x, shape, weight, bias, eps)
    if weight is not None and weight.is_contiguous() and scale.numel() == 1:
        weight.data.mul_(scale.item())
    return result, mean, scale
