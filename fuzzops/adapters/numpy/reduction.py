"""NumPy: reductions and scans."""

from fuzzops.adapters.family import Family

_RESULT = "dtype or (x.dtype if x.dtype.kind in 'fc' else 'int64')"
# NumPy reduces no axis of a 0-d array.
_AXIS = "dim if x.ndim else None"


def _summed(call: str) -> str:
    """NumPy adds float16 in float16 unless it is told otherwise, so its users tell it."""
    return f"""(t := x.astype({_RESULT})).{call}, dtype='float32' if t.dtype == 'float16' else t.dtype
        ).astype(t.dtype)"""


FAMILY = Family(
    spellings={
        "sum": _summed(f"sum({_AXIS}, keepdims=keepdim"),
        "mean": _summed(f"mean({_AXIS}, keepdims=keepdim"),
        "prod": _summed(f"prod({_AXIS}, keepdims=keepdim"),
        **{
            name: f"np.{name}(x, {_AXIS}, keepdims=keepdim)"
            for name in ("amax", "amin", "argmax", "argmin", "all", "any")
        },
        "count_nonzero": f"np.asarray(np.count_nonzero(x, {_AXIS}, keepdims=keepdim), 'int64')",
        "cumsum": _summed(f"cumsum({_AXIS}") + ".reshape(x.shape)",
        "cumprod": _summed(f"cumprod({_AXIS}") + ".reshape(x.shape)",
    },
)
