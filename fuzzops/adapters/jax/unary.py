"""JAX: the unary family, and special functions."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import INTEGRAL

TO_INEXACT = "the docstrings promote to an inexact dtype, which jax._src.dtypes.to_inexact_dtype gives"
_OF_FLOATS = """sqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh
    asinh acosh atanh rad2deg deg2rad sinc"""
_SPECIAL = "erf erfc erfinv digamma i0 i0e i1 i1e"
_PLAIN = """abs square sign signbit floor ceil trunc isnan isinf isfinite isposinf isneginf logical_not
    bitwise_not"""

FAMILY = Family(
    spellings={
        **{name: f"jnp.{name}(x)" for name in f"{_OF_FLOATS} {_PLAIN}".split()},
        **{name: f"jax.scipy.special.{name}(x)" for name in f"{_SPECIAL} logit".split()},
        "lgamma": "jax.scipy.special.gammaln(x)",
        "neg": "jnp.negative(x)",
        "rsqrt": "lax.rsqrt(x)",
        "frac": "jnp.modf(x)[0]",
        "round": "jnp.round(x, decimals)",
        "nan_to_num": "jnp.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)",
    },
    exemptions=(
        Gap(
            f"{_OF_FLOATS} {_SPECIAL} lgamma logit",
            dtypes="int64 uint64",
            reason="64-bit integers are promoted to float64",
            source=TO_INEXACT,
        ),
        Gap(
            "rsqrt frac logit",
            dtypes=INTEGRAL,
            reason="it is a function of floats",
            source="jax.lax.rsqrt, jax.numpy.modf, jax.scipy.special.logit",
        ),
        Gap(
            "sign",
            dtypes="bool",
            reason="a bool has no sign, as in NumPy",
            source="jax.numpy.sign is x / abs(x) in the dtype of x",
        ),
        Gap(
            "logit",
            lambda a: a.eps is not None,
            "there is no eps",
            source="the signature of jax.scipy.special.logit",
        ),
    ),
)
