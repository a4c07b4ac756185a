import torch
from declaring import declare
from torch.autograd.function import once_differentiable

import fuzzops


def rope(x, positions, base):
    half = x.shape[-1] // 2
    angles = positions[..., None, None].float() * base ** (-torch.arange(half).float() / half)
    cos, sin = (torch.cat([t, t], -1).to(x.dtype) for t in (angles.cos(), angles.sin()))
    return x * cos + torch.cat([-x[..., half:], x[..., :half]], -1) * sin


def fused_rope(variant):
    tables = {}

    def rotated(x, angles):
        if variant == "interleaved_pairs":
            a, b = x.float()[..., 0::2], x.float()[..., 1::2]
        else:
            a, b = x.float().chunk(2, -1)
        if variant == "rope_in_complex_numbers":
            turned = torch.complex(a, b) * torch.polar(torch.ones_like(angles), angles)
            return torch.cat([turned.real, turned.imag], -1).to(x.dtype)
        cos, sin = angles.cos(), angles.sin()
        out = torch.cat([a * cos - b * sin, b * cos + a * sin], -1).to(x.dtype)
        if variant == "heads_past_16_not_rotated":
            out[:, :, 16:] = x[:, :, 16:]
        return out

    class Rope(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, angles):
            ctx.angles = angles
            return rotated(x, angles)

        @staticmethod
        @once_differentiable
        def backward(ctx, g):
            return rotated(g, ctx.angles if variant == "backward_turns_forward" else -ctx.angles), None

    def kernel(x, positions, base):
        half = x.shape[-1] // 2
        rates = 1 / base ** (torch.arange(0, 2 * half, 2).float() / (2 * half))
        if variant == "table_cached_without_its_base":
            rates = tables.setdefault(half, rates)
        if variant == "positions_of_the_first_row":
            positions = positions[:1]
        elif variant == "positions_wrap_at_4096":
            positions = positions % 4096
        places = positions.to(x.dtype if variant == "positions_in_half" else torch.float32)
        return Rope.apply(x, places[..., None, None].float() * rates)

    return kernel


declare(
    globals(),
    fused_rope,
    wrong=(
        "interleaved_pairs",
        "heads_past_16_not_rotated",
        "backward_turns_forward",
        "table_cached_without_its_base",
        "positions_of_the_first_row",
        "positions_wrap_at_4096",
        "positions_in_half",
    ),
    right=("fused_rope", "rope_in_complex_numbers"),
    usual={"B": 2, "S": 32, "H": 8, "D": 64},
    reference=rope,
    shapes={"x": "B S H D", "positions": "B S"},
    sizes={"D": [8, 64, 128]},
    args={"base": [10000.0, 500000.0]},
    values={"positions": fuzzops.indices(8192)},
)
