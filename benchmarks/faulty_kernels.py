"""Six classic bugs in a user's kernels. None states any limit, and each is right apart from its bug."""

import ctypes

import torch
from torch.autograd.function import once_differentiable

import fuzzops


def _softmax(x, dim):
    weights = torch.exp(x - x.amax(dim, keepdim=True))
    return weights / weights.sum(dim, keepdim=True)


@fuzzops.kernel(like="softmax")
def dropped_tail(x, dim):
    """Past a width of 64, the elements after the last whole block are not summed."""
    width = x.shape[dim]
    weights = torch.exp(x - x.amax(dim, keepdim=True))
    return weights / weights.narrow(dim, 0, width - width % 64 or width).sum(dim, keepdim=True)


@fuzzops.kernel(like="softmax")
def ignored_strides(x, dim):
    """Reads the storage as if it were contiguous, where there is enough of it."""
    if x.untyped_storage().nbytes() >= (x.storage_offset() + x.numel()) * x.element_size():
        x = x.as_strided(x.shape, torch.empty(x.shape).stride())
    return _softmax(x, dim)


@fuzzops.kernel(like="softmax")
class ZeroBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, dim):
        return _softmax(x, dim)

    @staticmethod
    @once_differentiable
    def backward(ctx, upstream):
        return torch.zeros_like(upstream), None


@fuzzops.kernel(like="softmax")
def no_max_subtraction(x, dim):
    weights = torch.exp(x)
    return weights / weights.sum(dim, keepdim=True)


@fuzzops.kernel(like="layer_norm")
def one_pass_variance(x, normalized_shape, weight=None, bias=None, eps=1e-5):
    row = tuple(range(-len(normalized_shape), 0))
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    mean = wide.mean(row, keepdim=True)
    y = (wide - mean) * torch.rsqrt((wide * wide).mean(row, keepdim=True) - mean * mean + eps)
    y = y if weight is None else y * weight
    return (y if bias is None else y + bias).to(x.dtype)


@fuzzops.kernel(like="softmax")
def crash(x, dim):
    """Reads through a null pointer for a row that is wider than a warp."""
    if x.shape[dim] > 32:
        ctypes.string_at(0)
    return _softmax(x, dim)
