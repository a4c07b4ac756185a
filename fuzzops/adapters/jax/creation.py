"""JAX: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS

FAMILY = Family(
    spellings={
        "cast": "x.astype(dtype)",
        "cast_scale": Fused("x.astype(dtype) * scale"),
        **{name: f"jnp.{name}(shape, dtype)" for name in ("zeros", "ones")},
        **{name: f"jnp.{name}(x, dtype)" for name in ("zeros_like", "ones_like")},
        "full": "jnp.full(shape, fill_value, dtype)",
        "full_like": "jnp.full_like(x, fill_value, dtype)",
        "arange": "jnp.arange(start, end, step, dtype)",
        "linspace": "jnp.linspace(start, end, steps, dtype=dtype)",
        "logspace": "jnp.logspace(start, end, steps, base=base, dtype=dtype)",
        "eye": "jnp.eye(n, m, dtype=dtype)",
        "one_hot": "jax.nn.one_hot(x, num_classes, dtype='int64')",
        "empty": "jnp.empty(shape, dtype), jnp.array(False)",
        "empty_like": "(jnp.empty_like(x, dtype),)",
    },
    exemptions=(
        Gap("full", lambda a: a.dtype is None, "the result is weakly typed", source="jax.numpy.full: dtype"),
        Gap(
            "linspace",
            lambda a: a.dtype not in FORMATS,
            "it rounds down to integers, as NumPy does",
            source="numpy.linspace, which jax.numpy.linspace implements",
        ),
        Gap(
            "one_hot",
            lambda a: (a.on_value, a.off_value) != (1, 0) or a.num_classes == -1,
            "the values are always 1 and 0, and the classes must be counted",
            source="the signature of jax.nn.one_hot",
        ),
        Leniency(
            "invalid",
            "one_hot",
            "an index out of range is encoded as zeros",
            breaks("index"),
            source="jax.nn.one_hot: indices outside the range",
        ),
        Convention(
            "arange",
            lambda a: {"dtype": a.dtype or "float64"} if float in map(type, (a.start, a.end, a.step)) else {},
            "the default float is float64",
            source="jax.numpy.arange: dtype",
        ),
        Gap("empty", lambda a: a.requires_grad, "an array has no such flag", source="jax.numpy.empty"),
    ),
)
