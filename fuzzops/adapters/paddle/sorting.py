"""PaddlePaddle: sorting and searching."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core import probes

FAMILY = Family(
    spellings={
        "sort": "paddle.compat.sort(x, dim, descending, stable)",
        "argsort": "paddle.argsort(x, dim, descending, stable)",
        "topk": "paddle.topk(x, k, dim, largest, sorted)",
        "kthvalue": "paddle.kthvalue(x, k, dim, keepdim)",
        "mode": "paddle.mode(x, dim, keepdim)",
        "median": "paddle.median(x, dim, keepdim, 'min')",
        "quantile": "paddle.quantile(x, q, dim, keepdim, interpolation)",
        "searchsorted": "paddle.searchsorted(x, values, out_int32, right)",
        "unique": "paddle.unique(x, False, return_inverse, return_counts, dim)",
        "unique_consecutive": "paddle.unique_consecutive(x, return_inverse, return_counts, dim)",
        "isin": "paddle.isin(x, test_elements, assume_unique, invert)",
        "bincount": "paddle.bincount(x, weights, minlength)",
    },
    out="sort topk quantile searchsorted",
    variants={
        "median": [Variant(probes.OUT, "paddle.compat.median(x, dim, keepdim, out=out)")],
        "quantile": [
            Variant(
                "as paddle.median",
                "paddle.median(x, dim, keepdim)",
                lambda a: a.q == 0.5 and a.interpolation in ("linear", "midpoint"),
            )
        ],
        "searchsorted": [
            Variant(
                "as paddle.bucketize",
                "paddle.bucketize(values, x, out_int32, right)",
                lambda a: a.x.ndim == 1,
            )
        ],
    },
    exemptions=(
        Convention(
            "unique",
            lambda _: {"swaps_axis": True},
            "it is not documented how slices are compared",
            lambda a: a.dim is not None,
            source="paddle.unique gives no order for slices",
        ),
        Convention(
            "unique unique_consecutive",
            lambda _: {"flat_inverse": True},
            "with no axis, x is flattened",
            lambda a: a.dim is None,
            source="paddle.unique and paddle.unique_consecutive: axis",
        ),
        Refusal(
            r"Axis should be None|in_dims\[axis\] should be greater",
            "the axis must be in [-rank, rank)",
            "quantile mode",
            lambda a: not a.x.ndim,
            source="paddle.quantile and paddle.mode: axis",
        ),
    ),
)
