"""ONNX Runtime: the creation family."""

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import UNSIGNED

_OF_FILL = "'bool' if isinstance(fill_value, bool) else 'int64' if isinstance(fill_value, int) else 'float32'"
_OF_RANGE = (
    "dtype or ('int64' if all(isinstance(number, int) for number in (start, end, step)) else 'float32')"
)

FAMILY = Family(
    spellings={
        "cast": "cast_to(x, dtype)",
        "cast_scale": "op.Mul(cast_to(x, dtype), scale)",
        "zeros": "filled(shape, 0, dtype)",
        "ones": "filled(shape, 1, dtype)",
        "full": f"filled(shape, fill_value, dtype or ({_OF_FILL}))",
        **{
            f"{name}_like": f"filled(op.Shape(x), {value}, dtype or x.dtype)"
            for name, value in (("zeros", 0), ("ones", 1), ("full", "fill_value"))
        },
        "eye": "op.EyeLike(filled([n, n if m is None else m], 0, dtype))",
        "arange": f"op.Range(constant(start, {_OF_RANGE}), end, step)",
        "one_hot": "op.OneHot(x, num_classes, [off_value, on_value])",
    },
    exemptions=(
        Gap(
            "arange",
            lambda a: a.dtype in UNSIGNED,
            "Range takes no unsigned integers",
            source="ONNX Range: T",
        ),
        Gap(
            "one_hot",
            lambda a: a.num_classes == -1,
            "the number of classes must be given",
            source="ONNX OneHot: depth",
        ),
        Gap(
            "one_hot",
            lambda a: not a.x.ndim,
            "the indices must have an axis",
            source="ONNX OneHot: its shape inference",
        ),
        Leniency(
            "invalid",
            "one_hot",
            "an index out of range is specified",
            lambda a: a.probe == "invalid index",
            source="ONNX OneHot: indices",
        ),
    ),
)
