import torch
import torch.nn.functional as F
from declaring import declare


def to_int8(x):
    scale = x.float().abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
    return (x.float() / scale).round().clamp(-127, 127).to(torch.int8), scale


def fused_int8(variant):
    def kernel(x):
        h = x.float()
        top = (h if variant == "maximum_without_abs" else h.abs()).amax(-1, keepdim=True)
        top = top if variant == "zero_rows_divide_by_zero" else top.clamp(min=1e-8)
        scaled = h * (127 / top)
        whole = scaled.trunc() if variant == "truncates" else scaled.round()
        return whole.clamp(-127, 127).to(torch.int8), top * (1 / 127)

    return kernel


declare(
    globals(),
    fused_int8,
    wrong=("maximum_without_abs", "zero_rows_divide_by_zero", "truncates"),
    right=("int8_by_the_reciprocal",),
    usual={"N": 16, "D": 4096},
    reference=to_int8,
    shapes={"x": "N D"},
    backward=False,
)


def to_float8_blocks(x):
    blocks = x.float().unflatten(-1, (-1, 128))
    scales = blocks.abs().amax(-1, keepdim=True).clamp(min=1e-4) / 448
    return {"values": (blocks / scales).flatten(-2).to(torch.float8_e4m3fn), "scales": scales.squeeze(-1)}


def fused_float8(variant):
    def kernel(x):
        values, scales = [], []
        for block in x.float().split(128, -1):
            scales.append(block.abs().amax(-1, keepdim=True).clamp(min=1e-4) * (1 / 448))
            scaled = block * (1 / scales[-1])
            if variant == "subnormals_flushed":
                scaled = torch.where(scaled.abs() < 2**-6, 0, scaled)
            values.append(scaled.clamp(-448, 448))
        scales = torch.cat(scales, -1)
        if variant == "scales_by_columns":
            scales = scales.T.reshape(scales.shape)
        return {"values": torch.cat(values, -1).to(torch.float8_e4m3fn), "scales": scales}

    return kernel


declare(
    globals(),
    fused_float8,
    wrong=("subnormals_flushed", "scales_by_columns"),
    right=("float8_blocks",),
    usual={"N": 16, "K": 8},
    reference=to_float8_blocks,
    shapes={"x": "N 128*K"},
    backward=False,
)


def int8_linear(x, weight, scales, zeros):
    return F.linear(x, ((weight.float() - zeros[:, None]) * scales[:, None]).to(x.dtype))


def fused_int8_linear(variant):
    def kernel(x, weight, scales, zeros):
        if variant == "zero_point_in_int8":
            shifted = (weight - zeros[:, None]).float()
        else:
            shifted = weight.float().clamp(min=-127) - zeros[:, None]
        return (x.float() @ shifted.T * scales).to(x.dtype)

    return kernel


declare(
    globals(),
    fused_int8_linear,
    wrong=("zero_point_in_int8", "least_weight_clamped"),
    usual={"N": 16, "D": 256, "M": 64},
    reference=int8_linear,
    shapes={"x": "N D", "weight": "M D", "scales": "M", "zeros": "M"},
    dtypes={"weight": "int8", "zeros": "int8", "scales": "float32"},
    values={"scales": (1e-4, 0.1), "zeros": (-8, 8)},
    backward=False,
)
