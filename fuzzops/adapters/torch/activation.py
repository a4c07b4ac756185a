"""PyTorch: the activation family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "relu": "torch.relu(x)",
    },
)
