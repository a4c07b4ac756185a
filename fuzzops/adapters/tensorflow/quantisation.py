"""TensorFlow: quantisation, and float8."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FLOAT8, FLOATS

_PER_TENSOR = "scales=float(scale), zero_points=zero_point"
_PER_CHANNEL = """scales=scales, quantization_axis=axis,
    zero_points=tf.zeros_like(scales, tf.int32) if zero_points is None else tf.cast(zero_points, tf.int32)"""
_BITS = "num_bits=len(f'{quant_max - quant_min:b}'), narrow_range=(quant_max - quant_min) % 2 == 0"
_ENDS = ", ".join(f"tf.cast({end} - zero_point, tf.float32) * scale" for end in ("quant_min", "quant_max"))
_SPANS = {2**bits - fewer for bits in range(2, 17) for fewer in (1, 2)}
_FAKES = "fake_quantize_per_tensor_affine fake_quantize_per_channel_affine"


def _range(dtype: str) -> str:
    return f"quantization_min_val={dtype}.min, quantization_max_val={dtype}.max"


def _quantised(grid: str) -> str:
    levels = _range("getattr(tf, dtype)")
    return f"tf.bitcast(tf.raw_ops.UniformQuantize(input=x, {grid}, Tout='q' + dtype, {levels}), dtype)"


def _dequantised(grid: str) -> str:
    given = "tf.bitcast(x, 'q' + x.dtype.name)"
    return f"tf.raw_ops.UniformDequantize(input={given}, {grid}, Tout=tf.float32, {_range('x.dtype')})"


FAMILY = Family(
    spellings={
        "int_mm": "tf.matmul(x, other, output_type=tf.int32)",
        "quantize_per_tensor": _quantised(_PER_TENSOR),
        "quantize_per_channel": _quantised(_PER_CHANNEL),
        "dequantize": _dequantised(_PER_TENSOR),
        "dequantize_per_channel": _dequantised(_PER_CHANNEL),
        "fake_quantize_per_tensor_affine": f"""tf.quantization.fake_quant_with_min_max_args(
        x, (quant_min - zero_point) * scale, (quant_max - zero_point) * scale, {_BITS})""",
        "fake_quantize_per_channel_affine": f"""tf.quantization.fake_quant_with_min_max_vars_per_channel(
        x, {_ENDS}, {_BITS})""",
    },
    exemptions=(
        Gap(
            "cast",
            lambda a: {a.x.dtype, a.dtype} & {*FLOAT8} and {a.x.dtype, a.dtype} - {*FLOAT8, *FLOATS},
            "float8 is cast only to and from floats",
            source="tf.cast: the dtypes that it promises, among which float8 is not",
        ),
        Leniency(
            "invalid", "int_mm", "the product takes other ranks too", breaks("rank"), source="tf.matmul"
        ),
        Gap(
            _FAKES,
            lambda a: a.x.dtype != "float32" or a.quant_max - a.quant_min not in _SPANS,
            "float32 is quantised to the levels of 2 to 16 bits, or to all but the lowest",
            source="tf.quantization.fake_quant_with_min_max_args",
        ),
        Gap(
            "fake_quantize_per_channel_affine",
            lambda a: a.x.ndim not in (1, 2, 4) or a.axis != a.x.ndim - 1,
            "the channels are the last of one, two or four axes",
            source="tf.quantization.fake_quant_with_min_max_vars_per_channel",
        ),
        Convention(
            "quantize_per_tensor quantize_per_channel",
            lambda _: {"any_tie": True},
            "a half is added, and the sum rounded down",
            source="tf.raw_ops.UniformQuantize: its formula",
        ),
        Convention(
            _FAKES,
            lambda _: {"by_range": True},
            "the grid follows from min and max, beyond which no gradient passes",
            source="tf.quantization.fake_quant_with_min_max_args, and its gradient",
        ),
    ),
)
