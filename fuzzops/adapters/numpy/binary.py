"""NumPy: arithmetic, comparisons and bitwise ops."""

from typing import Any

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.numpy.unary import FLOAT
from fuzzops.core.dtypes import FORMATS, INTEGRAL
from fuzzops.core.tensor import Tensor

_OTHER = "np.asarray(other, x.dtype)"
_SAME_NAME = """floor_divide remainder fmod maximum minimum fmax fmin hypot nextafter logaddexp gcd lcm
    logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor"""
_UFUNCS = {
    **{op: op for op in _SAME_NAME.split()},
    "mul": "multiply",
    "pow": "power",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "bitwise_left_shift": "left_shift",
    "bitwise_right_shift": "right_shift",
}
_OF_FLOATS = {"atan2": "arctan2", "copysign": "copysign", "heaviside": "heaviside"}


def _is_promoted(a: Any) -> bool:
    if not isinstance(a.x, Tensor):
        return True
    kinds = (int, float) if a.x.dtype in FORMATS else bool if a.x.dtype == "bool" else int
    operands = [getattr(a, name, None) for name in ("other", "min", "max")]
    return any(
        operand.dtype != a.x.dtype if isinstance(operand, Tensor) else not isinstance(operand, kinds)
        for operand in operands
        if operand is not None
    )


FAMILY = Family(
    spellings={
        **{op: f"np.{name}(x, {_OTHER})" for op, name in (_UFUNCS | _OF_FLOATS).items()},
        "add": f"x + {_OTHER} * x.dtype.type(alpha)",
        "sub": f"x - {_OTHER} * x.dtype.type(alpha)",
        "div": f"""x // {_OTHER} if rounding_mode == 'floor'
        else (np.trunc(x / {_OTHER}) if x.dtype.kind == 'f'
            else (x - np.fmod(x, other)) // {_OTHER}) if rounding_mode
        else (t := {FLOAT}) / np.asarray(other, t.dtype)""",
        "ldexp": "np.ldexp(x, other)",
        "clamp": "np.clip(x, min, max)",
        "equal": "np.array_equal(x, other)",
        **{op: f"np.{op}(x, other, rtol, atol, equal_nan)" for op in ("isclose", "allclose")},
        "add_n": "np.sum(inputs, 0, inputs[0].dtype)",
    },
    exemptions=(
        Gap(
            " ".join((*_UFUNCS, *_OF_FLOATS, "add sub div clamp")),
            _is_promoted,
            "NumPy promotes otherwise",
            source="numpy.result_type",
        ),
        Gap(
            " ".join(_OF_FLOATS),
            dtypes=INTEGRAL,
            reason="integers become the smallest float that holds them",
            source="the loops of these ufuncs are for floats, as numpy.arctan2.types lists",
        ),
        Gap(
            "bitwise_right_shift",
            lambda a: a.logical,
            "there is only the arithmetic shift",
            source="numpy.right_shift",
        ),
        Leniency(
            "invalid",
            "div floor_divide fmod remainder",
            "an integer division by zero gives 0 and a warning",
            lambda a: a.probe == "invalid divisor",
            source="numpy.remainder, its notes; numpy.seterr",
        ),
    ),
)
