"""JAX: the linear family."""

from fuzzops.adapters import products
from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

_MATMUL = "jnp.matmul(x.mT if transpose_x else x, other.mT if transpose_other else other)"

FAMILY = Family(
    spellings={
        "matmul": _MATMUL,
        **{op: f"jnp.{op}(x, other)" for op in ("dot", "inner", "kron")},
        "mm": "lax.dot(x, other)",
        "bmm": "lax.batch_matmul(x, other)",
        "mv": "jnp.matvec(x, other)",
        "outer": "jnp.linalg.outer(x, other)",
        "linear": Fused("x @ weight.T if bias is None else x @ weight.T + bias"),
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else jnp.expand_dims(bias, tuple(range(1, x.ndim - 1))))"
        ),
        "tensordot": "jnp.tensordot(x, other, dims if isinstance(dims, int) else (dims, other_dims))",
        "einsum": products.einsum("jnp.einsum"),
        "cross": "jnp.linalg.cross(x, other, axis=dim)",
        "vecdot": "jnp.vecdot(x, other, axis=dim)",
        "trace": "jnp.trace(x, offset, dim1, dim2)",
    },
    variants={"matmul": products.in_chunks(_MATMUL)},
    exemptions=(
        Gap(
            "dot",
            lambda a: a.x.ndim == 2,
            "dot multiplies matrices",
            source="numpy.dot, which jax.numpy.dot implements",
        ),
        Leniency(
            "invalid",
            "mm bmm mv dot",
            "the function takes other ranks too",
            lambda a: a.probe == "invalid rank",
            source="jax.lax.dot, jax.lax.batch_matmul, jax.numpy.matvec, jax.numpy.dot",
        ),
    ),
)
