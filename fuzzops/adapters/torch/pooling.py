"""PyTorch: pooling."""

from typing import Any

from fuzzops.adapters.exemptions import Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import names, ranked


def _pools_whole_planes(a: Any) -> bool:
    sizes = zip(a.x.shape[::-1], a.output_size[::-1], strict=False)
    return a.probe == "invalid rank" and all(
        (size if wanted is None else wanted) == 1 for size, wanted in sizes
    )


FAMILY = Family(
    spellings={
        **ranked(
            {
                "avg_pool": """F.avg_pool{n}d(
                x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)""",
                "max_pool": """F.max_pool{n}d(
                x, kernel_size, stride, padding, dilation, ceil_mode, return_indices)""",
                "adaptive_avg_pool": "F.adaptive_avg_pool{n}d(x, output_size)",
                "adaptive_max_pool": "F.adaptive_max_pool{n}d(x, output_size, return_indices)",
            }
        ),
        "avg_pool1d": """F.avg_pool1d(
        x, kernel_size, stride or kernel_size, padding, ceil_mode, count_include_pad)""",
    },
    exemptions=(
        Leniency(
            "invalid",
            names("adaptive_avg_pool"),
            "global pooling is a mean over the last axes, at any rank",
            _pools_whole_planes,
        ),
        Refusal(
            r"input_width <= std::numeric_limits",
            "channels-last indices have the width of the dtype",
            names("max_pool"),
        ),
        Refusal(
            r"Unsupported memory format",
            "a channels-last volume needs a batch axis",
            "max_pool3d",
            lambda a: a.x.ndim == 4,
        ),
        Refusal(
            r"input image .* smaller than kernel size", "the kernel must fit without padding", "avg_pool3d"
        ),
    ),
)
