"""NumPy: the unary family."""

from fuzzops.adapters.family import Family

FLOAT = "(x if x.dtype.kind in 'fc' else x.astype('float32'))"
_OF_FLOATS = "sqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh rad2deg deg2rad"
_INVERSES = "asin acos atan asinh acosh atanh"
_PLAIN = "abs square signbit isnan isinf isfinite isposinf isneginf logical_not bitwise_not"

FAMILY = Family(
    spellings={
        **{name: f"np.{name}(x)" for name in _PLAIN.split()},
        **{name: f"np.{name}({FLOAT})" for name in _OF_FLOATS.split()},
        **{name: f"np.arc{name[1:]}({FLOAT})" for name in _INVERSES.split()},
        # NumPy 1 turns integers into floats here.
        **{name: f"np.{name}(x) if x.dtype.kind == 'f' else x.copy()" for name in ("floor", "ceil", "trunc")},
        "neg": "np.negative(x)",
        "sign": "x.copy() if x.dtype.kind == 'b' else np.sign(x)",
        "round": "np.round(x, decimals)",
        "nan_to_num": "np.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)",
    },
)
