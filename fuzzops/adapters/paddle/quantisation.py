"""PaddlePaddle: quantisation, float8 and SwiGLU."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FLOAT8

# Its scale is the value of the highest level, and it holds the levels in floats.
_PER_TENSOR = "paddle.to_tensor([scale * 127], 'float32'), paddle.to_tensor([zero_point], 'float32')"
_PER_CHANNEL = (
    "scales * 127, paddle.zeros_like(scales) if zero_points is None else zero_points.astype('float32')"
)


def _linear(name: str, grid: str, axis: str) -> str:
    return f"""paddle._legacy_C_ops.{name}_linear(
    x, {grid}, 'quant_axis', {axis}, 'bit_length', 8, 'qmin', -128, 'qmax', 127)"""


FAMILY = Family(
    spellings={
        "quantize_per_tensor": _linear("quantize", _PER_TENSOR, "-1") + ".astype(dtype)",
        "quantize_per_channel": _linear("quantize", _PER_CHANNEL, "axis") + ".astype(dtype)",
        "dequantize": _linear("dequantize", _PER_TENSOR, "-1"),
        "dequantize_per_channel": _linear("dequantize", _PER_CHANNEL, "axis"),
        "silu_and_mul": "F.swiglu(x, other)",
    },
    exemptions=(
        Gap(
            "cast",
            lambda a: a.x.dtype in FLOAT8 or a.dtype in FLOAT8,
            "a program takes and gives NumPy arrays, which have no float8",
            modes="static inference passes",
            source="paddle.static.Executor.run: feed and return_numpy",
        ),
        Gap(
            "quantize_per_tensor quantize_per_channel dequantize dequantize_per_channel",
            lambda a: getattr(a, "dtype", a.x.dtype) != "int8",
            "the levels are those of a signed byte",
            source="paddle.nn.quant.format.LinearQuanter: bit_length gives a signed range",
        ),
        Convention(
            "cast",
            lambda _: {"saturates": True},
            "float8 saturates",
            lambda a: a.dtype in FLOAT8,
            source="ONNX Cast: saturate, the one of the two rules for float8 that paddle/phi/common declares",
        ),
    ),
)
