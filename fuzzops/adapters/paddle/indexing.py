"""PaddlePaddle: the indexing family."""

from fuzzops.adapters.adapter import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "gather": "paddle.take_along_axis(x, index, dim, broadcast=False)",
        "index_select": "paddle.index_select(x, index, dim)",
        "gather_nd": "paddle.gather_nd(x, index)",
        "argwhere": "paddle.nonzero(x) if dtype == 'int64' else paddle.nonzero(x).astype('int32')",
    },
    refusals=(
        Refusal(
            r"rank being between|access to dimension",
            "the rank of the result is limited",
            "gather_nd",
            lambda a: a.x.ndim + a.index.ndim > 7,
        ),
        Refusal(r"\(InvalidArgument\)", "x must have an axis", "argwhere", lambda a: not a.x.ndim),
    ),
)
