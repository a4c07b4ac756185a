"""PaddlePaddle: the activation family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "relu": "F.relu(x)",
    },
)
