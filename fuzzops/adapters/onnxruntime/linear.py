"""ONNX Runtime: the linear family, and attention."""

from typing import Any

import numpy as np

from fuzzops.adapters import products
from fuzzops.adapters.calls import highest_rank, is_invalid
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.onnxruntime._broadcasting import common_shape
from fuzzops.core.dtypes import INTEGERS, RANGES


def _swapped(name: str) -> str:
    order = f"[*range({name}.ndim - 2), {name}.ndim - 1, {name}.ndim - 2]"
    return f"op.Transpose({name}, perm={order}) if transpose_{name} else {name}"


def _mask_is_short(a: Any) -> bool:
    return any(mask and mask.shape[-1] != a.key.shape[-2] for mask in (a.attn_mask, a.attn_bias))


def _has_unequal_ellipses(a: Any) -> bool:
    terms = ((a.x, a.x_labels), (a.y, a.y_labels), (a.z, a.z_labels))
    return len({tensor.ndim - len(labels) for tensor, labels in terms if tensor and -1 in labels}) > 1


def _overflows(a: Any) -> bool:
    if is_invalid(a) or products.sums_an_ellipsis(a):
        return False

    def term(labels: tuple[int, ...]) -> list[Any]:
        return [... if label < 0 else label for label in labels]

    terms = ((a.x, a.x_labels), (a.y, a.y_labels), (a.z, a.z_labels))
    operands = [part for x, labels in terms if x for part in (x.values.astype(float), term(labels))]
    result = np.einsum(*operands, *([] if a.output is None else [term(a.output)]))
    low, high = RANGES[a.x.dtype]
    return bool(((result <= low - 1.0) | (result >= high + 1.0)).any())


def _is_a_product(a: Any) -> bool:
    x, other = a.x.shape, a.other.shape
    return bool(x and other) and x[-1] == other[-2:][0] and common_shape(x[:-2], other[:-2]) is not None


_PROJECTED = "op.MatMul(x, op.Transpose(weight))"
_SQUARES = "op.Transpose(x, perm=moved_order(x.ndim, (dim1, dim2), (-2, -1)))"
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
        "moe": """microsoft('MoE', x, router_logits, w1, None, w2,
        k=k, activation_type=activation, normalize_routing_weights=int(normalize))""",
        "inv": "microsoft('Inverse', x)",
        "cdist": "microsoft('CDist', x, other, rank=2, metric='euclidean')",
        "outer": "einsum_of('i,j->ij', x, other)",
        "diagonal": f"einsum_of('...ii->...i', {_SQUARES})",
        "trace": f"einsum_of('...ii->...', widened({_SQUARES}))",
    },
    exemptions=(
        Gap(
            "einsum", _has_unequal_ellipses, "each ellipsis must stand for as many axes", source="ONNX Einsum"
        ),
        Gap(
            "einsum",
            products.sums_an_ellipsis,
            "an ellipsis must be part of the output",
            source="ONNX Einsum: only named indices are summed",
        ),
        Gap(
            "einsum",
            _overflows,
            "an integer result that does not fit is not specified",
            dtypes=INTEGERS,
            source="ONNX Einsum: the result has type T, and is not said to wrap",
        ),
        Gap(
            "dot",
            lambda a: a.x.ndim == a.other.ndim == 2,
            "MatMul takes no batches of vectors",
            source="ONNX MatMul",
        ),
        Gap(
            _ATTENTION,
            lambda a: a.x.ndim != 4,
            "the axes are batch, heads, positions and features",
            source="ONNX Attention: Q",
        ),
        Gap(
            _ATTENTION,
            _mask_is_short,
            "a mask is padded along the keys, and not broadcast",
            source="ONNX Attention: attn_mask",
        ),
        Gap(
            _ATTENTION,
            lambda a: (a.scale or 0) < 0,
            "the root of the scale is taken",
            source="ONNX Attention: scale",
        ),
        Convention(
            "addmm",
            lambda _: {"may_read_x": True, "float32_scales": True},
            "the scales are float attributes, and nothing is promised about NaN when beta is 0",
            source="ONNX Gemm-13: its formula, alpha and beta",
        ),
        Convention(
            _ATTENTION,
            lambda _: {"float32_attributes": True},
            "the scale is a float attribute",
            source="ONNX Attention: scale",
        ),
        Leniency(
            "invalid",
            "mm bmm mv dot",
            "MatMul takes any ranks, and broadcasts",
            _is_a_product,
            source="ONNX MatMul",
        ),
        Gap(
            "cdist",
            lambda a: a.p != 2 or highest_rank(a) > 2,
            "it takes two matrices, and has no order",
            source="com.microsoft.CDist: A, B and metric",
        ),
        Convention(
            "cdist",
            lambda _: {"compute_mode": "use_mm_for_euclid_dist"},
            "there is no choice of method",
            source="com.microsoft.CDist: its only attribute is metric",
        ),
        Gap(
            "diagonal trace",
            lambda a: not is_invalid(a) and (a.offset or a.x.shape[a.dim1] != a.x.shape[a.dim2]),
            "a repeated label gives the main diagonal of a square",
            source="ONNX Einsum",
        ),
    ),
)
