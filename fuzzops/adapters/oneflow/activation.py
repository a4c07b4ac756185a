"""OneFlow: the activation family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "relu": "flow.relu(x)",
    },
)
