"""PyTorch: arithmetic, comparisons and bitwise ops."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE, OUT
from fuzzops.core.tensor import Tensor

_OPERATORS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "floor_divide": "//",
    "remainder": "%",
    "pow": "**",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "bitwise_left_shift": "<<",
    "bitwise_right_shift": ">>",
}
_IN_PLACE = """fmod atan2 hypot copysign nextafter heaviside ldexp gcd lcm eq ne lt le gt ge
    logical_and logical_or logical_xor"""
_NOT_IN_PLACE = "maximum minimum fmax fmin logaddexp"
# An option, and the test that it is at its default.
_OPTIONS = {
    **dict.fromkeys(("add", "sub"), (", alpha=alpha", " and alpha == 1")),
    "div": (", rounding_mode=rounding_mode", " and not rounding_mode"),
}


def _reflectable(op: str) -> str:
    option, plain = _OPTIONS.get(op, ("", ""))
    call = f"torch.{op}(x, other{option})"
    if op in ("add", "sub"):
        call = f"torch.{op}(x, other) if alpha == 1 else {call}"
    return f"x {_OPERATORS[op]} other if isinstance(x, (int, float)){plain} else {call}"


def _has_no_option(a: Any) -> bool:
    return getattr(a, "alpha", 1) == 1 and not getattr(a, "rounding_mode", None)


def _variants(op: str) -> list[Variant]:
    option = _OPTIONS.get(op, ("", ""))[0]
    variants = [
        Variant(IN_PLACE, f"x.{op}_(other{option})", lambda a: isinstance(a.x, Tensor)),
        Variant(OUT, f"torch.{op}(x, other{option}, out=out)", lambda a: isinstance(a.x, Tensor)),
    ]
    if op in _OPERATORS:
        variants.append(Variant("as an operator", f"x {_OPERATORS[op]} other", _has_no_option))
    return variants


FAMILY = Family(
    spellings={
        **{op: f"torch.{op}(x, other)" for op in f"{_IN_PLACE} {_NOT_IN_PLACE} xlogy equal".split()},
        **{op: _reflectable(op) for op in _OPERATORS},
        **{op: f"torch.{op}(x, other, rtol, atol, equal_nan)" for op in ("isclose", "allclose")},
        "scale": "x * scale + bias if bias_after_scale else (x + bias) * scale",
        "add_n": "sum(inputs[1:], inputs[0].clone())",
        "clamp": "torch.clamp(x, min, max)",
        "lerp": "torch.lerp(x, end, weight)",
        "addcmul": "torch.addcmul(x, tensor1, tensor2, value=value)",
        "addcdiv": "torch.addcdiv(x, tensor1, tensor2, value=value)",
    },
    in_place=f"{_IN_PLACE} clamp lerp addcmul addcdiv",
    out=f"{_IN_PLACE} {_NOT_IN_PLACE} clamp lerp addcmul addcdiv",
    variants={op: _variants(op) for op in (*_OPERATORS, "xlogy")},
    exemptions=(
        Gap(
            "bitwise_right_shift",
            lambda a: a.logical,
            "there is only the arithmetic shift",
            source="torch.bitwise_right_shift",
        ),
        Gap(
            "add_n",
            lambda a: a.probe == "invalid shape",
            "it is spelt as additions, which broadcast",
            source="torch.add",
        ),
    ),
)
