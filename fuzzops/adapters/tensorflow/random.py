"""TensorFlow: the random family.

The stateless ops take their seeds from the global generator, which a traced function reads in each call.
The stateful ones would have them fixed by the tracing.
"""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import RANKS, names
from fuzzops.core.dtypes import itemsize

_SEED = "tf.random.get_global_generator().uniform_full_int([2], tf.int32)"
_SHAPE, _LIKE = f"tf.constant(shape, tf.int64), {_SEED}", f"tf.shape(x), {_SEED}"

FAMILY = Family(
    seed="tf.random.set_seed(seed), tf.random.get_global_generator().reset_from_seed(seed)",
    spellings={
        "rand": f"tf.random.stateless_uniform({_SHAPE}, dtype=dtype)",
        "randn": f"tf.random.stateless_normal({_SHAPE}, dtype=dtype)",
        "randint": f"tf.random.stateless_uniform({_SHAPE}, low, high, dtype)",
        "randperm": f"tf.random.experimental.stateless_shuffle(tf.range(n, dtype=dtype), {_SEED})",
        "uniform": f"tf.random.stateless_uniform({_LIKE}, low, high, x.dtype)",
        "normal": f"""tf.random.stateless_normal(tf.broadcast_dynamic_shape(tf.shape(mean), tf.shape(std)),
            {_SEED}, mean, std, mean.dtype)""",
        "poisson": f"tf.random.stateless_poisson({_LIKE}, x, x.dtype)",
        "bernoulli": f"""tf.cast(tf.random.stateless_binomial({_LIKE}, tf.ones_like(x),
            x if p is None else tf.constant(p, x.dtype)), x.dtype)""",
        "multinomial": f"""tf.random.stateless_categorical(
            tf.math.log(tf.cast(x if x.ndim == 2 else x[None], tf.float64)), num_samples, {_SEED}
            )[... if x.ndim == 2 else 0]""",
        "dropout": f"tf.nn.experimental.stateless_dropout(x, p, {_SEED}) if training else x",
        "exponential": f"tf.random.stateless_gamma({_LIKE}, 1, lambd, x.dtype)",
        **{
            f"dropout{rank}d": f"""tf.nn.experimental.stateless_dropout(x, p, {_SEED},
            noise_shape=tf.concat([tf.shape(x)[:2], [1] * (x.ndim - 2)], 0)) if training else x"""
            for rank in RANKS
        },
    },
    exemptions=(
        Leniency(
            "invalid",
            f"dropout multinomial {names('dropout')}",
            "no function is given the value that has a range",
            lambda a: breaks("range")(a) and not getattr(a, "training", False),
            source="tf.random.stateless_categorical takes logits, and dropout is not called outside training",
        ),
        Gap(
            f"dropout {names('dropout')}",
            lambda a: a.p == 1 and a.training,
            "the rate is documented to be in [0, 1)",
            source="tf.nn.experimental.stateless_dropout, under Raises",
        ),
        Gap(
            "multinomial",
            lambda a: not a.replacement,
            "the samples are always independent",
            source="tf.random.stateless_categorical, the parameter num_samples",
        ),
        Gap(
            "randint",
            reason="the integers have 32 or 64 bits",
            dtypes="!int32 !int64",
            source="tf.random.stateless_uniform, the parameter dtype",
        ),
        Convention(
            "randint",
            lambda a: {"word_bits": 8 * itemsize(a.dtype)},
            "a range that is no power of two is documented to be slightly biased",
            source="tf.random.stateless_uniform, on the integer case",
        ),
        Leniency(
            "invalid",
            "exponential",
            "no error is promised for a rate that is not positive",
            breaks("range"),
            source="tf.random.stateless_gamma, which gives beta no range",
        ),
    ),
)
