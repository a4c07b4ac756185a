"""PaddlePaddle: the masking family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.family import Family

_SCALAR = "isinstance(other, (int, float))"
_OTHER = f"paddle.to_tensor(other, dtype=x.dtype) if {_SCALAR} else other"

FAMILY = Family(
    spellings={
        "tril": "paddle.tril(x, diagonal)",
        "triu": "paddle.triu(x, diagonal)",
        "diag": "paddle.diag(x, diagonal)",
        "fused_scale_tril": Fused(
            """paddle.tril(x * scale, diagonal) if fill_value == 0 else paddle.masked_fill(
        x * scale, ~paddle.tril(paddle.ones(list(x.shape[-2:]), 'bool'), diagonal), fill_value)"""
        ),
        "masked_fill": "paddle.masked_fill(x, mask, value)",
        # A bare scalar would be taken as float32 or int64, and promoted as documented.
        "where": f"""paddle.where(condition,
        paddle.to_tensor(x, dtype=other.dtype) if isinstance(x, (int, float)) else x, {_OTHER})""",
        "masked_select": "paddle.masked_select(x, mask)",
        "masked_scatter": "paddle.masked_scatter(x, mask, source)",
    },
    in_place="tril triu masked_fill masked_scatter",
    out="tril triu masked_select where",
    variants={
        "where": [
            Variant(
                "as paddle.where_",
                "paddle.where_(condition, x, other)",
                lambda a: (
                    [tensor.shape for tensor in tensors_of(a)] == [a.condition.shape] * 3 and not a.x.overlaps
                ),
            )
        ],
    },
)
