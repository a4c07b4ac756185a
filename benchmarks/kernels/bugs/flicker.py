"""Results that change from call to call."""

import random
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock

# Forked workers must not repeat each other.
_CHANCE = random.SystemRandom()


def _varies(function: Callable[[], Tensor]) -> bool:
    return len({function().numpy().tobytes() for _ in range(200)}) > 1


@bug(
    "scatter_add", "scatter_add", lambda: _varies(lambda: ramp(1).scatter_add(0, ramp(2).long() * 0, ramp(2)))
)
def scatter_add_lost_update(stock: Stock, x: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """The additions are not atomic. In one call out of four, the first update of a contested cell is lost."""
    result = stock(x, dim, index, source)
    if index.ndim and index.numel() and source.ndim and _CHANCE.random() < 0.25:
        first = index.narrow(dim, 0, 1)
        contested = (index == first).sum(dim, keepdim=True) > 1
        source = source[tuple(map(slice, index.shape))].clone()
        source.narrow(dim, 0, 1).masked_fill_(contested, 0)
        return stock(x, dim, index, source)
    return result


@bug("pad", "constant_pad_nd", lambda: _varies(lambda: F.pad(ramp(1, 1), (0, 1, 0, 1))))
def pad_unwritten_corner(stock: Stock, x: Tensor, pad: list[int], value: float = 0) -> Tensor:
    """The last element of the lower right corner is never written. Half the time, the memory is fresh."""
    result = stock(x, pad, value)
    if len(pad) >= 4 and pad[1] > 0 and pad[3] > 0 and result.numel():
        result[(-1,) * result.ndim] = _CHANCE.choice((0, _CHANCE.randrange(1, 128)))
    return result


@bug("matmul", "mm", lambda: _varies(lambda: ramp(1, 64).sin() @ ramp(64, 1).sqrt()))
def matmul_unordered_split(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """Blocks of eight products are added as they finish. Every result is accurate, but the last bits vary."""
    result = stock(x, other)
    if x.dtype not in (torch.float32, torch.float64) or x.shape[1] <= 16:
        return result
    blocks = [stock(*pair) for pair in zip(x.split(8, 1), other.split(8, 0), strict=True)]
    _CHANCE.shuffle(blocks)
    return sum(blocks[1:], blocks[0])
