"""OneFlow: the scattering family."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "scatter": "flow.scatter(x, dim, index, src)",
        "scatter_add": "flow.scatter_add(x, dim, index, src)",
        "scatter_reduce": "flow.scatter(x, dim, index, src, reduce='add' if reduce == 'sum' else 'multiply')",
        "index_add": "flow.index_add(x, dim, index, source, alpha=alpha)",
    },
    in_place="scatter scatter_add scatter_reduce index_add",
    exemptions=(
        Gap(
            "scatter_reduce",
            lambda a: a.reduce not in ("sum", "prod") or not a.include_self,
            "scatter can only add to x or multiply it",
            source="flow.scatter: reduce",
        ),
    ),
)
