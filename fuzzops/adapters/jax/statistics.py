"""JAX: reductions that skip elements, histograms, and calculus."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

# JAX reduces no axis of a 0-d array.
_AXIS = "dim if x.ndim else None"
_MASKED = f"x, {_AXIS}, keepdims=keepdim, where=mask"

FAMILY = Family(
    spellings={
        "nanquantile": f"""jnp.nanquantile(x, jnp.array(q) if isinstance(q, tuple) else q, {_AXIS},
        method=interpolation, keepdims=keepdim)""",
        **{f"masked_{name}": f"jnp.{name}({_MASKED})" for name in ("sum", "prod", "mean")},
        "masked_amax": f"jnp.max({_MASKED}, initial=-np.inf)",
        "masked_amin": f"jnp.min({_MASKED}, initial=np.inf)",
        "masked_logsumexp": f"jax.nn.logsumexp({_MASKED})",
        "masked_log_softmax": "jax.nn.log_softmax(x, dim, where=mask)",
        "histogram": "jnp.histogram(x, bins, range, weight, density)",
        "histogramdd": """(lambda hist, edges: (hist.astype(x.dtype), *edges))(*jnp.histogramdd(
        x.reshape(-1, x.shape[-1]), list(bins), range and list(zip(range[::2], range[1::2])),
        None if weight is None else weight.ravel(), density))""",
        "trapezoid": "jnp.trapezoid(x, points, dx, dim)",
        "gradient": """(lambda slopes: tuple(slopes) if isinstance(slopes, list) else (slopes,))(
        jnp.gradient(x, spacing, axis=dim))""",
    },
    exemptions=(
        Convention(
            "masked_log_softmax",
            lambda _: {"fills": True},
            "what the mask leaves out is minus infinity",
            source="jax.nn.log_softmax: where",
        ),
        Gap(
            "gradient",
            lambda a: a.edge_order != 1,
            "the edges are of the first order",
            source="jax.numpy.gradient: edge_order",
        ),
    ),
)
