"""PyTorch: sorting and searching."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core import probes

_RETURNS = "return_inverse=return_inverse, return_counts=return_counts, dim=dim"

FAMILY = Family(
    spellings={
        **{
            name: f"torch.{name}(x, dim=dim, descending=descending, stable=stable)"
            for name in ("sort", "argsort")
        },
        "topk": "torch.topk(x, k, dim, largest, sorted)",
        "kthvalue": "torch.kthvalue(x, k, dim, keepdim)",
        "mode": "torch.mode(x, dim, keepdim)",
        "median": "torch.median(x) if dim is None else torch.median(x, dim, keepdim)",
        "quantile": """torch.quantile(
            x, x.new_tensor(q) if isinstance(q, tuple) else q, dim, keepdim, interpolation=interpolation)""",
        "searchsorted": "torch.searchsorted(x, values, out_int32=out_int32, right=right)",
        **{name: f"torch.{name}(x, {_RETURNS})" for name in ("unique", "unique_consecutive")},
        "isin": "torch.isin(x, test_elements, assume_unique=assume_unique, invert=invert)",
        "bincount": "torch.bincount(x, weights, minlength)",
    },
    out="sort argsort topk kthvalue mode quantile searchsorted isin",
    variants={
        "median": [
            Variant(probes.OUT, "torch.median(x, dim, keepdim, out=out)", lambda a: a.dim is not None)
        ],
        "searchsorted": [
            Variant(
                "as torch.bucketize",
                "torch.bucketize(values, x, out_int32=out_int32, right=right)",
                lambda a: a.x.ndim == 1,
            )
        ],
    },
)
