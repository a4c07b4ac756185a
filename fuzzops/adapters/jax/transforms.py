"""JAX: its transformations, and abstract evaluation."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms

FAMILY = Family(
    runners=("fuzzops.runners.jax_transforms",),
    transforms=Transforms(
        jvp="jax.jvp(function, inputs, tangents)[1]",
        vjp="conjugate_vjp(function, inputs, upstreams)",
        vmap="jax.vmap(function, axes)(*inputs)",
        compilers={"jit": "jax.jit(function)"},
    ),
    metadata=Metadata(
        descriptions=(
            Description(
                "metadata by inference",
                "[(y.dtype.name, y.shape) for y in jax.eval_shape(program, *inputs)]",
                ("jit",),
            ),
        )
    ),
)
