"""PaddlePaddle: the indexing family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.subscripts import counts_from_the_end
from fuzzops.core.probes import OUT

FAMILY = Family(
    spellings={
        "gather": "paddle.take_along_axis(x, index, dim, broadcast=False)",
        "index_select": "paddle.gather(x, index, dim)",
        "gather_nd": "paddle.gather_nd(x, index)",
        "argwhere": "paddle.nonzero(x) if dtype == 'int64' else paddle.nonzero(x).astype('int32')",
        "take": "paddle.take(x, index, mode)",
    },
    exemptions=(
        Leniency(
            "invalid",
            "gather index_select",
            "negative indices count from the end",
            counts_from_the_end,
            source="paddle.take_along_axis and paddle.index_select give an index no lower limit",
        ),
    ),
    out="gather index_select",
    variants={
        "index_select": [Variant("as paddle.index_select", "paddle.index_select(x, index, dim)")],
        "argwhere": [Variant(OUT, "paddle.nonzero(x, out=out)", lambda a: a.dtype == "int64")],
    },
)
