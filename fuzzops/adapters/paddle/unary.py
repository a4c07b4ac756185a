"""PaddlePaddle: the unary family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family

_WITH_BOTH = """abs sqrt rsqrt exp log log2 log10 log1p sin cos asin acos sinh cosh tanh acosh atanh floor
    ceil frac logical_not bitwise_not"""
_WITH_TWIN = "neg square reciprocal tan atan asinh trunc"
_WITH_OUT = "sign expm1 isnan isinf isfinite"
_PLAIN = "signbit rad2deg deg2rad isposinf isneginf"

FAMILY = Family(
    spellings={
        **{name: f"paddle.{name}(x)" for name in f"{_WITH_BOTH} {_WITH_TWIN} {_WITH_OUT} {_PLAIN}".split()},
        "round": "paddle.round(x, decimals)",
        "nan_to_num": "paddle.nan_to_num(x, nan, posinf, neginf)",
    },
    in_place=f"{_WITH_BOTH} {_WITH_TWIN} round nan_to_num",
    out=f"{_WITH_BOTH} {_WITH_OUT} round",
    variants={
        "sign": [Variant("as paddle.sgn", "paddle.sgn(x)", lambda a: "float" in a.x.dtype)],
    },
    exemptions=(
        Gap(
            "rad2deg deg2rad",
            dtypes="int8 int16 uint8 bool",
            reason="the only integers that it documents are int32 and int64",
            source="paddle.rad2deg and paddle.deg2rad: x",
        ),
        Refusal(
            "The data type of input must be one of",
            "it lists its dtypes",
            "frac",
            dtypes="!float32 !float64 !int32 !int64",
            source="paddle.frac: x",
        ),
    ),
)
