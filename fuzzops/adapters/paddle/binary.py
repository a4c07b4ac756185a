"""PaddlePaddle: arithmetic, comparisons and bitwise ops."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import is_mixed, tensors_of
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FLOATS, FORMATS
from fuzzops.core.probes import IN_PLACE, OUT
from fuzzops.core.tensor import Tensor

_NUMBER = "isinstance(x, (int, float)) or isinstance(other, (int, float))"
# Paddle's name, and the operator that its users write with a Python number.
_OPERATORS = {
    "add": ("add", "+"),
    "sub": ("subtract", "-"),
    "mul": ("multiply", "*"),
    "div": ("divide", "/"),
    "floor_divide": ("floor_divide", "//"),
    "remainder": ("remainder", "%"),
    "pow": ("pow", "**"),
    "eq": ("equal", "=="),
    "ne": ("not_equal", "!="),
    "lt": ("less_than", "<"),
    "le": ("less_equal", "<="),
    "gt": ("greater_than", ">"),
    "ge": ("greater_equal", ">="),
    "bitwise_and": ("bitwise_and", "&"),
    "bitwise_or": ("bitwise_or", "|"),
    "bitwise_xor": ("bitwise_xor", "^"),
    "bitwise_left_shift": ("bitwise_left_shift", "<<"),
    "bitwise_right_shift": ("bitwise_right_shift", ">>"),
}
_OPTIONS = {
    **dict.fromkeys(("add", "sub"), ", **({} if alpha == 1 else {'alpha': alpha})"),
    "div": ", **({'rounding_mode': rounding_mode} if rounding_mode else {})",
    "bitwise_right_shift": ", is_arithmetic=not logical",
}
_LOGICAL = "logical_and logical_or logical_xor"
_BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift"
_IN_PLACE = f"hypot copysign ldexp gcd lcm {_LOGICAL}"
_PLAIN = f"{_IN_PLACE} maximum minimum fmax fmin atan2 nextafter heaviside logaddexp"
_PROMOTION = "https://paddlepaddle.org.cn/documentation/docs/en/guides/advanced/auto_type_promotion_en.html"
_WIDE_COMPLEX = ({"complex64", "float64"}, {"complex128", "float32"})


def _are_tensors(a: Any) -> bool:
    return isinstance(a.x, Tensor) and isinstance(a.other, Tensor)


def _has_option(a: Any) -> bool:
    return bool(getattr(a, "alpha", 1) != 1 or getattr(a, "rounding_mode", None) or getattr(a, "logical", 0))


def _raises_to_number(a: Any) -> bool:
    """`pow_` takes no tensor as the exponent."""
    return not isinstance(a.other, Tensor)


def _are_floats(a: Any) -> bool:
    return all(tensor.dtype in FLOATS for tensor in tensors_of(a))


def _has_lone_0d(a: Any) -> bool:
    """Whether a 0-d float meets a tensor of another float dtype that has axes."""
    return is_mixed(a) and _are_floats(a) and (not a.x.ndim) != (not a.other.ndim)


def _floors_mixed_integers(a: Any) -> bool:
    are_integers = not any(tensor.dtype in FORMATS for tensor in tensors_of(a))
    is_floored = getattr(a, "rounding_mode", "floor") == "floor"
    return is_floored and is_mixed(a) and are_integers and (not a.x.ndim) != (not a.other.ndim)


def _as_two_tensors(a: Any) -> dict[str, str]:
    if getattr(a, "rounding_mode", "floor") != "floor" or not _has_lone_0d(a):
        return {}
    return {"common": "float64" if "float64" in (a.x.dtype, a.other.dtype) else "float32"}


def _variants(op: str) -> list[Variant]:
    name, option = _OPERATORS[op][0], _OPTIONS.get(op, "")
    return [
        Variant(IN_PLACE, f"x.{name}_(other{option})", _raises_to_number if op == "pow" else _are_tensors),
        Variant(OUT, f"paddle.{name}(x, other{option}, out=out)", _are_tensors),
    ]


def _has_tensor_limits(a: Any) -> bool:
    return any(limit.ndim or limit.requires_grad for limit in tensors_of(a)[1:])


def _as_clipped(a: Any) -> dict[str, str]:
    floating = any(type(limit) is float or getattr(limit, "dtype", "") in FORMATS for limit in (a.min, a.max))
    return {"common": "float32" if floating and a.x.dtype not in FORMATS else a.x.dtype}


FAMILY = Family(
    spellings={
        **{op: f"paddle.{op}(x, other)" for op in _PLAIN.split()},
        **{
            op: f"x {sign} other if {_NUMBER} else paddle.{name}(x, other{_OPTIONS.get(op, '')})"
            for op, (name, sign) in _OPERATORS.items()
        },
        "equal": "paddle.equal_all(x, other)",
        **{op: f"paddle.{op}(x, other, rtol, atol, equal_nan)" for op in ("isclose", "allclose")},
        "clamp": "paddle.clip(x, min, max)",
        "lerp": "paddle.lerp(x, end, weight)",
        "scale": "paddle.scale(x, scale, bias, bias_after_scale)",
        "add_n": "paddle.add_n(list(inputs))",
    },
    in_place=f"{_IN_PLACE} clamp lerp scale",
    out=f"{_LOGICAL} maximum minimum clamp",
    variants={
        **{op: _variants(op) for op in _OPERATORS},
        "equal": [Variant("as paddle.compat.equal", "paddle.compat.equal(x, other)")],
    },
    exemptions=(
        Gap(
            "add sub div bitwise_right_shift",
            lambda a: _has_option(a) and not _are_tensors(a),
            "only the operators take a Python number, and they have no options",
            source="paddle.add, subtract, divide and bitwise_right_shift take two tensors",
        ),
        Gap(
            "add sub",
            lambda a: a.alpha != 1 and len({tensor.dtype in FORMATS for tensor in tensors_of(a)}) > 1,
            "integers and floats are documented not to promote, and scaling by alpha only hides that",
            source=_PROMOTION,
        ),
        Gap(
            "floor_divide div",
            _floors_mixed_integers,
            "integer tensors are documented not to promote, so no dtype is promised where one is 0-d",
            source=_PROMOTION,
        ),
        Gap(
            _BITWISE,
            is_mixed,
            "the operands are documented to have one dtype",
            source="paddle.bitwise_and and the others: Returns",
        ),
        Gap(
            "copysign",
            lambda a: is_mixed(a) and a.x.dtype not in FORMATS,
            "the result is documented both to be promoted and to have the dtype of x",
            source="paddle.copysign: its summary against Returns",
        ),
        Gap(
            "clamp",
            _has_tensor_limits,
            "a limit is one number, and has no gradient",
            source="paddle.clip: min and max, which api.h declares as scalars",
        ),
        Gap(
            "scale",
            lambda a: float(a.bias) != a.bias == a.bias,
            "the bias is documented to be a float",
            source="paddle.scale: bias",
        ),
        Convention(
            "clamp",
            _as_clipped,
            "the result is documented to have the dtype of x, or float32",
            source="paddle.clip: Returns",
        ),
        Convention(
            "add sub mul div eq ne",
            lambda a: {"common": "complex128"} if {t.dtype for t in tensors_of(a)} in _WIDE_COMPLEX else {},
            "a real and a complex tensor are documented to give the wider precision, even if one is 0-d",
            source=_PROMOTION,
        ),
        Convention(
            "maximum minimum fmax fmin floor_divide div atan2 logaddexp",
            _as_two_tensors,
            "two float tensors are documented to give the wider dtype, and here a 0-d one is no exception",
            source=_PROMOTION,
        ),
        Convention(
            "atan2",
            lambda a: {} if a.x.dtype in FORMATS else {"common": "float64"},
            "the result for integers is documented to be float64",
            source="paddle.atan2: Returns",
        ),
        Convention(
            "ldexp",
            lambda a: {"common": "float64" if a.x.dtype == "float64" else "float32"},
            "the result is documented to be float32 or float64",
            source="paddle.ldexp: Returns",
        ),
        Convention(
            "copysign",
            lambda a: {} if is_mixed(a) else {"common": a.x.dtype},
            "the result is documented to have the dtype of x",
            source="paddle.copysign: Returns",
        ),
        Refusal(
            "Type promotion only support",
            "integer tensors are not promoted",
            " ".join((*_OPERATORS, _PLAIN, "equal")),
            lambda a: is_mixed(a) and not _are_floats(a),
            source=_PROMOTION,
        ),
    ),
)
