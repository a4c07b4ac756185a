"""PyTorch: the repeating family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "expand": "x.expand(size)",
        "repeat": "x.repeat(repeats)",
        "repeat_interleave": "torch.repeat_interleave(x, repeats, dim)",
        "broadcast_tensors": "torch.broadcast_tensors(*tensors)",
        "meshgrid": "torch.meshgrid(tensors, indexing=indexing)",
    },
    variants={
        "expand": [Variant("as broadcast_to", "torch.broadcast_to(x, size)")],
        "repeat": [Variant("as tile", "torch.tile(x, repeats)")],
    },
)
