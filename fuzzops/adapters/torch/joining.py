"""PyTorch: the joining family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "cat": "torch.cat(tensors, dim)",
        "stack": "torch.stack(tensors, dim)",
        "hstack": "torch.hstack(tensors)",
        "vstack": "torch.vstack(tensors)",
        "dstack": "torch.dstack(tensors)",
    },
    out="cat stack hstack vstack dstack",
)
