"""NumPy: the indexing family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "gather": """np.take_along_axis(
        x[tuple(slice(None if i == dim % x.ndim else n) for i, n in enumerate(index.shape))], index, dim)""",
        "index_select": "x[(slice(None),) * (dim % x.ndim) + (index,)]",
        "gather_nd": """x[tuple(np.moveaxis(index, -1, 0))] if index.shape[-1]
        else np.broadcast_to(x, index.shape[:-1] + x.shape)""",
        "argwhere": "np.argwhere(x).astype(dtype)",
        "take": "np.take(x, index, mode=mode)",
    },
)
