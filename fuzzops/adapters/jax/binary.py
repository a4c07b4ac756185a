"""JAX: arithmetic, comparisons and bitwise ops, and the type promotion that they share."""

from typing import Any

from fuzzops.adapters.calls import breaks, is_mixed, tensors_of
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.jax.unary import TO_INEXACT
from fuzzops.core.dtypes import FORMATS, INTEGRAL
from fuzzops.core.tensor import Tensor

_SAME_NAME = """floor_divide remainder fmod pow maximum minimum fmax fmin gcd lcm logical_and logical_or
    logical_xor bitwise_and bitwise_or bitwise_xor bitwise_left_shift"""
_OF_FLOATS = "atan2 hypot logaddexp copysign nextafter"
_NAMES = {
    **{op: op for op in f"{_SAME_NAME} {_OF_FLOATS} heaviside ldexp".split()},
    "mul": "multiply",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "equal": "array_equal",
}
_PROMOTING = f"{_SAME_NAME} add sub mul eq ne lt le gt ge clamp"

_PROMOTION = "https://docs.jax.dev/en/latest/type_promotion.html"
# The documented lattice, as the dtypes just above each. Operands meet in the lowest that is above all.
_ABOVE = {
    "bool": "uint8 int8",
    "uint8": "uint16 int16",
    "int8": "int16",
    "uint16": "uint32 int32",
    "int16": "int32",
    "uint32": "uint64 int64",
    "int32": "int64",
    "uint64": "bfloat16 float16",
    "int64": "bfloat16 float16",
    "bfloat16": "float32",
    "float16": "float32",
    "float32": "float64 complex64",
    "float64": "complex128",
    "complex64": "complex128",
    "complex128": "",
}


def _reach(dtype: str) -> set[str]:
    return {dtype}.union(*map(_reach, _ABOVE[dtype].split()))


_REACH = {dtype: _reach(dtype) for dtype in _ABOVE}


def _joined(a: Any) -> str:
    """Unlike torch, JAX counts a 0-d tensor as any other."""
    return next(name for name in _ABOVE if all(name in _REACH[tensor.dtype] for tensor in tensors_of(a)))


def _floating(a: Any) -> str:
    dtype = _joined(a)
    return dtype if dtype in FORMATS else "float64" if dtype in ("int64", "uint64") else "float32"


def _is_weak(a: Any) -> bool:
    """Whether a Python number is of a higher kind than all tensors."""
    dtype = _joined(a)
    higher = () if dtype in FORMATS else (int, float) if dtype == "bool" else (float,)
    return any(type(getattr(a, name, None)) in higher for name in ("x", "other", "min", "max"))


def _has_scalar_exponent(a: Any) -> bool:
    return isinstance(a.other, Tensor) and not a.other.ndim and a.other.dtype not in FORMATS


FAMILY = Family(
    spellings={
        **{op: f"jnp.{name}(x, other)" for op, name in _NAMES.items()},
        "add": "jnp.add(x, other)",
        "sub": "jnp.subtract(x, other)",
        "div": "jnp.floor_divide(x, other) if rounding_mode else jnp.divide(x, other)",
        "bitwise_right_shift": """lax.shift_right_logical(*jnp.broadcast_arrays(x, other)) if logical
        else jnp.right_shift(x, other)""",
        "xlogy": "jax.scipy.special.xlogy(x, other)",
        **{op: f"jnp.{op}(x, other, rtol, atol, equal_nan)" for op in ("isclose", "allclose")},
        "clamp": "jnp.clip(x, min, max)",
    },
    exemptions=(
        Gap(
            "add sub",
            lambda a: a.alpha != 1,
            "there is no alpha",
            source="the signatures of jax.numpy.add and subtract",
        ),
        Gap(
            "div",
            lambda a: a.rounding_mode == "trunc",
            "a quotient is rounded only downward",
            source="jax.numpy.floor_divide",
        ),
        Gap(
            f"{_PROMOTING} {_OF_FLOATS} div xlogy",
            _is_weak,
            "the result is weakly typed, so its precision depends on what it meets next",
            source=_PROMOTION,
        ),
        Gap(
            "bitwise_right_shift",
            lambda a: is_mixed(a) or (a.logical and len(tensors_of(a)) < 2),
            "the shifts are compared in one dtype",
            source="jax.lax.shift_right_logical",
        ),
        Gap(
            "heaviside",
            dtypes=INTEGRAL,
            reason="integers are promoted to floats",
            source="jax.numpy.heaviside",
        ),
        Gap(
            "pow",
            lambda a: _has_scalar_exponent(a) and is_mixed(a) and a.x.dtype not in FORMATS,
            "a concrete integer exponent is documented to go to integer_pow, which does not promote",
            source="jax.numpy.power",
        ),
        Leniency(
            "invalid",
            "div floor_divide remainder fmod",
            "an integer division by zero gives some value",
            breaks("divisor"),
            source="jax.lax.div",
        ),
        Convention(
            _PROMOTING,
            lambda a: {"common": _joined(a)},
            "JAX has its own lattice of dtypes",
            source=_PROMOTION,
        ),
        Convention(
            f"{_OF_FLOATS} xlogy",
            lambda a: {"common": _floating(a)},
            "64-bit integers become float64",
            source=TO_INEXACT,
        ),
        Convention(
            "div",
            lambda a: {"common": _joined(a) if a.rounding_mode else _floating(a)},
            "64-bit integers become float64",
            source=TO_INEXACT,
        ),
    ),
)
