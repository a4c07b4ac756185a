"""The textbook layer norm, with a hand-written backward: `fuzzops run --target examples/layer_norm.py`."""

import torch
from torch.autograd.function import once_differentiable

import fuzzops


class LayerNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, normalized_shape, weight, bias, eps):
        row = tuple(range(-len(normalized_shape), 0))
        # float16 holds neither the squares nor a small eps.
        wide = x.to(torch.promote_types(x.dtype, torch.float32))
        centred = wide - wide.mean(row, keepdim=True)
        scale = torch.rsqrt((centred * centred).mean(row, keepdim=True) + eps)
        normal = centred * scale
        ctx.save_for_backward(normal, scale, weight)
        ctx.row, ctx.shape = row, normalized_shape
        y = normal if weight is None else normal * weight
        return (y if bias is None else y + bias).to(x.dtype)

    @staticmethod
    @once_differentiable
    def backward(ctx, upstream):
        normal, scale, weight = ctx.saved_tensors
        upstream = upstream.to(normal.dtype)
        g = upstream if weight is None else upstream * weight
        of_x = scale * (g - g.mean(ctx.row, keepdim=True) - normal * (g * normal).mean(ctx.row, keepdim=True))
        of_weight = (upstream * normal).sum_to_size(ctx.shape) if ctx.needs_input_grad[2] else None
        of_bias = upstream.sum_to_size(ctx.shape) if ctx.needs_input_grad[3] else None
        return of_x, None, of_weight, of_bias, None


@fuzzops.kernel(like="layer_norm", framework="torch")
def layer_norm(x, normalized_shape, weight=None, bias=None, eps=1e-5):
    return LayerNorm.apply(x, normalized_shape, weight, bias, eps)
