"""NumPy: the joining family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "cat": "np.concatenate(tensors, dim)",
        "stack": "np.stack(tensors, dim)",
        "hstack": "np.hstack(tensors)",
        "vstack": "np.vstack(tensors)",
        "dstack": "np.dstack(tensors)",
    },
)
