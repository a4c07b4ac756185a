"""PyTorch: convolutions."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import ANY_TRANSPOSED_STEP, ranked

_CONVOLUTIONS = ranked(
    {
        "conv": "F.conv{n}d(x, weight, bias, stride, padding, dilation, groups)",
        "conv_transpose": """F.conv_transpose{n}d(
        x, weight, bias, stride, padding, output_padding, groups, dilation)""",
    }
)

FAMILY = Family(
    spellings={
        **_CONVOLUTIONS,
        "im2col": "F.unfold(x, kernel_size, dilation, padding, stride)",
        "fold": "F.fold(x, output_size, kernel_size, dilation, padding, stride)",
    },
    exemptions=(ANY_TRANSPOSED_STEP,),
    variants={
        op: [
            Variant(
                "without oneDNN", f"torch.backends.mkldnn.flags(False, None, None, None)(lambda: {call})()"
            )
        ]
        for op, call in _CONVOLUTIONS.items()
    },
)
