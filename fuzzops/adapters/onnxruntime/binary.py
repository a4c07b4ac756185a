"""ONNX Runtime: arithmetic, comparisons and bitwise ops."""

from typing import Any

from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.onnxruntime._broadcasting import common_shape
from fuzzops.core.dtypes import FLOATS

_OPERATORS = {
    "mul": "Mul",
    "div": "Div",
    "remainder": "Mod",
    "maximum": "Max",
    "minimum": "Min",
    "eq": "Equal",
    "lt": "Less",
    "le": "LessOrEqual",
    "gt": "Greater",
    "ge": "GreaterOrEqual",
    **{f"bitwise_{name}": f"Bitwise{name.capitalize()}" for name in ("and", "or", "xor")},
}
_PROMOTING = f"{' '.join(_OPERATORS)} add sub ne fmod pow bitwise_left_shift bitwise_right_shift clamp"


def _promotes(a: Any) -> bool:
    dtype, *others = {tensor.dtype for tensor in tensors_of(a)}
    higher = () if dtype in FLOATS else (int, float) if dtype == "bool" else (float,)
    numbers = (getattr(a, name, None) for name in ("x", "other", "min", "max"))
    return bool(others) or any(type(number) in higher for number in numbers)


FAMILY = Family(
    spellings={
        **{name: f"op.{operator}(x, other)" for name, operator in _OPERATORS.items()},
        **{
            name: f"""op.{name.capitalize()}(x, other if alpha == 1
            else op.Mul(constant(other, x.dtype) if isinstance(other, (int, float)) else other, alpha))"""
            for name in ("add", "sub")
        },
        **{
            f"logical_{name}": f"op.{name.capitalize()}(as_dtype(x, 'bool'), as_dtype(other, 'bool'))"
            for name in ("and", "or", "xor")
        },
        **{
            f"bitwise_{side}_shift": f"op.BitShift(x, other, direction='{side.upper()}')"
            for side in ("left", "right")
        },
        "ne": "op.Not(op.Equal(x, other))",
        "fmod": "op.Mod(x, other, fmod=1)",
        "pow": """op.Pow(constant(x, other.dtype) if isinstance(x, (int, float)) else x,
        constant(other, x.dtype) if isinstance(other, (int, float)) else other)""",
        # Clip takes only single numbers, and an absent one stands for the largest finite number.
        "clamp": """op.Max(x, min) if max is None else op.Min(x, max) if min is None
        else op.Clip(x, min, max) if isinstance(min, (int, float)) or not min.ndim + max.ndim
        else op.Min(op.Max(x, min), max)""",
        "scale": """op.Add(op.Mul(x, scale), bias) if bias_after_scale
        else op.Mul(op.Add(x, bias), scale)""",
        "add_n": "op.Sum(*inputs)",
    },
    exemptions=(
        Gap(
            _PROMOTING,
            _promotes,
            "ONNX has no type promotion",
            source="ONNX Add, Less and the like: one type T for both operands. Pow has the type of its base",
        ),
        Gap(
            "div",
            lambda a: a.rounding_mode != (None if tensors_of(a)[0].dtype in FLOATS else "trunc"),
            "Div truncates integers, and does not round floats",
            source="ONNX Div",
        ),
        Gap(
            "bitwise_right_shift",
            lambda a: a.logical,
            "there is only the arithmetic shift",
            source="ONNX BitShift",
        ),
        Leniency(
            "invalid",
            "add_n",
            "Sum broadcasts",
            lambda a: common_shape(*(tensor.shape for tensor in a.inputs)) is not None,
            source="ONNX Sum",
        ),
        Refusal(
            "fmod attribute must be true",
            "before opset 28 floats have only fmod",
            "remainder",
            dtypes=FLOATS,
            source="ONNX Mod-13: fmod",
        ),
    ),
)
