"""ONNX Runtime: the masking family."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "tril": "op.Trilu(x, diagonal, upper=0)",
        "triu": "op.Trilu(x, diagonal)",
        "fused_scale_tril": """op.Trilu(op.Mul(x, scale), diagonal, upper=0) if fill_value == 0
        else op.Where(op.Trilu(filled(x.shape[-2:], True, 'bool'), diagonal, upper=0),
        op.Mul(x, scale), fill_value)""",
        "where": "op.Where(condition, x, other)",
        "masked_fill": "op.Where(mask, value, x)",
        "masked_select": "op.Compress(x, op.Reshape(mask, [-1]))",
    },
    exemptions=(
        Gap(
            "masked_select",
            lambda a: a.x.shape != a.mask.shape or not a.x.ndim,
            "Compress needs an axis, and does not broadcast",
            source="ONNX Compress",
        ),
    ),
)
