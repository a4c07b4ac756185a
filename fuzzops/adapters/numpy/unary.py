"""NumPy: the unary family."""

from fuzzops.adapters.family import Family

_FLOAT = "(x if x.dtype.kind == 'f' else x.astype('float32'))"

FAMILY = Family(
    spellings={
        "abs": "np.abs(x)",
        **{name: f"np.{name}({_FLOAT})" for name in ("sqrt", "exp", "tanh")},
    },
)
