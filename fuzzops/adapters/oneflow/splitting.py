"""OneFlow: the splitting family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "narrow": "flow.narrow(x, dim, start, length)",
        "select": "flow.select(x, dim, index)",
        "unfold": "x.unfold(dim, size, step)",
        "split": "tuple(flow.split(x, size, dim))",
        "chunk": "tuple(flow.chunk(x, chunks, dim))",
        "tensor_split": "tuple(flow.tensor_split(x, sections, dim))",
        "unbind": "tuple(flow.unbind(x, dim))",
    },
)
