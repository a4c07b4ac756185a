"""JAX: the activation family."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS, INTEGRAL

_NAMES = {
    **{name: name for name in ("relu", "relu6", "selu", "silu", "mish", "sigmoid", "softplus")},
    "hardtanh": "hard_tanh",
    "hardsigmoid": "hard_sigmoid",
    "hardswish": "hard_swish",
    "logsigmoid": "log_sigmoid",
    "softsign": "soft_sign",
}

FAMILY = Family(
    spellings={
        **{op: f"jax.nn.{name}(x)" for op, name in _NAMES.items()},
        "leaky_relu": "jax.nn.leaky_relu(x, negative_slope)",
        "elu": "jax.nn.elu(x, alpha)",
        "celu": "jax.nn.celu(x, alpha)",
        "gelu": "jax.nn.gelu(x, approximate=approximate == 'tanh')",
        "glu": "jax.nn.glu(x, dim)",
        "prelu": """jax.nn.leaky_relu(
        x, weight.reshape((weight.size, *[1] * (x.ndim - 2)) if x.ndim else ()))""",
    },
    exemptions=(
        Gap(
            "relu6 sigmoid",
            dtypes=INTEGRAL,
            reason="it is a function of floats",
            source="jax.lax.logistic takes floats, and jax.nn.relu6 compares with the float 6",
        ),
        Gap(
            "hardtanh",
            lambda a: (a.min_val, a.max_val) != (-1, 1) or a.x.dtype.startswith("uint"),
            "the limits are always -1 and 1",
            source="jax.nn.hard_tanh",
        ),
        Gap("softplus", lambda a: a.beta != 1, "there is no beta", source="the signature of jax.nn.softplus"),
        Convention(
            "softplus",
            lambda a: {"threshold": FORMATS[a.x.dtype].max},
            "it never turns linear",
            source="jax.nn.softplus",
        ),
        Leniency(
            "invalid",
            "prelu",
            "the slope only has to broadcast",
            breaks("shape", "rank"),
            source="jax.nn.leaky_relu: negative_slope is an array",
        ),
    ),
)
