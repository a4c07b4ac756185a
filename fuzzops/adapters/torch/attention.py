"""PyTorch: embedding and attention."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

_OPTIONS = "is_causal=is_causal, scale=scale, enable_gqa=enable_gqa"
_ATTENTION = f"""F.scaled_dot_product_attention(
    x, key, value, attn_bias if attn_mask is None else attn_mask, {_OPTIONS})"""

FAMILY = Family(
    spellings={
        # With max_norm the table is changed in place.
        "embedding": """F.embedding(x, weight if max_norm is None else weight.clone(),
        padding_idx, max_norm, norm_type, scale_grad_by_freq)""",
        "scaled_dot_product_attention": _ATTENTION,
    },
    variants={
        "scaled_dot_product_attention": [
            Variant(
                "on the math backend",
                f"torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH)(lambda: {_ATTENTION})()",
            )
        ]
    },
)
