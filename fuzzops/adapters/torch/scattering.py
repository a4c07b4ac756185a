"""PyTorch: the scattering family."""

from fuzzops.adapters.adapter import Leniency, Variant
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "scatter": "torch.scatter(x, dim, index, src)",
        "scatter_add": "torch.scatter_add(x, dim, index, src)",
        "scatter_reduce": "torch.scatter_reduce(x, dim, index, src, reduce, include_self=include_self)",
        "index_add": "torch.index_add(x, dim, index, source, alpha=alpha)",
        "index_fill": "torch.index_fill(x, dim, index, value)",
    },
    in_place="scatter scatter_add scatter_reduce index_add index_fill",
    out="scatter scatter_add scatter_reduce index_add",
    variants={
        "scatter_add": [Variant("as scatter with reduce", "torch.scatter(x, dim, index, src, reduce='add')")]
    },
    leniencies=(
        Leniency(
            "variants",
            "index_fill",
            "writing to an expanded tensor is deprecated, with a warning",
            lambda a: a.x.overlaps,
        ),
    ),
)
