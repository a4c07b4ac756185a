"""JAX: the parts of a transformer."""

from fuzzops.adapters.family import Family

_HIDDEN = "mask[:, None, None] if mask_type == 1 else mask"

FAMILY = Family(
    spellings={
        # Positions come before heads, and the logsumexp has the dtype of the output.
        "scaled_dot_product_flash_attention_for_cpu": """(lambda output, logsumexp: (output.swapaxes(1, 2),
        logsumexp.swapaxes(1, 2).astype(jnp.promote_types(x.dtype, 'float32'))))(*jax.nn.dot_product_attention(
        x.swapaxes(1, 2), key.swapaxes(1, 2), value.swapaxes(1, 2), attn_mask,
        scale=scale, is_causal=is_causal, return_residual=True))""",
        "masked_softmax": f"""jax.nn.softmax(
        x, (-1 if dim is None else dim) if x.ndim else None, where=~({_HIDDEN}))""",
    },
)
