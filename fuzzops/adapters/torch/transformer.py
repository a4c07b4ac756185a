"""PyTorch: the parts of a transformer."""

from typing import Any

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import breaks, probed_by, tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import FORWARD_AD, SECOND_DERIVATIVE, VMAP

_WITHOUT_A_RULE = """_masked_softmax RotaryEmbedding _linear_cross_entropy_batch_chunked _int_mm
    _weight_int8pack_mm _convert_weight_to_int4pack fake_quantize_per"""
"""The starts of the names of the operators that DTensor has no rule for."""
_HALVES = "x.unflatten(-1, (2, x.shape[-1] // 2))"
_MIXTURE = """((gates / gates.sum(-1, keepdim=True) if normalize else gates)[..., None]
    * (w2[chosen] @ getattr(F, activation)(w1[chosen] @ x[:, None, :, None]))[..., 0]).sum(1)"""
_CHUNKS = "torch.nn.LinearCrossEntropyOptions(batch_chunk_size=batch_chunk_size, chunking_method=None)"
_MULTI_HEAD = """F.multi_head_attention_forward(
    x, key, value, x.shape[-1], num_heads, in_proj_weight, in_proj_bias, None, None, False, 0.0,
    out_proj_weight, out_proj_bias, key_padding_mask=key_padding_mask, need_weights=need_weights,
    attn_mask=attn_bias if attn_mask is None else attn_mask, average_attn_weights=average_attn_weights)"""


def _is_transformed(a: Any) -> object:
    has_gradient = any(tensor.requires_grad for tensor in tensors_of(a))
    return probed_by(FORWARD_AD, SECOND_DERIVATIVE)(a) or (has_gradient and probed_by(VMAP)(a))


FAMILY = Family(
    spellings={
        "scaled_dot_product_flash_attention_for_cpu": """torch._scaled_dot_product_flash_attention_for_cpu(
        x, key, value, dropout_p, is_causal, attn_mask=attn_mask, scale=scale)""",
        "multi_head_attention_forward": f"{_MULTI_HEAD} if need_weights else {_MULTI_HEAD}[:1]",
        "safe_softmax": "torch.ops.aten._safe_softmax(x, dim, getattr(torch, dtype) if dtype else None)",
        "masked_softmax": "torch._masked_softmax(x, mask, dim, mask_type)",
        "rotary_embedding": """torch.onnx.ops.rotary_embedding(x, cos_cache, sin_cache, position_ids,
        interleaved=interleaved, num_heads=num_heads, rotary_embedding_dim=rotary_embedding_dim)""",
        "silu_and_mul": Fused(
            f"F.silu({_HALVES}[..., 0, :]) * {_HALVES}[..., 1, :] if other is None else F.silu(x) * other"
        ),
        "moe": Fused(f"(lambda gates, chosen: {_MIXTURE})(*router_logits.softmax(-1).topk(k))"),
        "grouped_mm": "F.grouped_mm(x, other, offs=offs)",
        "linear_cross_entropy": f"""F.linear_cross_entropy(x, linear_weight, target, linear_bias=linear_bias,
        weight=weight, reduction=reduction, ignore_index=ignore_index, label_smoothing=label_smoothing,
        options=None if batch_chunk_size is None else {_CHUNKS})""",
    },
    exemptions=(
        Refusal(
            rf"Operator \w+\.({'|'.join(_WITHOUT_A_RULE.split())})\w*\.\w+ does not have a sharding strategy",
            "the fused kernel has no sharding rule",
            modes="sharded",
            source="the docstring of register_sharding: an operator may have no default strategy",
        ),
        Gap(
            "linear_cross_entropy",
            lambda a: a.target.dtype != "int64",
            "the classes must be int64",
            source="F.linear_cross_entropy: Shape",
        ),
        Gap(
            "linear_cross_entropy",
            lambda a: a.batch_chunk_size and _is_transformed(a),
            "chunks have only the plain backward",
            source="F.linear_cross_entropy: Limitations of the chunked path",
        ),
        Refusal(
            "^Unsupported: Attempted to call function marked as skipped",
            "the compiler leaves chunks to eager mode",
            "linear_cross_entropy",
            lambda a: a.batch_chunk_size,
            modes="compile",
            source="F.linear_cross_entropy: Limitations of the chunked path",
        ),
        Leniency(
            "invalid",
            "moe",
            "the spelling is a formula, whose steps index and broadcast",
            breaks("shape"),
            source="torch has no function for a mixture of experts",
        ),
        Refusal(
            "no autograd formula was registered",
            "the operator declares no backward",
            "rotary_embedding",
            source="torch.library.custom_op: an operator has a backward only through register_autograd",
        ),
        Refusal(
            "strides should be multiple of 16 bytes|Invalid strides/sizes|data_ptr to be aligned",
            "a matrix must have aligned rows or columns",
            "grouped_mm",
            source="F.grouped_mm: the operands must satisfy the layout restrictions of grouped GEMM kernels",
        ),
    ),
)
