"""PyTorch: the activation family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

_WITH_FLAG = {
    **dict.fromkeys(("relu6", "selu", "silu", "mish", "hardsigmoid", "hardswish"), "x"),
    "leaky_relu": "x, negative_slope",
    "elu": "x, alpha",
    "celu": "x, alpha",
    "hardtanh": "x, min_val, max_val",
    "threshold": "x, threshold, value",
}

FAMILY = Family(
    spellings={
        **{name: f"F.{name}({arguments})" for name, arguments in _WITH_FLAG.items()},
        **{name: f"F.{name}(x)" for name in ("logsigmoid", "softsign", "tanhshrink")},
        "relu": "torch.relu(x)",
        "sigmoid": "torch.sigmoid(x)",
        "prelu": "F.prelu(x, weight)",
        "gelu": "F.gelu(x, approximate=approximate)",
        "softplus": "F.softplus(x, beta, threshold)",
        "softshrink": "F.softshrink(x, lambd)",
        "hardshrink": "F.hardshrink(x, lambd)",
        "glu": "F.glu(x, dim)",
    },
    in_place="relu sigmoid",
    out="sigmoid logsigmoid gelu softplus softshrink hardshrink",
    variants={
        name: [Variant(IN_PLACE, f"F.{name}({arguments}, inplace=True)")]
        for name, arguments in _WITH_FLAG.items()
    },
)
