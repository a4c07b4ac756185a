"""PyTorch: pooling."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.images import INDICES_OF_POOLING, ranked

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
                "max_unpool": "F.max_unpool{n}d(x, indices, kernel_size, stride, padding, output_size)",
            }
        ),
        "avg_pool1d": """F.avg_pool1d(
        x, kernel_size, stride or kernel_size, padding, ceil_mode, count_include_pad)""",
    },
    exemptions=(INDICES_OF_POOLING,),
)
