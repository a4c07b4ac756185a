"""PyTorch: the splitting family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT

FAMILY = Family(
    spellings={
        "narrow": "torch.narrow(x, dim, start, length)",
        "select": "torch.select(x, dim, index)",
        "unfold": "x.unfold(dim, size, step)",
        "split": "torch.split(x, size, dim)",
        "chunk": "torch.chunk(x, chunks, dim)",
        "tensor_split": "torch.tensor_split(x, sections, dim)",
        "unbind": "torch.unbind(x, dim)",
    },
    variants={
        "narrow": [
            Variant("as torch.narrow_copy", "torch.narrow_copy(x, dim, start, length)"),
            Variant(OUT, "torch.narrow_copy(x, dim, start, length, out=out)"),
        ],
        "split": [
            Variant(
                OUT, "torch.split_with_sizes_copy(x, size, dim, out=out)", lambda a: isinstance(a.size, tuple)
            )
        ],
    },
)
