"""JAX: the random family. Where `jax.random` has only the standard law, the spelling moves and scales it."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import itemsize

_LIKE = "x.shape, x.dtype"

FAMILY = Family(
    seed="seed_keys(seed)",
    runners=("fuzzops.runners.jax_keys",),
    spellings={
        "rand": "jax.random.uniform(next_key(), shape, dtype)",
        "randn": "jax.random.normal(next_key(), shape, dtype)",
        "randint": "jax.random.randint(next_key(), shape, low, high, dtype)",
        "randperm": "jax.random.permutation(next_key(), jnp.arange(n, dtype=dtype))",
        "uniform": f"jax.random.uniform(next_key(), {_LIKE}, low, high)",
        "normal": """mean + std * jax.random.normal(
            next_key(), jnp.broadcast_shapes(mean.shape, jnp.shape(std)), mean.dtype)""",
        "log_normal": f"jax.random.lognormal(next_key(), std, {_LIKE}) * float(np.exp(mean))",
        "exponential": f"jax.random.exponential(next_key(), {_LIKE}) / lambd",
        "cauchy": f"median + sigma * jax.random.cauchy(next_key(), {_LIKE})",
        "geometric": "jax.random.geometric(next_key(), p, x.shape).astype(x.dtype)",
        "bernoulli": "jax.random.bernoulli(next_key(), x if p is None else p, x.shape).astype(x.dtype)",
        "poisson": "jax.random.poisson(next_key(), x).astype(x.dtype)",
        "multinomial": """jax.random.categorical(next_key(), jnp.log(x.astype('float64')),
            shape=(num_samples, *x.shape[:-1]), replace=replacement).T.astype('int64')""",
        "dropout": """x if not training else x * 0 if p == 1
            else jnp.where(jax.random.bernoulli(next_key(), 1 - p, x.shape), x / (1 - p), 0)""",
    },
    exemptions=(
        Leniency(
            "invalid",
            "multinomial",
            "the weights may have any number of batch axes",
            lambda a: breaks("rank")(a) and a.x.ndim > 2,
            source="jax.random.categorical: logits",
        ),
        Leniency(
            "invalid",
            "",
            "compiled code cannot raise, so a value outside its range is not checked",
            lambda a: breaks("range")(a) or (breaks("index")(a) and hasattr(a, "q")),
            source="jax.experimental.checkify.check: a check of values cannot be staged",
        ),
        Convention(
            "randint",
            lambda a: {"word_bits": max(8 * itemsize(a.dtype), 32)},
            "a range that is no power of two is documented to be slightly biased",
            source="jax.random.randint, its note",
        ),
        Refusal(
            "serialization of host_callbacks",
            "the keys come by a callback, which a program with symbolic dimensions cannot have",
            "rand randn randint randperm uniform normal log_normal exponential cauchy geometric bernoulli "
            "poisson multinomial dropout",
            modes="jit",
            source="the spelling's callback is a Python function, and jax.export.export makes a program that"
            " runs without Python",
        ),
    ),
)
