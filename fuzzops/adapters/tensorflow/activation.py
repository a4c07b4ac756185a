"""TensorFlow: the activation family."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_LINEAR_FROM = 37
"""Past this, softplus is its argument in every dtype."""


def _is_cut_short(a: Any) -> bool:
    return bool(a.beta != 1 or ((a.x.values > a.threshold) & (a.x.values < _LINEAR_FROM)).any())


FAMILY = Family(
    spellings={
        **{op: f"tf.nn.{op}(x)" for op in ("relu", "relu6", "elu", "selu", "silu", "softsign")},
        **{op: f"tf.math.{op}(x)" for op in ("sigmoid", "softplus")},
        "logsigmoid": "tf.math.log_sigmoid(x)",
        "leaky_relu": "tf.nn.leaky_relu(x, negative_slope)",
        "gelu": "tf.nn.gelu(x, approximate == 'tanh')",
        "hardtanh": "tf.clip_by_value(x, min_val, max_val)",
    },
    exemptions=(
        Gap("elu", lambda a: a.alpha != 1, "there is no alpha", source="tf.nn.elu"),
        Gap("softplus", _is_cut_short, "there is no beta and no threshold", source="tf.math.softplus"),
    ),
)
