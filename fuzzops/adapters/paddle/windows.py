"""PaddlePaddle: the windows family."""

from typing import Any

from fuzzops.adapters.adapter import Gap
from fuzzops.adapters.family import Family


def _window_starts_in_padding(a: Any) -> bool:
    axes = zip(a.x.shape[2:], a.kernel_size, a.stride or a.kernel_size, a.padding, strict=True)
    return a.ceil_mode and any(-((k - n - 2 * p) // s) * s >= n + p for n, k, s, p in axes)


FAMILY = Family(
    spellings={
        "conv2d": "F.conv2d(x, weight, bias, stride, padding, dilation, groups)",
        "avg_pool2d": """F.avg_pool2d(x, kernel_size, stride, padding, ceil_mode,
        exclusive=not count_include_pad, divisor_override=divisor_override)""",
    },
    gaps=(
        Gap("avg_pool2d", _window_starts_in_padding, "ceil_mode keeps a last window that holds only padding"),
    ),
)
