"""ONNX Runtime: quantisation, and rotary embeddings."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family


def _zeros(dtype: str) -> str:
    return f"None if zero_points is None else cast_to(zero_points, {dtype})"


FAMILY = Family(
    spellings={
        "int_mm": "op.MatMulInteger(x, other)",
        "quantize_per_tensor": """op.QuantizeLinear(
        x, constant(scale, 'float32'), constant(zero_point, dtype))""",
        "quantize_per_channel": f"""op.QuantizeLinear(
        x, scales, {_zeros("dtype")}, axis=axis, output_dtype=type_code(dtype))""",
        "dequantize": "op.DequantizeLinear(x, constant(scale, 'float32'), zero_point)",
        "dequantize_per_channel": f"op.DequantizeLinear(x, scales, {_zeros('x.dtype')}, axis=axis)",
        "rotary_embedding": """op.RotaryEmbedding(x, cos_cache, sin_cache, position_ids,
        interleaved=int(interleaved), num_heads=num_heads, rotary_embedding_dim=rotary_embedding_dim)""",
    },
    exemptions=(
        Leniency(
            "invalid",
            "int_mm",
            "the product takes other ranks too",
            breaks("rank"),
            source="ONNX MatMulInteger",
        ),
        Gap(
            "quantize_per_tensor quantize_per_channel",
            lambda a: a.dtype == "int32",
            "nothing is quantised to int32",
            source="ONNX QuantizeLinear: T3",
        ),
        Gap(
            "dequantize dequantize_per_channel",
            lambda a: getattr(a, "zero_point", None) or getattr(a, "zero_points", None),
            "int32 has no zero point",
            dtypes="int32",
            source="ONNX DequantizeLinear",
        ),
    ),
)
