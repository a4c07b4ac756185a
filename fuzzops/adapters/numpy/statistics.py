"""NumPy: masked extremes, and differences."""

from fuzzops.adapters.family import Family

# NumPy reduces no axis of a 0-d array.
_MASKED = "x, dim if x.ndim else None, keepdims=keepdim, where=mask"

FAMILY = Family(
    spellings={
        "masked_amax": f"np.max({_MASKED}, initial=-np.inf)",
        "masked_amin": f"np.min({_MASKED}, initial=np.inf)",
        "masked_prod": f"np.prod({_MASKED})",
        "gradient": """(lambda slopes: (slopes,) if isinstance(slopes, np.ndarray) else tuple(slopes))(
        np.gradient(x, spacing, axis=dim, edge_order=edge_order))""",
    },
)
