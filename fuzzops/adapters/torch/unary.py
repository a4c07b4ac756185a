"""PyTorch: the unary family."""

from fuzzops.adapters.family import Family

_WITH_TWINS = """abs neg sign square sqrt rsqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan
    asin acos atan sinh cosh tanh asinh acosh atanh floor ceil trunc frac rad2deg deg2rad logical_not
    bitwise_not"""
_WITH_OUT = "signbit isposinf isneginf"

FAMILY = Family(
    spellings={
        **{name: f"torch.{name}(x)" for name in f"{_WITH_TWINS} {_WITH_OUT} isnan isinf isfinite".split()},
        "round": "torch.round(x, decimals=decimals) if decimals else torch.round(x)",
        "nan_to_num": "torch.nan_to_num(x, nan, posinf, neginf)",
    },
    in_place=f"{_WITH_TWINS} round nan_to_num",
    out=f"{_WITH_TWINS} {_WITH_OUT} round nan_to_num",
)
