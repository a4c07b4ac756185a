"""OneFlow: sorting and searching."""

from fuzzops.adapters.exemptions import Convention, Gap, Refusal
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
            source="oneflow/core/functional/functional_api.yaml.h: Quantile",
        ),
        Gap(
            "sort argsort",
            lambda a: a.stable,
            "there is no stable argument",
            devices="!cpu",
            source="the signatures of flow.sort and flow.argsort",
        ),
        Gap(
            "unique",
            lambda a: a.dim is not None,
            "there is no dim argument",
            source="the signature of flow.unique",
        ),
        Convention(
            "sort argsort topk",
            lambda _: {"nan_anywhere": True},
            "it is not documented where NaN goes",
            source="NaN has no place in an order, and flow.sort and flow.topk give it none",
        ),
        Convention(
            "sort argsort",
            lambda _: {"index_dtype": "int32"},
            "the indices are int32",
            source="flow.sort: Returns, and the example of flow.argsort",
        ),
        Convention(
            "bincount",
            lambda _: {"widens": False},
            "the sums have the dtype of the weights",
            source="the formula of flow.bincount",
        ),
        Refusal(
            r"dim out of range",
            "x must have an axis",
            "argsort",
            lambda a: not a.x.ndim,
            source="flow.argsort: dim is an axis of the input, and a 0-d tensor has none",
        ),
    ),
)
