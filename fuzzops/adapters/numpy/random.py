"""NumPy: the random family, from the global generator."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

FAMILY = Family(
    seed="np.random.seed(seed)",
    spellings={
        "rand": "np.random.random(shape)",
        "randn": "np.random.standard_normal(shape)",
        "randint": "np.random.randint(low, high, shape, dtype)",
        "randperm": "np.random.permutation(np.arange(n, dtype=dtype))",
        "uniform": "np.random.uniform(low, high, x.shape).astype(x.dtype)",
        "normal": "np.array(np.random.normal(mean, std), mean.dtype)",
        "log_normal": "np.random.lognormal(mean, std, x.shape).astype(x.dtype)",
        "exponential": "np.random.exponential(1 / lambd, x.shape).astype(x.dtype)",
        "cauchy": "np.array(median + sigma * np.random.standard_cauchy(x.shape), x.dtype)",
        "geometric": "np.random.geometric(p, x.shape).astype(x.dtype)",
        "bernoulli": "np.random.binomial(1, x if p is None else p, x.shape).astype(x.dtype)",
        "poisson": "np.random.poisson(x, x.shape).astype(x.dtype)",
        "dropout": """np.where(np.random.random(x.shape) < p, 0, x / np.float64(1 - p)).astype(x.dtype)
            if training else x""",
    },
    exemptions=(
        Leniency(
            "invalid",
            "cauchy dropout randperm",
            "the spelling is a formula, in which no function is given the parameter",
            lambda a: a.probe in ("invalid range", "invalid count"),
            source="numpy.random has no dropout, nor a scale for standard_cauchy; numpy.arange may be empty",
        ),
        Leniency(
            "invalid",
            "uniform",
            "bounds in the wrong order give an undefined result",
            breaks("range"),
            source="numpy.random.uniform: Notes",
        ),
        Leniency(
            "invalid",
            "randint",
            "the range may be empty if nothing is drawn",
            lambda a: a.probe == "invalid range" and 0 in a.shape,
            source="NumPy 1.16.0 release notes: randint and choice now work on empty distributions",
        ),
        Gap(
            "rand randn",
            reason="the global generator gives only float64",
            dtypes="!float64",
            source="numpy.random.random and numpy.random.standard_normal have no parameter dtype",
        ),
    ),
)
