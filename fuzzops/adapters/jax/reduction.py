"""JAX: reductions and scans."""

from typing import Any

import numpy as np

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS, UNSIGNED

# JAX reduces no axis of a 0-d array.
_AXIS = "dim if x.ndim else None"
_REDUCED = f"x, {_AXIS}, keepdims=keepdim"
_PLAIN = ("nanmean", "all", "any", "count_nonzero", "amax", "amin", "argmax", "argmin")


def _has_no_freedom(a: Any) -> bool:
    lengths = a.x.shape if a.dim is None or not a.x.ndim else np.take(a.x.shape, a.dim)
    return bool(np.prod(lengths) <= a.correction)


FAMILY = Family(
    spellings={
        **{name: f"jnp.{name}({_REDUCED}, dtype=dtype)" for name in ("sum", "mean", "prod", "nansum")},
        **{name: f"jnp.{name}({_REDUCED})" for name in _PLAIN},
        **{
            name: f"jnp.{name}(x) if dim is None else (jnp.{name}({_REDUCED}), jnp.arg{name}({_REDUCED}))"
            for name in ("max", "min")
        },
        **{name: f"jnp.{name}({_REDUCED}, correction=correction)" for name in ("var", "std")},
        "logsumexp": f"jax.nn.logsumexp({_REDUCED})",
        "vector_norm": f"""jnp.linalg.vector_norm(
        x.astype(dtype) if dtype else x, axis={_AXIS}, keepdims=keepdim, ord=ord)""",
        "quantile": f"""jnp.quantile(x, jnp.array(q) if isinstance(q, tuple) else q, {_AXIS},
        method=interpolation, keepdims=keepdim)""",
        **{name: f"jnp.{name}(x, dim, dtype)" for name in ("cumsum", "cumprod")},
        "logcumsumexp": "lax.cumlogsumexp(x, dim + x.ndim if dim < 0 else dim)",
        "diff": "jnp.diff(x, n, dim, prepend, append)",
        "median": "jnp.median(x) if x.size % 2 else jnp.quantile(x, 0.5, method='lower')",
    },
    exemptions=(
        Gap(
            "cumsum cumprod logcumsumexp",
            lambda a: not a.x.ndim,
            "a scan needs an axis",
            source="jax.numpy.cumsum, jax.lax.cumlogsumexp: axis",
        ),
        Gap(
            "var std",
            _has_no_freedom,
            "with no degree of freedom the result is NaN, as in the array API",
            source="the array API standard: var, std",
        ),
        Convention(
            "sum prod",
            lambda a: {"dtype": a.dtype or "uint64"},
            "unsigned integers widen to uint64",
            dtypes=UNSIGNED,
            source="jax.numpy.sum: promote_integers",
        ),
        Convention(
            "cumsum cumprod",
            lambda a: {"dtype": a.dtype or a.x.dtype},
            "the result has the dtype of the input",
            dtypes="!bool",
            source="jax.numpy.cumsum: dtype",
        ),
        Gap(
            "median",
            lambda a: a.dim is not None or a.x.dtype not in FORMATS,
            "it gives a float, and no index",
            source="jax.numpy.median",
        ),
    ),
)
