import math

import torch
import torch.nn.functional as F
from declaring import declare
from torch.autograd.function import once_differentiable


def swiglu_mlp(x, gate, up, down):
    return F.linear(F.silu(F.linear(x, gate)) * F.linear(x, up), down)


def fused_mlp(variant):
    class SwiGLU(torch.autograd.Function):
        shared = None

        @staticmethod
        def forward(ctx, a, b):
            SwiGLU.shared = a, b
            ctx.save_for_backward(a, b)
            h = a.float()
            sigmoid = h.exp() / (1 + h.exp()) if variant == "sigmoid_overflows" else h.sigmoid()
            return (h * sigmoid * b).to(a.dtype)

        @staticmethod
        @once_differentiable
        def backward(ctx, g):
            saved = SwiGLU.shared if variant == "saves_in_the_class" else ctx.saved_tensors
            a, b = (t.float() for t in saved)
            sigmoid = a.sigmoid()
            slope = (
                sigmoid if variant == "slope_without_its_second_term" else sigmoid * (1 + a * (1 - sigmoid))
            )
            db = g * a * sigmoid
            if variant == "up_gradient_needs_the_gates" and not ctx.needs_input_grad[0]:
                db = torch.zeros_like(db)
            return (g * slope * b).to(g.dtype), db.to(g.dtype)

    def kernel(x, gate, up, down):
        if variant == "mlp_with_one_projection":
            return SwiGLU.apply(*(x @ torch.cat([gate, up]).T).chunk(2, -1)) @ down.T
        width = len(gate) - len(gate) % 64 if variant == "last_tile_dropped" and len(gate) > 64 else len(gate)
        tiles = (slice(start, start + 64) for start in range(0, width, 64))
        if variant not in ("last_tile_dropped", "mlp_in_tiles"):
            tiles = [slice(None)]
        parts = (SwiGLU.apply(x @ gate[t].T, x @ up[t].T).float() @ down[:, t].float().T for t in tiles)
        return sum(parts).to(x.dtype)

    return kernel


declare(
    globals(),
    fused_mlp,
    wrong=(
        "sigmoid_overflows",
        "saves_in_the_class",
        "slope_without_its_second_term",
        "up_gradient_needs_the_gates",
        "last_tile_dropped",
    ),
    right=("mlp_with_one_projection", "mlp_in_tiles"),
    usual={"N": 16, "D": 64, "I": 256},
    reference=swiglu_mlp,
    shapes={"x": "N D", "gate": "I D", "up": "I D", "down": "D I"},
)


def geglu(a, b):
    return F.gelu(a, approximate="tanh") * b


def fused_geglu(variant):
    def kernel(a, b):
        h = a.float()
        if variant == "erf_for_tanh":
            return (F.gelu(h) * b).to(a.dtype)
        cubic = 0.04715 if variant == "mistyped_constant" else 0.044715
        return (h * torch.sigmoid(2 * math.sqrt(2 / math.pi) * h * (1 + cubic * h * h)) * b).to(a.dtype)

    return kernel


declare(
    globals(),
    fused_geglu,
    wrong=("erf_for_tanh", "mistyped_constant"),
    right=("geglu_by_a_sigmoid",),
    usual={"N": 16, "I": 11008},
    reference=geglu,
    shapes={"a": "N I", "b": "N I"},
    sizes={"I": [7, 256, 11008]},
)
