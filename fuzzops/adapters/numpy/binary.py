"""NumPy: the binary family."""

from fuzzops.adapters.family import Family

_FLOAT = "(x if x.dtype.kind == 'f' else x.astype('float32'))"

FAMILY = Family(
    spellings={
        "add": "x + np.asarray(other, x.dtype) * x.dtype.type(alpha)",
        "mul": "x * np.asarray(other, x.dtype)",
        "div": f"""x // np.asarray(other, x.dtype) if rounding_mode == 'floor'
        else (np.trunc(x / np.asarray(other, x.dtype)) if x.dtype.kind == 'f'
            else (x - np.fmod(x, other)) // np.asarray(other, x.dtype)) if rounding_mode
        else (t := {_FLOAT}) / np.asarray(other, t.dtype)""",
        "remainder": "np.remainder(x, np.asarray(other, x.dtype))",
        "maximum": "np.maximum(x, other)",
    },
)
