"""PyTorch: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "empty": """(new := torch.empty(shape, dtype=getattr(torch, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
        "cast": "x.to(getattr(torch, dtype))",
        "cast_scale": Fused("x.to(getattr(torch, dtype)) * scale"),
    },
)
