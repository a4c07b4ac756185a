"""NumPy: the splitting family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "select": "np.take(x, index, dim)",
        "tensor_split": "np.array_split(x, sections, dim)",
        "unbind": "tuple(np.moveaxis(x, dim, 0))",
    },
)
