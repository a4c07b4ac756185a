"""TensorFlow: the ops that only `tf.experimental.numpy` has.

NumPy's behaviour is not switched on, since it would change the operators of every tensor.
"""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import like, not_promoted, scalars_have_no_axis
from fuzzops.core.dtypes import INTEGRAL

_OF_FLOATS = "exp2 log2 log10 sinc deg2rad rad2deg"
_BINARY = "hypot logaddexp heaviside gcd lcm"
_CALLS = {
    **{op: f"{op}(x)" for op in f"{_OF_FLOATS} signbit isposinf isneginf".split()},
    **{op: f"{op}({like('x', 'other')}, {like('other', 'x')})" for op in _BINARY.split()},
    **{op: f"{op}(x, other)" for op in ("inner", "kron")},
    **{op: f"{op}(x, other, rtol, atol, equal_nan)" for op in ("isclose", "allclose")},
    **{op: f"{op}(tensors)" for op in ("hstack", "vstack", "dstack")},
    "trunc": "fix(x)",
    "equal": "array_equal(x, other)",
    "nansum": "nansum(x, dim, dtype, keepdim)",
    "nanmean": "nanmean(x, dim, keepdims=keepdim)",
    "diff": "diff(x, n, dim)",
    "rot90": "rot90(x, k, dims)",
    "diagflat": "diagflat(x, offset)",
    "broadcast_tensors": "broadcast_arrays(*tensors)",
    "full_like": "full_like(x, fill_value, dtype)",
    "logspace": "logspace(start, end, steps, base=base, dtype=dtype)",
    "empty": "empty(shape, dtype), tf.constant(False)",
    "empty_like": "empty_like(x, dtype),",
}

FAMILY = Family(
    spellings={op: f"tf.experimental.numpy.{call}" for op, call in _CALLS.items()},
    exemptions=(
        Gap(
            list(_CALLS),
            dtypes="bfloat16",
            reason="NumPy has no bfloat16",
            source="tf.experimental.numpy: it supports a subset of NumPy's dtypes",
        ),
        not_promoted(_BINARY, "x", "other"),
        scalars_have_no_axis("nansum nanmean"),
        Gap(
            f"{_OF_FLOATS} trunc heaviside",
            dtypes=INTEGRAL,
            reason="integers become NumPy's floats",
            source="tf.experimental.numpy: type promotion follows NumPy",
        ),
        Gap(
            "diff",
            lambda a: a.prepend or a.append,
            "nothing is joined to x",
            source="tf.experimental.numpy.diff: its unsupported arguments",
        ),
        Gap("empty", lambda a: a.requires_grad, "a tensor has no such flag", source="tf.GradientTape.watch"),
    ),
)
