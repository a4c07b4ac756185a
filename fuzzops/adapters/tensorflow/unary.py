"""TensorFlow: the unary family, and special functions."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import needs_reals

_OF_FLOATS = """sqrt rsqrt reciprocal exp expm1 log log1p sin cos tan asin acos atan sinh cosh tanh asinh
    acosh atanh erf erfc erfinv lgamma digamma"""
_BESSEL = "i0 i0e i1 i1e"

FAMILY = Family(
    spellings={
        **{op: f"tf.math.{op}(x)" for op in f"{_OF_FLOATS} abs square sign floor ceil round".split()},
        **{op: f"tf.math.bessel_{op}(x)" for op in _BESSEL.split()},
        **{f"is{kind}": f"tf.math.is_{kind}(x)" for kind in ("nan", "inf", "finite")},
        "neg": "tf.math.negative(x)",
        "logical_not": "tf.math.logical_not(tf.cast(x, tf.bool))",
        "bitwise_not": "tf.bitwise.invert(x)",
    },
    exemptions=(
        Gap("round", lambda a: a.decimals, "it rounds only to whole numbers", source="tf.math.round"),
        needs_reals("logical_not"),
    ),
)
