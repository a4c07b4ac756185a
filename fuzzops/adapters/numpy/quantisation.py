"""NumPy: quantisation."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "int_mm": "np.matmul(x, other, dtype='int32')",
    },
)
