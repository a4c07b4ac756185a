"""PaddlePaddle: special functions."""

from fuzzops.adapters.adapter import Convention, Refusal, Variant
from fuzzops.adapters.family import Family

_WITH_TWINS = "erfinv lgamma digamma i0 sinc"

FAMILY = Family(
    spellings={
        **{name: f"paddle.{name}(x)" for name in f"{_WITH_TWINS} erf i0e i1 i1e".split()},
        "logit": "paddle.logit(x, eps)",
    },
    in_place=f"{_WITH_TWINS} logit",
    variants={"lgamma": [Variant("as paddle.gammaln", "paddle.gammaln(x)")]},
    conventions=[Convention("logit", lambda a: {"eps": a.eps or None}, "an eps of zero does not clamp")],
    refusals=[
        Refusal(
            "Type promotion only support",
            "it documents only floats",
            "sinc",
            lambda a: "float" not in a.x.dtype,
        )
    ],
)
