"""TensorFlow: arithmetic, comparisons and bitwise ops."""

from typing import Any

import numpy as np

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import is_invalid, tensors_of
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.subnormals import flushed
from fuzzops.adapters.tensorflow.limits import like, not_promoted
from fuzzops.core.dtypes import FORMATS, itemsize
from fuzzops.core.tensor import Tensor

_X, _OTHER = like("x", "other"), like("other", "x")
_LOGICAL = "logical_and logical_or logical_xor"
_FUNCTIONS = {
    **{op: f"math.{op}" for op in ["add", "pow", "atan2", "xlogy", "nextafter", "maximum", "minimum"]},
    **{f"bitwise_{name}": f"bitwise.bitwise_{name}" for name in ("and", "or", "xor")},
    **{f"bitwise_{name}": f"bitwise.{name}" for name in ("left_shift", "right_shift")},
    "sub": "math.subtract",
    "mul": "math.multiply",
    "div": "math.truediv",
    "floor_divide": "math.floordiv",
    "remainder": "math.floormod",
    "fmod": "truncatemod",
    "eq": "math.equal",
    "ne": "math.not_equal",
    "lt": "math.less",
    "le": "math.less_equal",
    "gt": "math.greater",
    "ge": "math.greater_equal",
}
_CALLS = {op: f"tf.{name}({_X}, {_OTHER})" for op, name in _FUNCTIONS.items()}
_SCALED = f"tf.math.scalar_mul(alpha, {_OTHER})"


def _dtype(a: Any) -> str:
    return tensors_of(a)[0].dtype


def _as_true_quotient(a: Any) -> dict[str, str]:
    wide = not a.rounding_mode and _dtype(a) not in FORMATS and itemsize(_dtype(a)) > 2
    return {"common": "float64"} if wide else {}


def _limits_cross(a: Any) -> bool:
    low, high = (getattr(limit, "values", limit) for limit in (a.min, a.max))
    return low is not None and high is not None and bool(np.any(low > high))


def _limits_widen(a: Any) -> bool:
    shapes = [tensor.shape for tensor in tensors_of(a)]
    return a.min is not None and a.max is not None and np.broadcast_shapes(*shapes) != a.x.shape


def _has_zero_times_nan(a: Any) -> bool:
    if is_invalid(a):
        return False
    x, other = (flushed(given).values if isinstance(given, Tensor) else given for given in (a.x, a.other))
    return bool(np.any((x == 0) & np.isnan(other)))


FAMILY = Family(
    spellings={
        **_CALLS,
        **{op: f"tf.math.{op}(tf.cast(x, tf.bool), tf.cast(other, tf.bool))" for op in _LOGICAL.split()},
        **{
            op: f"{_CALLS[op]} if alpha == 1 else tf.{_FUNCTIONS[op]}({_X}, {_SCALED})"
            for op in ("add", "sub")
        },
        "div": f"""{_CALLS["floor_divide"]} if rounding_mode == 'floor'
        else tf.truncatediv({_X}, {_OTHER}) if rounding_mode else {_CALLS["div"]}""",
        "clamp": """tf.math.minimum(x, max) if min is None else tf.math.maximum(x, min) if max is None
        else tf.clip_by_value(x, min, max)""",
        "scale": "x * scale + bias if bias_after_scale else (x + bias) * scale",
        "add_n": "tf.math.add_n(inputs)",
    },
    variants={"add_n": [Variant("as tf.math.accumulate_n", "tf.math.accumulate_n(inputs)")]},
    exemptions=(
        not_promoted(" ".join(_CALLS), "x", "other"),
        not_promoted("clamp", "x", "min", "max"),
        Gap(
            "bitwise_right_shift",
            lambda a: a.logical,
            "there is only the arithmetic shift",
            source="tf.bitwise.right_shift",
        ),
        Gap(
            "clamp",
            _limits_cross,
            "the lower limit must not be above the upper one",
            source="tf.clip_by_value",
        ),
        Gap("clamp", _limits_widen, "the limits must broadcast to x", source="tf.clip_by_value"),
        Gap(
            "xlogy",
            _has_zero_times_nan,
            "it is zero wherever x is, next to a NaN too",
            source="tf.math.xlogy",
        ),
        Convention(
            "div",
            _as_true_quotient,
            "int32 and int64 are documented to be divided as float64",
            source="tf.math.truediv",
        ),
    ),
)
