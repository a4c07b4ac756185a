"""OneFlow: the activation family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

_WITH_FLAG = {
    "hardsigmoid": "x",
    "leaky_relu": "x, negative_slope",
    "celu": "x, alpha=alpha",
    "softshrink": "x, alpha=lambd",
    "hardshrink": "x, lambd=lambd",
}

FAMILY = Family(
    spellings={
        **{name: f"F.{name}({arguments})" for name, arguments in _WITH_FLAG.items()},
        **{name: f"flow.{name}(x)" for name in ("relu", "selu", "silu", "mish", "sigmoid", "softsign")},
        **{name: f"F.{name}(x)" for name in ("relu6", "logsigmoid", "hardswish")},
        "elu": "F.elu(x, alpha)",
        "hardtanh": "F.hardtanh(x, min_val, max_val)",
        "threshold": "F.threshold(x, threshold=threshold, value=value)",
        "prelu": "F.prelu(x, weight)",
        "gelu": "F.gelu(x, approximate)",
        "softplus": "F.softplus(x, beta, threshold)",
        "glu": "F.glu(x, dim)",
    },
    in_place="relu",
    variants={
        **{
            name: [Variant(IN_PLACE, f"F.{name}({given}, inplace=True)")]
            for name, given in _WITH_FLAG.items()
        },
        "gelu": [Variant("as flow.gelu", "flow.gelu(x)", lambda a: a.approximate == "none")],
    },
)
