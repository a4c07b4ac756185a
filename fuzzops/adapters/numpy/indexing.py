"""NumPy: the indexing family."""

from fuzzops.adapters import subscripts
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "gather": """np.take_along_axis(
        x[tuple(slice(None if i == dim % x.ndim else n) for i, n in enumerate(index.shape))], index, dim)""",
        "index_select": "np.take(x, index, dim)",
        "gather_nd": """x[tuple(np.moveaxis(index, -1, 0))] if index.shape[-1]
        else np.broadcast_to(x, index.shape[:-1] + x.shape)""",
        "argwhere": "np.argwhere(x).astype(dtype)",
        "take": "np.take(x, index, mode=mode)",
    },
    exemptions=(
        Leniency(
            "invalid",
            "gather index_select",
            "a negative index counts from the end",
            subscripts.counts_from_the_end,
            source="NumPy's guide to indexing: Integer array indexing",
        ),
        Leniency(
            "invalid",
            "gather",
            "the other axes only have to broadcast",
            breaks("shape"),
            source="numpy.take_along_axis",
        ),
    ),
)
