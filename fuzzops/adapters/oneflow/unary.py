"""OneFlow: the unary family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_PLAIN = """abs neg sign square sqrt rsqrt reciprocal exp expm1 log log2 log10 log1p sin cos tan asin acos
    atan sinh cosh tanh asinh acosh atanh floor ceil round trunc isnan isinf isfinite logical_not"""

FAMILY = Family(
    spellings={name: f"flow.{name}(x)" for name in _PLAIN.split()},
    in_place="sin floor",
    variants={"round": [Variant("as flow._C.rint", "flow._C.rint(x)")]},
    exemptions=(
        Gap(
            "round",
            lambda a: a.decimals,
            "there is no decimals argument",
            source="flow.round takes only a tensor",
        ),
    ),
)
