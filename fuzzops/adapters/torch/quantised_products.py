"""PyTorch: products of integers, and with quantised weights."""

from fuzzops.adapters.family import Family

# The kernels for quantised weights ask their callers for these layouts.
_DENSE_ROWS = "x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format)"
# Sixteen rows are packed together.
_PADDED = [f"F.pad({name}, (0, 0, 0, -weight.shape[0] % 16))" for name in ("weight", "scales_and_zeros")]


def _int4(weight: str, scales: str) -> str:
    packed = f"torch._convert_weight_to_int4pack_for_cpu({weight}, 1)"
    return f"torch._weight_int4pack_mm_for_cpu(x.contiguous(), {packed}, group_size, {scales})"


FAMILY = Family(
    spellings={
        "int_mm": "torch._int_mm(x, other)",
        "weight_int8pack_mm": f"torch._weight_int8pack_mm({_DENSE_ROWS}, weight.contiguous(), scales)",
        "weight_int4pack_mm": f"""{_int4(*_PADDED)}[:, :weight.shape[0]]
        if weight.ndim == 2 and weight.shape[0] % 16 else {_int4("weight", "scales_and_zeros")}""",
    },
    out="int_mm",
)
