"""OneFlow: sorting and searching."""

from fuzzops.adapters.adapter import Convention, Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{name: f"flow.{name}(x, dim, descending)" for name in ("sort", "argsort")},
        "topk": "flow.topk(x, k, dim, largest, sorted)",
        "median": "flow.median(x) if dim is None else flow.median(x, dim, keepdim)",
        "quantile": """flow.quantile(
            x, flow.tensor(q, dtype=x.dtype, device=device) if isinstance(q, tuple) else q,
            dim, keepdim, interpolation)""",
        "searchsorted": "flow.searchsorted(x, values, out_int32, right)",
        "unique": "flow.unique(x, True, return_inverse, return_counts, flow.int64)",
        "bincount": "flow.bincount(x, weights, minlength)",
    },
    gaps=(
        Gap("sort argsort", lambda a: a.stable, "there is no stable argument"),
        Gap("topk", lambda a: not a.sorted, "only sorted=True is supported"),
        Gap("unique", lambda a: a.dim is not None, "there is no dim argument"),
    ),
    conventions=(Convention("sort argsort", lambda _: {"index_dtype": "int32"}, "the indices are int32"),),
)
