"""A residual add and an RMS norm in one pass over blocks: `fuzzops run --target examples/add_rms.py`."""

import torch
import torch.nn.functional as F

import fuzzops

BLOCK = 8192


def add_rms_reference(x, residual, weight, eps):
    s = x + residual
    return F.rms_norm(s, s.shape[-1:], weight, eps), s


@fuzzops.kernel(
    reference=add_rms_reference,
    shapes={"x": "B S D", "residual": "B S D", "weight": "D"},
    sizes={"D": [64, 4096, 14336]},
    args={"eps": [1e-5, 1e-6]},
)
def add_rms(x, residual, weight, eps):
    s = x.float() + residual.float()
    squares = sum(block.square().sum(-1, keepdim=True) for block in s.split(BLOCK, -1))
    return (s * torch.rsqrt(squares / s.shape[-1] + eps) * weight).to(x.dtype), s.to(x.dtype)
