"""OneFlow: the masking family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "tril": "flow.tril(x, diagonal)",
        "triu": "flow.triu(x, diagonal)",
        "diag": "flow.diag(x, diagonal)",
        "fused_scale_tril": Fused(
            """flow.tril(x * scale, diagonal) if fill_value == 0 else flow.masked_fill(
        x * scale, flow.tril(flow.ones(x.shape[-2:], device=device), diagonal) == 0, fill_value)""",
            kernel="flow._C.fused_scale_tril(x, diagonal, fill_value, scale)",
        ),
        "masked_fill": "flow.masked_fill(x, mask, value)",
        # A bare scalar would be taken as float64 or int64.
        "where": """flow.where(condition,
        flow.tensor(x, dtype=other.dtype, device=device) if isinstance(x, (int, float)) else x,
        flow.tensor(other, dtype=x.dtype, device=device) if isinstance(other, (int, float)) else other)""",
        "masked_select": "flow.masked_select(x, mask)",
    },
    exemptions=(
        Gap(
            "masked_fill",
            lambda a: not isinstance(a.value, (int, float)),
            "the value must be a scalar",
            source="flow.masked_fill: value",
        ),
    ),
    in_place="triu masked_fill",
)
