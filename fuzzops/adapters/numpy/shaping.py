"""NumPy: the shaping family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "reshape": "np.reshape(x, shape)",
        "unsqueeze": "np.expand_dims(x, dim)",
        "transpose": "np.swapaxes(x, dim0, dim1) if x.ndim else x",
        "permute": "np.transpose(x, dims)",
        "movedim": "np.moveaxis(x, source, destination)",
    },
)
