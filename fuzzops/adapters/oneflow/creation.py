"""OneFlow: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "empty": """(new := flow.empty(shape, dtype=getattr(flow, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
        "cast": "flow.cast(x, getattr(flow, dtype))",
        "cast_scale": Fused("flow.cast(x, getattr(flow, dtype)) * scale"),
    },
)
