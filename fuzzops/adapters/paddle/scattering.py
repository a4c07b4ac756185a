"""PaddlePaddle: the scattering family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.subscripts import counts_from_the_end
from fuzzops.core.probes import IN_PLACE, OUT

FAMILY = Family(
    spellings={
        "scatter": "paddle.put_along_axis(x, index, src, dim, broadcast=False)",
        "scatter_add": "paddle.scatter_add(x, dim, index, src)",
        "scatter_reduce": "paddle.scatter_reduce(x, dim, index, src, reduce, include_self=include_self)",
        "index_add": "paddle.index_add(x, index, dim, source, alpha=alpha)",
        "index_fill": "paddle.index_fill(x, index, dim, value)",
        "scatter_nd_add": "paddle.scatter_nd_add(x, index, updates)",
    },
    in_place="scatter scatter_add index_add index_fill",
    out="index_add",
    variants={
        "scatter": [Variant(OUT, "paddle.scatter(x, dim, index, src, out=out)")],
        "scatter_reduce": [
            Variant(
                IN_PLACE,
                """x.put_along_axis_(index, src, dim, {'sum': 'add', 'prod': 'mul'}.get(reduce, reduce),
        include_self, broadcast=False)""",
            )
        ],
    },
    exemptions=(
        Leniency(
            "invalid",
            "scatter scatter_add scatter_reduce index_add",
            "negative indices count from the end",
            counts_from_the_end,
            source="paddle.put_along_axis and paddle.index_add give an index no lower limit",
        ),
    ),
)
