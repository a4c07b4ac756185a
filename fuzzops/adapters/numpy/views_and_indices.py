"""NumPy: taking along an axis, joining columns, and lists of coordinates."""

from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "take_along_dim": "np.take_along_axis(x, index.ravel() if dim is None else index, dim)",
        "unravel_index": "tuple(map(np.asarray, np.unravel_index(x, shape)))",
        **{op: f"np.array(np.{op}(row, offset, col), dtype)" for op in ("tril_indices", "triu_indices")},
        "column_stack": "np.column_stack(tensors)",
    },
    exemptions=(
        Leniency(
            "invalid",
            "take_along_dim",
            "a negative index counts from the end",
            lambda a: a.probe == "invalid index" and a.index.values.min() < 0,
            source="NumPy's guide to indexing: Integer array indexing",
        ),
    ),
)
