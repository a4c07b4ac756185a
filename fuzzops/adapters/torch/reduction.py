"""PyTorch: the reduction family."""

from fuzzops.adapters.adapter import Gap
from fuzzops.adapters.family import Family

_DTYPE = "dtype=getattr(torch, dtype) if dtype else None"

FAMILY = Family(
    spellings={
        "sum": f"torch.sum(x, dim, keepdim, {_DTYPE})",
        "mean": f"torch.mean(x, dim, keepdim, {_DTYPE})",
        "prod": f"torch.prod(x, {_DTYPE}) if dim is None else torch.prod(x, dim, keepdim, {_DTYPE})",
        "amax": "torch.amax(x, () if dim is None else dim, keepdim)",
        "argmax": "torch.argmax(x, dim, keepdim)",
        "cumsum": f"torch.cumsum(x, dim, {_DTYPE})",
    },
    gaps=(Gap("prod", lambda a: a.dim is None and a.keepdim, "keepdim needs an axis"),),
)
