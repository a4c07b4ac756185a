import torch
import torch.nn.functional as F
from declaring import declare
from torch.autograd.function import once_differentiable


def add_rms_norm(x, residual, weight, eps):
    s = x + residual
    return F.rms_norm(s, s.shape[-1:], weight, eps), s


def fused_add_rms(variant):
    class Fused(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, residual, weight, eps):
            s = x.float() + residual.float()
            squares = s.to(x.dtype).square().float() if variant == "squares_in_half" else s.square()
            if variant == "one_block_of_8192":
                squares = squares[..., :8192]
            mean = squares.sum(-1, keepdim=True) / s.shape[-1]
            scale = 1 / (mean.sqrt() + eps) if variant == "eps_outside_the_root" else (mean + eps).rsqrt()
            ctx.save_for_backward(s, weight, scale)
            normed = (s * scale).to(x.dtype) if variant == "rms_rounded_before_weight" else s * scale
            return (normed * weight).to(x.dtype), s.to(x.dtype)

        @staticmethod
        @once_differentiable
        def backward(ctx, g, of_sum):
            s, weight, scale = ctx.saved_tensors
            normed, scaled = s * scale, g.float() * weight.float()
            dx = scale * (scaled - normed * (scaled * normed).mean(-1, keepdim=True))
            dx = (dx if variant == "residual_gradient_lost" else dx + of_sum).to(g.dtype)
            rows = (g.float() * normed).reshape(-1, s.shape[-1])
            dw = (rows[:32] if variant == "weight_gradient_of_32_rows" else rows).sum(0)
            return dx, dx, dw.to(g.dtype), None

    return lambda x, residual, weight, eps: Fused.apply(x, residual, weight, eps)


declare(
    globals(),
    fused_add_rms,
    wrong=(
        "squares_in_half",
        "one_block_of_8192",
        "eps_outside_the_root",
        "residual_gradient_lost",
        "weight_gradient_of_32_rows",
    ),
    right=("fused_add_rms", "rms_rounded_before_weight"),
    usual={"B": 2, "S": 16, "D": 4096},
    reference=add_rms_norm,
    shapes={"x": "B S D", "residual": "B S D", "weight": "D"},
    sizes={"D": [64, 100, 4096, 14336]},
    args={"eps": [1e-5, 1e-6]},
)


def layer_norm(x, weight, bias):
    h = x.float()
    centred = h - h.mean(-1, keepdim=True)
    return (centred * torch.rsqrt(centred.pow(2).mean(-1, keepdim=True) + 1e-5) * weight + bias).to(x.dtype)


def fused_layer_norm(variant):
    def kernel(x, weight, bias):
        width = x.shape[-1]
        if variant == "rows_taken_for_dense":
            x = x.as_strided(x.shape, (width, 1)) if x.stride() == (1, x.shape[0]) else x
        h = x.float()
        variance, mean = torch.var_mean(h, -1, correction=0, keepdim=True)
        if variant == "one_pass_variance":
            variance = (h * h).mean(-1, keepdim=True) - mean * mean
        elif variant == "unbiased_variance":
            variance = variance * (width / max(width - 1, 1))
        elif variant == "padding_in_the_variance":
            variance = variance + mean * mean * (-width % 64 / width)
        scale = weight.float() / (variance + 1e-5).sqrt()
        return (h * scale + (bias.float() - mean * scale)).to(x.dtype)

    return kernel


declare(
    globals(),
    fused_layer_norm,
    wrong=("rows_taken_for_dense", "one_pass_variance", "unbiased_variance", "padding_in_the_variance"),
    right=("layer_norm_as_scale_and_shift",),
    usual={"N": 32, "D": 4096},
    reference=layer_norm,
    shapes={"x": "N D", "weight": "D", "bias": "D"},
)
