"""PaddlePaddle: special functions."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX, INTEGRAL

_WITH_TWINS = "erfinv lgamma digamma i0 sinc"

FAMILY = Family(
    spellings={
        **{name: f"paddle.{name}(x)" for name in f"{_WITH_TWINS} erf i0e i1 i1e".split()},
        "logit": "paddle.logit(x, eps)",
    },
    in_place=f"{_WITH_TWINS} logit",
    variants={"lgamma": [Variant("as paddle.gammaln", "paddle.gammaln(x)")]},
    exemptions=(
        Convention(
            "logit",
            lambda a: {"eps": a.eps or None},
            "an eps of zero does not clamp",
            lambda a: a.eps == 0,
            source="paddle.logit",
        ),
        Refusal(
            "Type promotion only support",
            "it documents only floats",
            "sinc",
            dtypes=(*INTEGRAL, *COMPLEX),
            source="paddle.sinc: x",
        ),
    ),
)
