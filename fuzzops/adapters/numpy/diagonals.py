"""NumPy: the diagonals family."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "diagonal": "np.diagonal(x, offset, dim1, dim2)",
        "diagflat": "np.diagflat(x, offset)",
    },
    exemptions=(
        Gap(
            "diagonal",
            lambda a: abs(a.offset) >= 2**31 - 1,
            "the offset is a C int",
            source="the signature of PyArray_Diagonal",
        ),
    ),
)
