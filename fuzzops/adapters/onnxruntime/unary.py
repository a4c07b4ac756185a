"""ONNX Runtime: pointwise ops of one operand."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import INTEGRAL

_SAME_NAME = """abs neg sign floor ceil round sqrt reciprocal exp log sin cos tan asin acos atan sinh cosh
    tanh asinh acosh atanh erf"""

FAMILY = Family(
    spellings={
        **{name: f"op.{name.capitalize()}(x)" for name in _SAME_NAME.split()},
        "square": "op.Mul(x, x)",
        "rsqrt": "op.Reciprocal(op.Sqrt(x))",
        "isnan": "op.IsNaN(x)",
        "isinf": "op.IsInf(x)",
        "isposinf": "op.IsInf(x, detect_negative=0)",
        "isneginf": "op.IsInf(x, detect_positive=0)",
        "isfinite": "op.Not(op.Or(op.IsNaN(x), op.IsInf(x)))",
        "logical_not": "op.Not(as_dtype(x, 'bool'))",
        "bitwise_not": "op.Not(x) if x.dtype == 'bool' else op.BitwiseNot(x)",
        "exp2": "op.Pow(constant(2, x.dtype), x)",
    },
    exemptions=(
        Gap("round", lambda a: a.decimals, "there are no decimals", source="ONNX Round"),
        Gap("exp2", dtypes=INTEGRAL, reason="integers are not promoted to floats", source="ONNX Pow: T"),
    ),
)
