"""PyTorch: quantisation, and float8."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import METADATA

_QUANTISED = "getattr(torch, 'q' + dtype)"
_ZEROS = "torch.zeros_like(scales, dtype=torch.int64) if zero_points is None else zero_points"
_AS_TENSORS = "torch.tensor(scale, device=device), torch.tensor(zero_point, dtype=torch.int32, device=device)"
_RESULT = "getattr(torch, out_dtype) if out_dtype else x.dtype"
_RECIPE = "F.ScalingType.RowWise if scale_a.ndim else F.ScalingType.TensorWise"
_WITH_QUANTISED_TENSORS = "quantize_per_tensor quantize_per_channel dequantize dequantize_per_channel"
_WITHOUT_META = f"""{_WITH_QUANTISED_TENSORS}
    fake_quantize_per_tensor_affine fake_quantize_per_channel_affine masked_softmax"""
_META = "https://pytorch.org/docs/stable/meta.html"
_FAKE = "torch.fake_quantize_per_tensor_affine"

FAMILY = Family(
    spellings={
        "quantize_per_tensor": f"torch.quantize_per_tensor(x, scale, zero_point, {_QUANTISED}).int_repr()",
        "quantize_per_channel": f"""torch.quantize_per_channel(
        x, scales, {_ZEROS}, axis, {_QUANTISED}).int_repr()""",
        "dequantize": "torch._make_per_tensor_quantized_tensor(x, scale, zero_point).dequantize()",
        "dequantize_per_channel": f"""torch._make_per_channel_quantized_tensor(
        x, scales, {_ZEROS}, axis).dequantize()""",
        "fake_quantize_per_tensor_affine": f"{_FAKE}(x, scale, zero_point, quant_min, quant_max)",
        "fake_quantize_per_channel_affine": """torch.fake_quantize_per_channel_affine(
        x, scale, zero_point, axis, quant_min, quant_max)""",
        "scaled_mm": """torch._scaled_mm(
        x, other, scale_a, scale_b, bias, out_dtype=getattr(torch, out_dtype) if out_dtype else None)""",
    },
    out="scaled_mm",
    variants={
        "quantize_per_tensor": [
            Variant(
                "with tensors as parameters",
                f"torch.quantize_per_tensor(x, {_AS_TENSORS}, {_QUANTISED}).int_repr()",
            )
        ],
        "fake_quantize_per_tensor_affine": [
            Variant("with tensors as parameters", f"{_FAKE}(x, {_AS_TENSORS}, quant_min, quant_max)")
        ],
        "scaled_mm": [
            Variant(
                "as F.scaled_mm",
                f"""F.scaled_mm(
                x, other, scale_a, {_RECIPE}, scale_b, {_RECIPE}, bias=bias, output_dtype={_RESULT})""",
            )
        ],
    },
    exemptions=(
        Gap(
            _WITH_QUANTISED_TENSORS,
            reason="a tensor of a quantised dtype has no meta tensor to be traced with",
            modes="!eager",
            source=f"{_META}: most operations can be performed on meta tensors, and not all",
        ),
        Refusal(
            "^UnsupportedOperatorException|there was no fake impl or Meta kernel",
            "the operator has no meta kernel",
            _WITHOUT_META,
            probed_by(METADATA),
            source=f"{_META}: most operations can be performed on meta tensors, and not all",
        ),
        Refusal(
            "must be (row|col)_major|divisible by 16|Expected inputs of BF16 type",
            "a meta kernel has the demands of the one for CUDA",
            "scaled_mm grouped_mm",
            lambda a: a.probe == f"{METADATA} on meta tensors",
            source=f"{_META}: where devices differ, CUDA is represented",
        ),
        Convention(
            "quantize_per_tensor quantize_per_channel",
            lambda _: {"any_tie": True},
            "a tie may go either way",
            source="torch.quantize_per_tensor, torch.quantize_per_channel: no rule for ties is promised",
        ),
        Convention(
            "cast scaled_mm",
            lambda _: {"saturates": True},
            "float8_e4m3fn saturates",
            lambda a: (getattr(a, "dtype", None) or a.out_dtype or a.x.dtype) == "float8_e4m3fn",
            source="torch/headeronly/util/Float8_e4m3fn.h: overflow and infinity give the largest number",
        ),
    ),
)
