"""JAX: quantisation."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "int_mm": "lax.dot(x, other, preferred_element_type=jnp.int32)",
    },
)
