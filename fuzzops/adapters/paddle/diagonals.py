"""PaddlePaddle: the diagonals family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

FAMILY = Family(
    spellings={
        "diagonal": "paddle.diagonal(x, offset, dim1, dim2)",
        "diag_embed": "paddle.diag_embed(x, offset, dim1, dim2)",
        "diagflat": "paddle.diagflat(x, offset)",
        "diagonal_scatter": "paddle.diagonal_scatter(x, src, offset, dim1, dim2)",
        "fill_diagonal": "x.clone().fill_diagonal_(value, offset, wrap)",
    },
    variants={
        "fill_diagonal": [Variant(IN_PLACE, "x.fill_diagonal_(value, offset, wrap)")],
        "diagonal_scatter": [Variant(IN_PLACE, "x.fill_diagonal_tensor_(src, offset, dim1, dim2)")],
    },
)
