"""PyTorch: the diagonals family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

FAMILY = Family(
    spellings={
        "diagonal": "torch.diagonal(x, offset, dim1, dim2)",
        "diag_embed": "torch.diag_embed(x, offset, dim1, dim2)",
        "diagflat": "torch.diagflat(x, offset)",
        "diagonal_scatter": "torch.diagonal_scatter(x, src, offset, dim1, dim2)",
        "fill_diagonal": "x.clone().fill_diagonal_(value, wrap)",
    },
    variants={
        "fill_diagonal": [Variant(IN_PLACE, "x.fill_diagonal_(value, wrap)")],
    },
    exemptions=(
        Gap(
            "fill_diagonal",
            lambda a: a.offset,
            "there is no offset",
            source="the signature of torch.Tensor.fill_diagonal_",
        ),
    ),
)
