"""ONNX Runtime: sorting and distinct values."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

_SORT = "op.TopK(x, [x.shape[dim]], axis=dim, largest=int(descending), outputs=2)"

FAMILY = Family(
    spellings={
        "topk": "op.TopK(x, [k], axis=dim, largest=int(largest), sorted=int(sorted), outputs=2)",
        "sort": _SORT,
        "argsort": f"{_SORT}[1]",
        "unique": "chosen(op.Unique(x, axis=dim, outputs=4), True, False, return_inverse, return_counts)",
    },
    exemptions=(
        Gap(
            "topk sort argsort", lambda a: not a.x.ndim, "a 0-d tensor has no axis", source="ONNX TopK: axis"
        ),
        Gap("topk", lambda a: a.k == 0, "k is specified to be positive", source="ONNX TopK: K"),
        Gap(
            "sort argsort",
            lambda a: not a.x.shape[a.dim],
            "k is specified to be positive",
            source="ONNX TopK: K",
        ),
        Gap(
            "unique",
            lambda a: (a.x.values != a.x.values).sum() > 1,
            "whether NaNs are one value or many is not specified",
            source="IEEE 754: NaN does not equal itself, and ONNX Unique does not say that it is one value",
        ),
        Convention(
            "topk sort argsort",
            lambda _: {"nan_anywhere": True},
            "NaN has no specified rank",
            devices="!cpu",
            source="IEEE 754: NaN is unordered, and ONNX TopK gives it no place",
        ),
        Convention(
            "unique",
            lambda _: {"flat_inverse": True},
            "with no axis, x is flattened",
            source="ONNX Unique: inverse_indices",
        ),
    ),
)
