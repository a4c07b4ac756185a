"""OneFlow: the indexing family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "gather": "flow.gather(x, dim, index)",
        "index_select": "flow.index_select(x, dim, index)",
        "gather_nd": "flow.gather_nd(x, index)",
        "argwhere": "flow.argwhere(x, dtype=getattr(flow, dtype))",
    },
)
