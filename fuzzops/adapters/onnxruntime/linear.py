"""ONNX Runtime: the linear family, and attention."""

import math
from typing import Any

import numpy as np

from fuzzops.adapters import products
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Convention, Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import INTEGERS, RANGES


def _swapped(name: str) -> str:
    order = f"[*range({name}.ndim - 2), {name}.ndim - 1, {name}.ndim - 2]"
    return f"op.Transpose({name}, perm={order}) if transpose_{name} else {name}"


def _mask_is_short(a: Any) -> bool:
    return any(mask and mask.shape[-1] != a.key.shape[-2] for mask in (a.attn_mask, a.attn_bias))


def _has_unequal_ellipses(a: Any) -> bool:
    terms = ((a.x, a.x_labels), (a.y, a.y_labels), (a.z, a.z_labels))
    return len({tensor.ndim - len(labels) for tensor, labels in terms if tensor and -1 in labels}) > 1


def _may_overflow(a: Any) -> bool:
    sizes = (np.abs(tensor.values, dtype=float).sum() for tensor in tensors_of(a))
    return a.x.dtype in INTEGERS and bool(math.prod(max(size, 1) for size in sizes) >= RANGES[a.x.dtype][1])


_PROJECTED = "op.MatMul(x, op.Transpose(weight))"
_ATTENTION = "scaled_dot_product_attention"

FAMILY = Family(
    spellings={
        "matmul": f"op.MatMul({_swapped('x')}, {_swapped('other')})",
        **dict.fromkeys(("mm", "bmm", "mv", "dot"), "op.MatMul(x, other)"),
        "addmm": "op.Gemm(left, right, x, alpha=float(alpha), beta=float(beta))",
        "linear": f"""op.Gemm(x, weight, bias, transB=1) if x.ndim == 2
        else {_PROJECTED} if bias is None else op.Add({_PROJECTED}, bias)""",
        "bias_add": """op.Add(x, bias if data_format == 'NHWC' or x.ndim == 2
        else op.Unsqueeze(bias, list(range(1, x.ndim - 1))))""",
        "einsum": products.einsum("einsum_of"),
        "det": "op.Det(x)",
        _ATTENTION: """op.Attention(x, key, value, attn_bias if attn_mask is None else attn_mask,
        is_causal=int(is_causal), scale=None if scale is None else float(scale))""",
    },
    exemptions=(
        Gap("einsum", _has_unequal_ellipses, "each ellipsis must stand for as many axes"),
        Gap("einsum", products.sums_an_ellipsis, "an ellipsis must be part of the output"),
        Gap("einsum", _may_overflow, "an integer sum that overflows is not specified, and saturates"),
        Gap("dot", lambda a: a.x.ndim == a.other.ndim == 2, "MatMul takes no batches of vectors"),
        Gap(_ATTENTION, lambda a: a.x.ndim != 4, "the axes are batch, heads, positions and features"),
        Gap(_ATTENTION, _mask_is_short, "a mask is padded along the keys, and not broadcast"),
        Gap(_ATTENTION, lambda a: (a.scale or 0) < 0, "the root of the scale is taken"),
        Convention(
            "addmm",
            lambda _: {"may_read_x": True, "float32_scales": True},
            "the scales are float attributes, and nothing is promised about NaN when beta is 0",
        ),
        Convention(_ATTENTION, lambda _: {"float32_attributes": True}, "the scale is a float attribute"),
        Leniency("invalid", "mm bmm mv dot", "MatMul takes any ranks, and broadcasts"),
        Refusal(
            "(scale|head size|sequence length) must be greater than 0",
            "the kernel takes no zero scale, and no empty head or sequence",
            _ATTENTION,
        ),
    ),
)
