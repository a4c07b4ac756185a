"""PyTorch: the binary family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "add": "torch.add(x, other) if alpha == 1 else torch.add(x, other, alpha=alpha)",
        "mul": "torch.mul(x, other)",
        "div": "torch.div(x, other, rounding_mode=rounding_mode)",
        "remainder": "torch.remainder(x, other)",
        "maximum": "torch.maximum(x, other)",
    },
)
