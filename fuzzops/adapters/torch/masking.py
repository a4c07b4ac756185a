"""PyTorch: the masking family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "tril": "torch.tril(x, diagonal)",
        "triu": "torch.triu(x, diagonal)",
        "diag": "torch.diag(x, diagonal)",
        "fused_scale_tril": Fused(
            """torch.tril(x * scale, diagonal) if fill_value == 0 else (x * scale).masked_fill(
        ~torch.ones(x.shape[-2:], dtype=torch.bool, device=device).tril(diagonal), fill_value)"""
        ),
        "masked_fill": "x.masked_fill(mask, value)",
        "where": "torch.where(condition, x, other)",
    },
    in_place="tril triu masked_fill",
    out="tril triu diag",
)
