"""PyTorch: the parts of a transformer."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "scaled_dot_product_flash_attention_for_cpu": """torch._scaled_dot_product_flash_attention_for_cpu(
        x, key, value, dropout_p, is_causal, attn_mask=attn_mask, scale=scale)""",
        "safe_softmax": "torch._safe_softmax(x, dim, dtype and getattr(torch, dtype))",
        "masked_softmax": "torch._masked_softmax(x, mask, dim, mask_type)",
    },
)
