"""TensorFlow: reductions and scans."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import needs_reals, scalars_have_no_axis

_REDUCTIONS = {
    **{op: f"reduce_{op}" for op in ("sum", "mean", "prod", "std", "logsumexp")},
    "amax": "reduce_max",
    "amin": "reduce_min",
    "var": "reduce_variance",
    "count_nonzero": "count_nonzero",
}
_SPELLINGS = {
    **{op: f"tf.math.{name}(x, dim, keepdim)" for op, name in _REDUCTIONS.items()},
    **{
        op: f"tf.math.{op}(tf.reshape(x, [-1])) if dim is None else tf.math.{op}(x, dim)"
        for op in ("argmax", "argmin")
    },
    **{
        op: f"""tf.math.reduce_{op}(x) if dim is None else (tf.math.reduce_{op}(x, dim, keepdim),
        tf.expand_dims(tf.math.arg{op}(x, dim), dim) if keepdim else tf.math.arg{op}(x, dim))"""
        for op in ("max", "min")
    },
    **{op: f"tf.math.reduce_{op}(tf.cast(x, tf.bool), dim, keepdim)" for op in ("all", "any")},
    **{op: f"tf.math.{op}(x, dim)" for op in ("cumsum", "cumprod")},
    "logcumsumexp": "tf.math.cumulative_logsumexp(x, dim)",
    "vector_norm": "tf.norm(x, ord, dim[0] if isinstance(dim, tuple) else dim, keepdim)",
}

FAMILY = Family(
    spellings=_SPELLINGS,
    exemptions=(
        scalars_have_no_axis(" ".join(_SPELLINGS)),
        Gap(
            "sum mean prod cumsum cumprod vector_norm",
            lambda a: a.dtype not in (None, a.x.dtype),
            "the result has the dtype of the input",
            source="tf.math.reduce_sum, tf.math.cumsum and tf.norm, which take no dtype",
        ),
        needs_reals("all any"),
        Gap("argmax argmin", lambda a: a.keepdim, "there is no keepdim argument", source="tf.math.argmax"),
        Gap(
            "var std",
            lambda a: a.correction,
            "there is no correction",
            source="tf.math.reduce_variance and tf.math.reduce_std",
        ),
        Gap("vector_norm", lambda a: a.ord <= 0, "the order must be positive", source="tf.norm: ord"),
        Gap(
            "vector_norm",
            lambda a: isinstance(a.dim, tuple) and len(a.dim) > 1,
            "several axes mean a matrix norm",
            source="tf.norm: axis",
        ),
        Convention(
            "sum prod cumsum cumprod",
            lambda a: {"dtype": a.x.dtype},
            "the result has the dtype of the input",
            source="tf.math.reduce_sum, tf.raw_ops.Prod and tf.math.cumsum",
        ),
    ),
)
