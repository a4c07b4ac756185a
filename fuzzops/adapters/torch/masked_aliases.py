"""PyTorch: the functions of `torch.masked` that are no op of their own, and other calls with a mask."""

from typing import Any

from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.aliases import alias
from fuzzops.core.dtypes import FLOATS

_ALL = "mask=torch.ones_like(x, dtype=torch.bool)"
_SPREAD = f"x, dim, correction=correction, keepdim=keepdim, {_ALL}"
_SOFTMAX = "x, dim, dtype=getattr(torch, dtype) if dtype else None"


def _stays_float(a: Any) -> bool:
    """Without a dtype, these functions keep that of x, where the plain ones widen integers."""
    return a.x.dtype in FLOATS and not getattr(a, "dtype", None)


def _is_wide(a: Any) -> bool:
    """`torch.masked` stores each step in the dtype of x, and a sum of squares soon leaves float16."""
    return a.x.dtype in ("float32", "float64")


FAMILY = Family(
    variants={
        **{
            op: [alias(f"torch.masked.{op}", f"x, dim, {_ALL}", _stays_float)] for op in ("cumsum", "cumprod")
        },
        **{
            op: [
                alias(
                    f"torch.masked.{op}", f"x, dim, keepdim=keepdim, dtype=torch.int64, {_ALL}", _stays_float
                )
            ]
            for op in ("argmax", "argmin")
        },
        **{op: [alias(f"torch.masked.{op}", _SPREAD, _is_wide)] for op in ("var", "std")},
        "vector_norm": [alias("torch.masked.norm", f"x, ord, dim, keepdim=keepdim, {_ALL}", _stays_float)],
        "normalize": [alias("torch.masked.normalize", f"x, p, dim, eps=eps, {_ALL}")],
        "softmax": [alias("torch.masked.softmax", f"{_SOFTMAX}, {_ALL}")],
        "softmin": [alias("torch.masked.softmin", f"{_SOFTMAX}, {_ALL}")],
        "logaddexp": [
            alias(
                "torch.masked.logaddexp",
                "x, other",
                lambda a: _stays_float(a) and [tensor.dtype for tensor in tensors_of(a)] == [a.x.dtype] * 2,
            )
        ],
        "nanmedian": [
            alias(
                "torch.masked.median",
                "x.flatten().nan_to_num(0, np.inf, -np.inf), mask=~x.flatten().isnan()",
                lambda a: _stays_float(a) and a.dim is None,
            )
        ],
        "index_select": [
            alias(
                "torch.ops.aten._unsafe_masked_index",
                "x, x.new_ones((), dtype=torch.bool), [None] * (dim % x.ndim) + [index], 0",
                lambda a: a.x.size,
            )
        ],
        "index_add": [
            alias(
                "torch.ops.aten._unsafe_masked_index_put_accumulate",
                "x, x.new_ones((), dtype=torch.bool), [None] * (dim % x.ndim) + [index], source",
                lambda a: a.alpha == 1,
            )
        ],
    }
)
