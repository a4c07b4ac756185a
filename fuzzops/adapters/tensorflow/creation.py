"""TensorFlow: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX

_SHAPE = "tf.constant(shape, tf.int64)"
_DEFAULT = "'bool' if isinstance({0}, bool) else 'int64' if isinstance({0}, int) else 'float32'"
_RANGE = f"dtype or ({_DEFAULT.format('start + end + step')})"
_FILL = f"tf.constant(np.array(fill_value), dtype or ({_DEFAULT.format('fill_value')}))"

FAMILY = Family(
    spellings={
        "cast": "tf.cast(x, dtype)",
        "cast_scale": Fused("tf.cast(x, dtype) * tf.constant(np.array(scale), dtype)"),
        **{op: f"tf.{op}({_SHAPE}, dtype)" for op in ("zeros", "ones")},
        **{op: f"tf.{op}(x, dtype)" for op in ("zeros_like", "ones_like")},
        "full": f"tf.fill({_SHAPE}, {_FILL})",
        "eye": "tf.eye(n, m, dtype=dtype)",
        "one_hot": "tf.one_hot(x, num_classes, on_value, off_value, dtype=tf.int64)",
        "arange": f"tf.range(start, end, step, dtype={_RANGE})",
        "linspace": "tf.linspace(tf.constant(start, dtype), tf.constant(end, dtype), steps)",
    },
    exemptions=(
        Gap(
            "one_hot",
            lambda a: a.num_classes == -1,
            "the number of classes must be given",
            source="tf.one_hot: depth",
        ),
        Leniency(
            "invalid",
            "one_hot",
            "an index out of range gives a row of off_value",
            lambda a: a.probe == "invalid index",
            source="tf.one_hot",
        ),
        Gap(
            "linspace",
            lambda a: "float" not in a.dtype or a.steps == 0,
            "it gives floats, and at least one",
            source="tf.linspace",
        ),
        Gap(
            "cast",
            lambda a: a.x.dtype in COMPLEX and a.dtype == "bool",
            "a cast to a real type drops the imaginary part",
            source="tf.cast",
        ),
    ),
)
