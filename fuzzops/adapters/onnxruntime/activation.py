"""ONNX Runtime: the activation family."""

from typing import Any

from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.onnxruntime._broadcasting import broadcasts_to

# These operators are specified to give zero wherever their comparisons are false, and so for NaN.
_KEEPING_NAN = "op.Where(op.IsNaN(x), x, {})"


def _slope_broadcasts(a: Any) -> bool:
    shape = list(a.weight.shape)
    if shape and a.x.ndim > 2:
        shape[1:1] = [1] * (a.x.ndim - 2)
    return broadcasts_to(shape, a.x.shape)


FAMILY = Family(
    spellings={
        **{
            name: f"op.{name.capitalize()}(x)"
            for name in ("relu", "selu", "sigmoid", "softplus", "softsign", "mish")
        },
        "relu6": "op.Clip(x, 0, 6)",
        "hardtanh": "op.Clip(x, min_val, max_val)",
        "threshold": _KEEPING_NAN.format("op.ThresholdedRelu(x, alpha=float(threshold))"),
        "softshrink": _KEEPING_NAN.format("op.Shrink(x, lambd=float(lambd), bias=float(lambd))"),
        "hardshrink": _KEEPING_NAN.format("op.Shrink(x, lambd=float(lambd))"),
        "leaky_relu": "op.LeakyRelu(x, alpha=float(negative_slope))",
        "prelu": """op.PRelu(x, weight if x.ndim in (1, 2) or not weight.ndim
        else op.Unsqueeze(weight, list(range(1, x.ndim - 1))) if x.ndim else op.Squeeze(weight, [0]))""",
        "elu": "op.Elu(x, alpha=float(alpha))",
        "celu": "op.Celu(x, alpha=float(alpha))",
        "hardsigmoid": "op.HardSigmoid(x, alpha=1 / 6)",
        "hardswish": "op.HardSwish(x)",
        "gelu": "op.Gelu(x, approximate=approximate)",
        "silu": "op.Mul(x, op.Sigmoid(x))",
    },
    exemptions=(
        Gap(
            "gelu",
            lambda a: (a.x.dtype, a.approximate) == ("float64", "tanh"),
            "the formula is specified with float32 constants",
            source="ONNX Gelu: its function body",
        ),
        Gap("threshold", lambda a: a.value != 0, "the value is zero", source="ONNX ThresholdedRelu"),
        Gap("softplus", lambda a: a.beta != 1, "there is no beta", source="ONNX Softplus"),
        Convention(
            "selu",
            lambda _: {"as_attributes": True},
            "gamma and alpha are float attributes",
            devices="!cpu",
            dtypes="float64",
            source="ONNX Selu",
        ),
        Convention(
            "hardsigmoid",
            lambda _: {"slope": 1 / 6},
            "the slope is a float attribute",
            devices="!cpu",
            dtypes="float64",
            source="ONNX HardSigmoid: alpha",
        ),
        Convention(
            "softplus", lambda _: {"threshold": 1e4}, "no threshold makes it linear", source="ONNX Softplus"
        ),
        Leniency(
            "invalid",
            "prelu",
            "the slope broadcasts along any axis",
            _slope_broadcasts,
            source="ONNX PRelu: slope",
        ),
        Leniency(
            "invalid",
            "softshrink",
            "any lambd is specified",
            lambda a: a.probe == "invalid range",
            source="the ONNX specification of Shrink, which gives lambd no range",
        ),
    ),
)
