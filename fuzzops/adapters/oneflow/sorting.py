"""OneFlow: sorting and searching."""

from fuzzops.adapters.exemptions import Convention, Gap, Leniency, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{name: f"flow.{name}(x, dim, descending)" for name in ("sort", "argsort")},
        "topk": "flow.topk(x, k, dim, largest, sorted)",
        "median": "flow.median(x) if dim is None else flow.median(x, dim, keepdim)",
        "quantile": "flow.quantile(x, q, dim, keepdim, interpolation)",
        "searchsorted": "flow.searchsorted(x, values, out_int32, right)",
        "unique": "flow.unique(x, True, return_inverse, return_counts, flow.int64)",
        "bincount": "flow.bincount(x, weights, minlength)",
    },
    exemptions=(
        Gap(
            "quantile",
            lambda a: a.dim is None or isinstance(a.q, tuple),
            "it takes one axis and one fraction",
        ),
        Gap("sort argsort", lambda a: a.stable, "there is no stable argument"),
        Gap("topk", lambda a: not a.sorted, "only sorted=True is supported"),
        Gap("unique", lambda a: a.dim is not None, "there is no dim argument"),
        Convention(
            "sort argsort topk", lambda _: {"nan_anywhere": True}, "it is not documented where NaN goes"
        ),
        Convention("sort argsort", lambda _: {"index_dtype": "int32"}, "the indices are int32"),
        Convention("bincount", lambda _: {"widens": False}, "the sums have the dtype of the weights"),
        Refusal(
            r"for now oneflow.quantile only support", "it is linear, along the rows of a matrix", "quantile"
        ),
        Refusal(r"dim out of range", "x must have an axis", "argsort", lambda a: not a.x.ndim),
        Refusal(
            r"should have positive dimension",
            "values must have an axis",
            "searchsorted",
            lambda a: not a.values.ndim,
        ),
        Leniency(
            "invalid",
            "topk",
            "k is clipped to the length of the axis",
            lambda a: a.probe == "invalid count" and a.k > 0,
        ),
    ),
)
