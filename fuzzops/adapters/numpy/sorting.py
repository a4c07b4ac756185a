"""NumPy: sorting and searching."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "argsort": "np.argsort(x, dim, 'stable' if stable else None)",
        "isin": "np.isin(x, test_elements, assume_unique, invert)",
    },
    exemptions=(
        Gap(
            "argsort",
            lambda a: a.descending or not a.x.ndim,
            "it sorts upward, along an axis",
            source="numpy.argsort",
        ),
    ),
)
