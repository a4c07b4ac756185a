"""PaddlePaddle: the activation family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

_PLAIN = "relu6 selu silu mish softsign tanhshrink hardsigmoid hardswish"
_WITH_TWINS = {
    "relu": "F.relu(x)",
    "leaky_relu": "F.leaky_relu(x, negative_slope)",
    "elu": "F.elu(x, alpha)",
    "hardtanh": "F.hardtanh(x, min_val, max_val)",
    "threshold": "F.thresholded_relu(x, threshold, value)",
}

FAMILY = Family(
    spellings={
        **{name: f"F.{name}(x)" for name in _PLAIN.split()},
        **_WITH_TWINS,
        "sigmoid": "paddle.sigmoid(x)",
        "logsigmoid": "F.log_sigmoid(x)",
        "celu": "F.celu(x, alpha)",
        "prelu": "F.prelu(x, weight)",
        "gelu": "F.gelu(x, approximate == 'tanh')",
        "softplus": "F.softplus(x, beta, threshold)",
        "softshrink": "F.softshrink(x, lambd)",
        "hardshrink": "F.hardshrink(x, lambd)",
        "glu": "F.glu(x, dim)",
    },
    in_place="sigmoid",
    out="sigmoid",
    variants={
        **{name: [Variant(IN_PLACE, spelling.replace("(", "_("))] for name, spelling in _WITH_TWINS.items()},
        "silu": [Variant(IN_PLACE, "F.silu(x, inplace=True)"), Variant("as F.swish", "F.swish(x)")],
        "prelu": [
            Variant(
                "as channels-last",
                "F.prelu(x.moveaxis(1, -1), weight, data_format='NHWC').moveaxis(-1, 1)",
                lambda a: a.x.ndim == 4,
            )
        ],
    },
    exemptions=(
        Convention(
            "hardsigmoid",
            lambda _: {"slope": 0.1666667},
            "the slope defaults to 0.1666667",
            source="F.hardsigmoid: slope",
        ),
        Convention(
            "selu",
            lambda _: {"as_attributes": True},
            "scale and alpha are float parameters",
            source="paddle/phi/api/include/api.h: selu",
        ),
    ),
)
