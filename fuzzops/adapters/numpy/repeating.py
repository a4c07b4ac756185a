"""NumPy: the repeating family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "repeat": "np.tile(x, repeats)",
        "repeat_interleave": "np.repeat(x, repeats, dim)",
        "broadcast_tensors": "np.broadcast_arrays(*tensors)",
        "meshgrid": "np.meshgrid(*tensors, indexing=indexing)",
    },
)
