"""JAX: quantisation."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "int_mm": "lax.dot(x, other, preferred_element_type=jnp.int32)",
    },
    exemptions=(
        Leniency(
            "invalid", "int_mm", "the product takes other ranks too", breaks("rank"), source="jax.lax.dot"
        ),
    ),
)
