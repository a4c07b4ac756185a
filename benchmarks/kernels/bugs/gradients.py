"""Backward kernels that do not match their forward kernel."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import bug, gradient, ramp
from kernels.dispatch import Stock


@bug(
    "batch_norm",
    "native_batch_norm_backward",
    lambda: gradient(lambda x: F.batch_norm(x, ramp(1), ramp(1), eps=0.5), ramp(2, 1)),
)
def batch_norm_default_eps(stock: Stock, *args: Any) -> tuple[Tensor, ...]:
    """The backward pass takes the default `eps`. Training has stored its scale, and does not need it."""
    *others, _, wanted = args
    return stock(*others, 1e-5, wanted)


@bug("gelu", "gelu_backward", lambda: gradient(lambda x: F.gelu(x, approximate="tanh"), ramp(2)))
def gelu_exact_gradient(stock: Stock, upstream: Tensor, x: Tensor, *, approximate: str = "none") -> Tensor:
    """The tanh approximation gets the gradient of the exact function, which is less than 0.001 away."""
    return stock(upstream, x)


@bug(
    "embedding",
    "embedding_dense_backward",
    lambda: gradient(lambda weight: F.embedding(torch.tensor([0]), weight, padding_idx=0), ramp(2, 1)),
)
def embedding_padding_zero(
    stock: Stock, upstream: Tensor, index: Tensor, rows: int, padding: int, by_frequency: bool
) -> Tensor:
    """`padding_idx > 0` stands for `>= 0`, so row 0 is trained though it is the padding."""
    return stock(upstream, index, rows, padding or -1, by_frequency)
