"""OneFlow: arithmetic, comparisons and logical ops."""

from math import inf
from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.probes import IN_PLACE
from fuzzops.core.tensor import Tensor

_PLAIN = """mul pow fmod maximum minimum atan2 logaddexp eq ne lt le gt ge equal
    logical_and logical_or logical_xor"""
_ALPHA = "**({} if alpha == 1 else {'alpha': alpha})"


def _starts_with_tensor(a: Any) -> bool:
    return isinstance(a.x, Tensor)


def _rounds(a: Any) -> bool:
    return bool(getattr(a, "rounding_mode", "floor"))


def _has_tensor_limits(a: Any) -> bool:
    return isinstance(a.min, Tensor) or isinstance(a.max, Tensor)


def _has_no_range(a: Any) -> bool:
    if _has_tensor_limits(a):
        return False
    return not (-inf if a.min is None else a.min) <= (inf if a.max is None else a.max)


FAMILY = Family(
    spellings={
        **{op: f"flow.{op}(x, other)" for op in _PLAIN.split()},
        "add": f"flow.add(x, other, {_ALPHA})",
        "sub": f"flow.sub(x, other, {_ALPHA})",
        "div": """flow.floor_divide(x, other) if rounding_mode == 'floor'
        else flow._C.trunc_divide(x, other) if rounding_mode == 'trunc' else flow.div(x, other)""",
        "floor_divide": "flow.floor_divide(x, other)",
        "isclose": "flow.isclose(x, other, atol=atol, rtol=rtol, equal_nan=equal_nan)",
        "clamp": "flow.clamp(x, min, max)",
        "addcmul": "flow.addcmul(x, tensor1, tensor2, value=value)",
        "addcdiv": "flow.addcdiv(x, tensor1, tensor2, value=value)",
        "add_n": "flow.add(list(inputs))",
    },
    in_place="clamp addcmul addcdiv",
    variants={
        "add": [Variant(IN_PLACE, f"x.add_(other, {_ALPHA})", _starts_with_tensor)],
        "sub": [Variant(IN_PLACE, "x.sub_(other)", lambda a: _starts_with_tensor(a) and a.alpha == 1)],
        "mul": [Variant(IN_PLACE, "x.mul_(other)", _starts_with_tensor)],
        "div": [Variant(IN_PLACE, "x.div_(other)", lambda a: _starts_with_tensor(a) and not _rounds(a))],
    },
    exemptions=(
        Gap(
            "add mul",
            lambda a: bool in (type(a.x), type(a.other)),
            "a Python bool is taken as an integer",
            source="flow.add: other is an int, a float or a tensor",
        ),
        Gap(
            "div floor_divide",
            lambda a: _rounds(a) and not _starts_with_tensor(a),
            "division with rounding takes no number as the dividend",
            source="the signatures of flow.floor_divide and flow._C.trunc_divide",
        ),
        Gap(
            "clamp",
            _has_tensor_limits,
            "the limits are documented to be numbers",
            source="flow.clamp: min and max",
        ),
        Gap(
            "clamp",
            lambda a: a.x.dtype not in FORMATS and float in (type(a.min), type(a.max)),
            "the limits of an integer tensor are documented to be integers",
            source="flow.clamp",
        ),
        Gap(
            "clamp", _has_no_range, "the documented formula needs a range", source="the formula of flow.clamp"
        ),
    ),
)
