"""NumPy: the creation family."""

from fuzzops.adapters.adapter import Fused, Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "empty": "np.empty(shape, dtype), False",
        "cast": "x.astype(dtype)",
        "cast_scale": Fused("x.astype(dtype) * np.array(scale, dtype)"),
    },
    gaps=(Gap("empty", lambda a: a.requires_grad, "NumPy has no gradients"),),
)
