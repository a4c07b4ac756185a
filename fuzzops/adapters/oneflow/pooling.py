"""OneFlow: pooling."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import INDICES_OF_POOLING, NO_WINDOW_FITS, names, need_batches, ranked

FAMILY = Family(
    spellings={
        **ranked(
            {
                "avg_pool": """F.avg_pool{n}d(
                x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override or 0)""",
                "max_pool": """F.max_pool{n}d(
                x, kernel_size, stride, padding, dilation, return_indices, ceil_mode)""",
                "adaptive_avg_pool": """flow.nn.AdaptiveAvgPool{n}d(output_size)(x) if None in output_size
                else F.adaptive_avg_pool{n}d(x, output_size)""",
                "adaptive_max_pool": "F.adaptive_max_pool{n}d(x, output_size, return_indices)",
                "max_unpool": """F.max_unpool{n}d(
                x, indices, kernel_size, stride, padding, output_size and (*x.shape[:2], *output_size))""",
            }
        ),
        "avg_pool1d": "F.avg_pool1d(x, kernel_size, stride, padding, ceil_mode, count_include_pad)",
    },
    variants={
        "max_pool2d": [
            Variant(
                "with channels last",
                """F.max_pool2d(x.permute(0, 2, 3, 1), kernel_size, stride, padding, dilation,
                ceil_mode=ceil_mode, data_format='channels_last').permute(0, 3, 1, 2)""",
                lambda a: not a.return_indices,
            )
        ]
    },
    exemptions=(
        NO_WINDOW_FITS,
        *need_batches("avg_pool adaptive_avg_pool adaptive_max_pool max_unpool"),
        INDICES_OF_POOLING,
        Gap(
            names("adaptive_max_pool"),
            lambda a: None in a.output_size,
            "the sizes must be numbers",
            source="F.adaptive_max_pool2d: output_size",
        ),
    ),
)
