"""PyTorch: the masking family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT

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
        "masked_select": "torch.masked_select(x, mask)",
        "masked_scatter": "x.masked_scatter(mask, source)",
    },
    in_place="tril triu masked_fill masked_scatter",
    out="tril triu diag masked_select",
    variants={
        "where": [
            Variant(OUT, "torch.where(condition, x, other, out=out)", lambda a: len(tensors_of(a)) == 3)
        ],
    },
)
