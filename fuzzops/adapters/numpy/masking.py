"""NumPy: the masking family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "tril": "np.tril(x, max(-x.shape[-2], min(diagonal, x.shape[-1])))",
        "triu": "np.triu(x, max(-x.shape[-2], min(diagonal, x.shape[-1])))",
        "diag": "np.diag(x, diagonal if x.ndim == 1 else max(-x.shape[0], min(diagonal, x.shape[1])))",
        "fused_scale_tril": Fused(
            """np.where(np.tri(x.shape[-2], x.shape[-1], max(-x.shape[-2], min(diagonal, x.shape[-1])), bool),
        x * x.dtype.type(scale), x.dtype.type(fill_value))"""
        ),
        "masked_fill": "np.where(mask, np.asarray(value, x.dtype), x)",
        "where": """np.where(condition, other.dtype.type(x) if isinstance(x, (int, float)) else x,
        x.dtype.type(other) if isinstance(other, (int, float)) else other)""",
    },
)
