"""PyTorch: more ops that take `out=`, and the lazy views that it declines."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT
from fuzzops.core.tensor import CONJUGATE

_POOLED = "x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override"
# The results that the op does not have get empty tensors, which torch resizes.
_OTHERS_OF_LSTSQ = "x.real.new_empty(0), x.new_empty(0, dtype=torch.int64), x.real.new_empty(0)"

FAMILY = Family(
    variants={
        "linear": [Variant(OUT, "F.linear(x, weight, bias, out=out)")],
        "threshold": [Variant(OUT, "torch.threshold(x, threshold, value, out=out)")],
        **{op: [Variant(OUT, f"F.{op}({_POOLED}, out=out)")] for op in ("avg_pool2d", "avg_pool3d")},
        "lstsq": [Variant(OUT, f"torch.linalg.lstsq(x, other, out=(out, {_OTHERS_OF_LSTSQ}))")],
        "qr": [Variant(OUT, "torch.linalg.qr(x, mode, out=(x.new_empty(0), out))", lambda a: a.mode == "r")],
    },
    exemptions=(
        Refusal(
            r"view_as_real doesn't work on unresolved conjugated tensors",
            "a conjugate view has no real view",
            "view_as_real",
            lambda a: a.x.lazy == CONJUGATE,
            source="mathematics: a view has one sign for all its elements, and here the two parts differ",
        ),
    ),
)
