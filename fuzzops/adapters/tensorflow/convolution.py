"""TensorFlow: convolutions. Its CPU kernels take images with the channels last."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import NO_PATCH_FITS, RANKS, names, need_batches, needs_batch

NHWC = "tf.transpose(x, [0, *range(2, x.ndim), 1])"
SIDES = "[[0, 0], *([side, side] for side in padding), [0, 0]]"
_FILTERS = "tf.transpose(weight, [*range(2, weight.ndim), 1, 0])"
_NAMED = "padding.upper() if isinstance(padding, str) else 'VALID'"
_IS_PADDED = "not isinstance(padding, str) and any(padding)"
_PADDING = f"{SIDES} if {_IS_PADDED} else {_NAMED}"
_STEPS = "[1, *stride, 1]", "dilations=[1, *dilation, 1]"


def nchw(image: str) -> str:
    return f"tf.transpose({image}, [0, x.ndim - 1, *range(1, x.ndim - 1)])"


def _finished(call: str) -> str:
    return nchw(f"({call}) if bias is None else tf.nn.bias_add({call}, bias)")


def _conv(rank: int) -> str:
    # Only in two dimensions can the padding be any numbers.
    image = NHWC if rank == 2 else f"tf.pad({NHWC}, {SIDES}) if {_IS_PADDED} else {NHWC}"
    padding = _PADDING if rank == 2 else _NAMED
    return _finished(f"tf.nn.conv{rank}d({image}, {_FILTERS}, {_STEPS[0]}, {padding}, {_STEPS[1]})")


_DEPTHWISE = f"""tf.nn.depthwise_conv2d({NHWC}, tf.reshape({_FILTERS}, [*weight.shape[2:], groups, -1]),
    {_STEPS[0]}, {_PADDING})"""
_TRANSPOSED = f"conv_transpose({NHWC}, {_FILTERS}, stride, padding, output_padding, dilation)"

FAMILY = Family(
    spellings={
        **{f"conv{rank}d": _conv(rank) for rank in RANKS},
        **{f"conv_transpose{rank}d": _finished(_TRANSPOSED) for rank in RANKS},
        "im2col": f"""as_columns(tf.image.extract_patches(tf.pad({NHWC}, {SIDES}) if any(padding) else {NHWC},
        [1, *kernel_size, 1], [1, *stride, 1], [1, *dilation, 1], 'VALID'), tf.shape(x)[1])""",
    },
    variants={
        "conv2d": [
            Variant(
                "as tf.nn.depthwise_conv2d",
                _finished(_DEPTHWISE),
                lambda a: a.weight.shape[1] == 1 and len(set(a.stride)) == 1 and set(a.dilation) == {1},
            )
        ]
    },
    exemptions=(
        *need_batches("conv conv_transpose"),
        Gap(
            names("conv"),
            lambda a: a.x.shape[1] != a.weight.shape[1] * a.groups,
            "the number of groups follows from the channels",
            source="tf.nn.conv2d, which has no argument for them",
        ),
        Gap(
            names("conv_transpose"),
            lambda a: a.groups != 1,
            "there are no groups",
            source="tf.nn.conv_transpose",
        ),
        Gap(
            names("conv_transpose"),
            lambda a: any(extra >= step for extra, step in zip(a.output_padding, a.stride, strict=True)),
            "the result must be one that the convolution would shrink to x",
            source="tf.nn.conv_transpose: it is the gradient of a convolution",
        ),
        Gap(
            names("conv_transpose"),
            lambda a: is_invalid(a) and any(a.padding),
            "the padding is cropped by a slice, which rejects nothing",
            source="tf.nn.conv_transpose: padding is SAME or VALID",
        ),
        Refusal(
            r"Gradients for grouped convolutions are not supported on CPU",
            "groups have no backward on the CPU",
            "conv1d conv2d",
            lambda a: a.groups > 1,
            devices="cpu",
            source="tf.nn.conv2d: the filter has the input's in_channels, so no groups are promised",
        ),
        Refusal(
            r"Number of channels in filter|input and filter must have the same depth",
            "the CPU kernel has no groups",
            "conv3d",
            lambda a: a.groups > 1,
            devices="cpu",
            source="tf.nn.conv3d: in_channels must match",
        ),
        Leniency(
            "invalid",
            "conv1d conv2d",
            "the batch is documented to have any number of axes",
            lambda a: a.probe == "invalid rank" and a.x.ndim > a.weight.ndim,
            source="tf.nn.conv1d and tf.nn.conv2d: batch_shape",
        ),
        needs_batch("im2col", 2),
        NO_PATCH_FITS,
    ),
)
