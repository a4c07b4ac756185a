"""JAX: the parts of a transformer."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family

_HIDDEN = "mask[:, None, None] if mask_type == 1 else mask"
# Positions come before heads, and the logsumexp has the dtype of the output.
_ATTENTION = """jax.nn.dot_product_attention(x.swapaxes(1, 2), key.swapaxes(1, 2), value.swapaxes(1, 2),
    attn_mask, scale=scale, is_causal=is_causal, return_residual=True)"""
_BY_HEAD = "output.swapaxes(1, 2), total.swapaxes(1, 2).astype(jnp.promote_types(x.dtype, 'float32'))"
_SIZES = "jnp.diff(offs, prepend=0)"
_ALONG_INNER = "lax.RaggedDotDimensionNumbers((([1], [0]), ([], [])), [1], [])"

FAMILY = Family(
    spellings={
        "scaled_dot_product_flash_attention_for_cpu": f"(lambda output, total: ({_BY_HEAD}))(*{_ATTENTION})",
        "masked_softmax": f"""jax.nn.softmax(
        x, (-1 if dim is None else dim) if x.ndim else None, where=~({_HIDDEN}))""",
        "silu_and_mul": Fused(
            """jax.nn.silu(jnp.split(x, 2, -1)[0]) * jnp.split(x, 2, -1)[1] if other is None
            else jax.nn.silu(x) * other"""
        ),
        "grouped_mm": f"""lax.ragged_dot_general(x, other, {_SIZES}, {_ALONG_INNER}) if other.ndim == 2
        else lax.ragged_dot(x, other, {_SIZES})""",
    },
    exemptions=(
        Refusal(
            "^NotImplementedError: Unimplemented .* in mode RAGGED_CONTRACTING",
            "a product that is cut along its inner axis declares no derivative",
            "grouped_mm",
            source="jax.lax.ragged_dot_general: its rules of differentiation are declared for each mode",
        ),
        Gap(
            "grouped_mm",
            lambda a: a.x.ndim > 2,
            "the first operand must be the one that is cut",
            source="jax.lax.ragged_dot: lhs",
        ),
    ),
)
