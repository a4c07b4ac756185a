"""PyTorch: the forms with `out=` that its documentation does not list, or that differ from the spelling."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT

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
)
