"""OneFlow: embedding. It has no attention for the CPU, and none with masks."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        # With max_norm the table is changed in place.
        "embedding": """F.embedding(x, weight if max_norm is None else weight.clone(),
        padding_idx, max_norm, norm_type, scale_grad_by_freq)""",
    },
)
