"""NumPy: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS

FAMILY = Family(
    spellings={
        "empty": "np.empty(shape, dtype), False",
        "cast": "x.astype(dtype)",
        "cast_scale": Fused("x.astype(dtype) * np.array(scale, dtype)"),
        "zeros": "np.zeros(shape, dtype)",
        "ones": "np.ones(shape, dtype)",
        "full": "np.full(shape, fill_value, dtype)",
        "zeros_like": "np.zeros_like(x, dtype)",
        "ones_like": "np.ones_like(x, dtype)",
        "full_like": "np.full_like(x, fill_value, dtype)",
        "linspace": "np.linspace(start, end, steps, dtype=dtype)",
        "logspace": "np.logspace(start, end, steps, base=base, dtype=dtype)",
        "eye": "np.eye(n, m, dtype=dtype)",
    },
    exemptions=(
        Gap(
            "empty",
            lambda a: a.requires_grad,
            "NumPy has no gradients",
            source="the signature of numpy.empty",
        ),
        Gap(
            "full", lambda a: a.dtype is None, "NumPy's default float is float64", source="numpy.full: dtype"
        ),
        Gap(
            "linspace",
            lambda a: a.dtype not in FORMATS,
            "NumPy rounds down to integers",
            source="numpy.linspace",
        ),
    ),
)
