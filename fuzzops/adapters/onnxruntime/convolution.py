"""ONNX Runtime: convolutions."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import names, need_batches, needs_batch, ranked

_STEPS = "strides=stride, dilations=dilation"

FAMILY = Family(
    spellings={
        **ranked(
            {
                "conv": f"""op.Conv(x, weight, bias, {_STEPS}, group=groups,
                **dict(auto_pad='SAME_UPPER') if padding == 'same'
                else dict(auto_pad='VALID') if padding == 'valid' else dict(pads=padding * 2))""",
                "conv_transpose": f"""op.ConvTranspose(
                x, weight, bias, {_STEPS}, group=groups, pads=padding * 2, output_padding=output_padding)""",
            }
        ),
        "fold": f"""op.Col2Im(x, output_size, kernel_size, {_STEPS}, pads=padding * 2)""",
    },
    exemptions=(
        *need_batches("conv conv_transpose"),
        needs_batch("fold", 1),
        Gap(
            names("conv_transpose"),
            lambda a: any(extra >= step for extra, step in zip(a.output_padding, a.stride, strict=False)),
            "the output padding must be less than the stride",
            source="ONNX ConvTranspose: output_padding",
        ),
    ),
)
