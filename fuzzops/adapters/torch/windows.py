"""PyTorch: the windows family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "conv2d": "F.conv2d(x, weight, bias, stride, padding, dilation, groups)",
        "avg_pool2d": """F.avg_pool2d(
        x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)""",
    },
)
