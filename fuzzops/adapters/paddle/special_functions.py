"""PaddlePaddle: the relatives of the gamma function, and numbers in polar form."""

from fuzzops.adapters.calls import is_mixed
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import HALVES, INTEGRAL

FAMILY = Family(
    spellings={
        "igamma": "paddle.gammainc(x, other)",
        "igammac": "paddle.gammaincc(x, other)",
        "mvlgamma": "paddle.multigammaln(x, p)",
        "polygamma": "paddle.polygamma(x, n)",
        "polar": "paddle.polar(x, angle)",
        **{op: f"paddle.{op}(x)" for op in ("frexp", "sgn", "isreal")},
    },
    in_place="igamma igammac mvlgamma polygamma",
    out="polar",
    exemptions=(
        Refusal(
            "must be greater than or equal to 0",
            "neither operand may be negative",
            "igamma igammac",
            lambda a: not ((a.x.values >= 0).all() and (a.other.values >= 0).all()),
            source="paddle.gammainc and gammaincc: x and y",
        ),
        Gap(
            "igamma igammac",
            is_mixed,
            "it is not among the functions that promote",
            source="the C++ API lists those, as support_promotion_ops in paddle/phi/common/type_promotion.h",
        ),
        Gap("mvlgamma", dtypes=INTEGRAL, reason="it documents only floats", source="paddle.multigammaln: x"),
        Gap("frexp", dtypes=HALVES, reason="it documents only float32 and float64", source="paddle.frexp: x"),
        Convention(
            "frexp",
            lambda a: {"exponent_dtype": a.x.dtype},
            "the exponent is documented to have the dtype of x",
            source="paddle.frexp: Returns",
        ),
    ),
)
