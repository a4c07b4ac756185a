"""PaddlePaddle: embedding and attention."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        # With max_norm the table is changed in place.
        "embedding": """F.embedding(x, weight if max_norm is None else weight.clone(),
        padding_idx, max_norm, norm_type, scale_grad_by_freq=scale_grad_by_freq)""",
        "scaled_dot_product_attention": """paddle.compat.nn.functional.scaled_dot_product_attention(
        x, key, value, attn_bias if attn_mask is None else attn_mask,
        is_causal=is_causal, scale=scale, enable_gqa=enable_gqa)""",
    },
    exemptions=(
        Gap(
            "scaled_dot_product_attention",
            lambda a: a.x.ndim not in (3, 4),
            "x has three or four axes",
            source="paddle.compat.nn.functional.scaled_dot_product_attention: query",
        ),
        Convention(
            "embedding",
            lambda _: {"zeroes_padding": True},
            "the row of padding_idx reads as zeros",
            source="F.embedding: padding_idx",
        ),
        Convention(
            "embedding",
            lambda _: {"float32_attributes": True},
            "the order of a norm is declared as a float attribute",
            lambda a: a.max_norm is not None,
            source="paddle/phi/api/include/api.h: p_norm",
        ),
    ),
)
