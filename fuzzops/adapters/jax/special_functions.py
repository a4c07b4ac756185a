"""JAX: the rest of `jax.scipy.special`, some functions of exponents, and windows."""

from typing import Any

from fuzzops.adapters.calls import is_mixed, tensors_of
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.jax.unary import TO_INEXACT
from fuzzops.adapters.tapers import NUMPY_WINDOWS, only_symmetric
from fuzzops.core.dtypes import FLOATS

_SCIPY = "jax.scipy.special"


def _is_promoted_otherwise(a: Any) -> bool:
    dtype = tensors_of(a)[0].dtype
    return dtype in ("int64", "uint64") or is_mixed(a) or (hasattr(a, "other") and dtype not in FLOATS)


FAMILY = Family(
    spellings={
        **{op: f"{_SCIPY}.{op}(x)" for op in ("erfcx", "ndtr", "ndtri", "log_ndtr", "entr")},
        **{op: f"{_SCIPY}.{op}(x, other)" for op in ("zeta", "xlog1py")},
        "igamma": f"{_SCIPY}.gammainc(x, other)",
        "igammac": f"{_SCIPY}.gammaincc(x, other)",
        "mvlgamma": f"{_SCIPY}.multigammaln(x, p)",
        "polygamma": f"{_SCIPY}.polygamma(n, x)",
        **{op: f"jnp.{op}(x, other)" for op in ("logaddexp2", "float_power")},
        **{op: f"jnp.{op}(x)" for op in ("frexp", "isreal")},
        "sgn": "jnp.sign(x)",
        **{op: f"jnp.{call}" for op, call in NUMPY_WINDOWS.items()},
    },
    exemptions=(
        Gap(
            "erfcx entr mvlgamma polygamma zeta xlog1py igamma igammac logaddexp2 float_power",
            _is_promoted_otherwise,
            "64-bit integers, and pairs that are not of one float, are promoted by JAX's own rules",
            source=TO_INEXACT,
        ),
        Gap(
            "ndtr ndtri log_ndtr",
            dtypes="!float32 !float64",
            reason="it documents only float32 and float64",
            source="jax.scipy.special.ndtr, ndtri and log_ndtr: Args",
        ),
        Convention(
            "float_power",
            lambda a: {"common": tensors_of(a)[0].dtype},
            "it promotes only to some float, and not to float64",
            source="jax.numpy.float_power",
        ),
        only_symmetric("jax.numpy"),
    ),
)
