"""A softmax with a hand-written backward pass: `fuzzops run --target examples/softmax.py`."""

import torch

import fuzzops


class Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, dim):
        weights = torch.exp(x - x.amax(dim, keepdim=True))
        y = weights / weights.sum(dim, keepdim=True)
        ctx.save_for_backward(y)
        ctx.dim = dim
        return y

    @staticmethod
    def backward(ctx, upstream):
        (y,) = ctx.saved_tensors
        return y * (upstream - (upstream * y).sum(ctx.dim, keepdim=True)), None


@fuzzops.kernel(like="softmax", framework="torch")
def fused_softmax(x, dim):
    return Softmax.apply(x, dim)
