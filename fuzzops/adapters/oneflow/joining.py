"""OneFlow: the joining family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "cat": "flow.cat(list(tensors), dim)",
        "stack": "flow.stack(list(tensors), dim)",
        "hstack": "flow.hstack(list(tensors))",
        "vstack": "flow.vstack(list(tensors))",
        "dstack": "flow.dstack(list(tensors))",
    },
)
