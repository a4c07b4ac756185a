"""NumPy: the activation family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "relu": "np.maximum(x, x.dtype.type(0))",
    },
)
