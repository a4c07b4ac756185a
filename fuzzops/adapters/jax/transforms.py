"""JAX: its transformations, and abstract evaluation."""

from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms
from fuzzops.core.probes import VMAP

FAMILY = Family(
    runners=("fuzzops.runners.jax_transforms",),
    exemptions=(
        Refusal(
            r"^(NonConcreteBooleanIndex|ConcretizationType|Tracer\w+Conversion)Error",
            "vmap takes no call whose shape depends on values",
            "argwhere masked_select unique bincount repeat_interleave getitem setitem index_put",
            probed_by(VMAP),
            source="jax.errors.ConcretizationTypeError and NonConcreteBooleanIndexError: JAX transformations",
        ),
    ),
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
