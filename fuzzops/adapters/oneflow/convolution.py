"""OneFlow: convolutions."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import ANY_TRANSPOSED_STEP, names, need_batches, needs_batch, ranked

FAMILY = Family(
    spellings={
        **ranked(
            {
                "conv": "F.conv{n}d(x, weight, bias, stride, padding, dilation, groups)",
                "conv_transpose": """F.conv_transpose{n}d(
                x, weight, bias, stride, padding, output_padding, groups, dilation)""",
            }
        ),
        "im2col": "F.unfold(x, kernel_size, dilation, padding, stride)",
        "fold": "F.fold(x, output_size, kernel_size, dilation, padding, stride)",
    },
    exemptions=(
        ANY_TRANSPOSED_STEP,
        Gap(
            names("conv"),
            lambda a: isinstance(a.padding, str),
            "the padding must be numbers",
            source="F.conv1d, 2d and 3d: padding",
        ),
        *need_batches("conv conv_transpose"),
        needs_batch("im2col", 2),
        needs_batch("fold", 1),
    ),
)
