"""TensorFlow: pooling and resizing."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import RANKS, names, need_batches
from fuzzops.adapters.lengths import adapts_unevenly
from fuzzops.adapters.tensorflow.convolution import NHWC, SIDES, nchw

_WINDOW = "list(kernel_size), list(stride or kernel_size)"
_SAME = "'SAME' if any(padding) else 'VALID'"
_EXPLICIT = f"{SIDES} if any(padding) else 'VALID'"
_AVERAGE = f"""tf.nn.avg_pool{{n}}d(tf.pad({NHWC}, {SIDES}), {_WINDOW}, 'VALID')
    if any(padding) and count_include_pad else tf.nn.avg_pool{{n}}d({NHWC}, {_WINDOW}, {_SAME})"""
_TILE = "[size // (count or size) for size, count in zip(x.shape[2:], output_size)]"
_RESIZE = f"""tf.compat.v1.image.resize_bilinear(
        {NHWC}, size, align_corners, half_pixel_centers=not (align_corners or align_mode))
    if mode == 'bilinear'
    else tf.compat.v1.image.resize_nearest_neighbor({NHWC}, size, half_pixel_centers=mode != 'nearest')"""


def _has_own_padding(a: Any) -> bool:
    """Whether the padding is neither "VALID" nor, at every length, "SAME"."""
    axes = zip(a.kernel_size, a.stride or a.kernel_size, a.padding, strict=True)
    return any(a.padding) and not all(step == 1 and size == 2 * side + 1 for size, step, side in axes)


def _overhangs(a: Any) -> bool:
    sizes = a.x.shape[-len(a.kernel_size) :]
    axes = zip(sizes, a.kernel_size, a.stride or a.kernel_size, a.padding, strict=True)
    return bool(a.ceil_mode and any((n + 2 * side - size) % step for n, size, step, side in axes))


FAMILY = Family(
    spellings={
        **{f"avg_pool{n}d": nchw(_AVERAGE.format(n=n)) for n in RANKS},
        **{f"max_pool{n}d": nchw(f"tf.nn.max_pool{n}d({NHWC}, {_WINDOW}, {_EXPLICIT})") for n in (1, 2)},
        "max_pool3d": nchw(f"tf.nn.max_pool3d({NHWC}, {_WINDOW}, {_SAME})"),
        "interpolate": nchw(_RESIZE),
        **{
            f"adaptive_{pool}": nchw(f"tf.nn.{pool}({NHWC}, {_TILE}, {_TILE}, 'VALID')")
            for pool in names("avg_pool max_pool").split()
        },
        "pixel_shuffle": nchw(f"tf.nn.depth_to_space(reordered_channels({NHWC}, factor**2), factor)"),
        "pixel_unshuffle": nchw(f"reordered_channels(tf.nn.space_to_depth({NHWC}, factor), tf.shape(x)[1])"),
    },
    exemptions=(
        *need_batches("avg_pool max_pool"),
        Gap(
            names("avg_pool max_pool"),
            _overhangs,
            "there is no ceil_mode",
            source="tf.nn.avg_pool2d and tf.nn.max_pool2d",
        ),
        Gap(
            "avg_pool2d avg_pool3d",
            lambda a: a.divisor_override,
            "there is no divisor",
            source="tf.nn.avg_pool2d",
        ),
        Gap(
            names("max_pool"),
            lambda a: a.return_indices or set(a.dilation) != {1},
            "there is no such option",
            source="tf.nn.max_pool2d",
        ),
        Gap(
            "max_pool3d", _has_own_padding, "the padding is SAME or VALID", source="tf.nn.max_pool3d: padding"
        ),
        Gap(
            names("avg_pool"),
            lambda a: not a.count_include_pad and _has_own_padding(a),
            "the padding is SAME or VALID",
            source="tf.nn.avg_pool2d: padding",
        ),
        Gap(
            "interpolate",
            lambda a: a.x.ndim != 4 or a.size is None or a.antialias or a.mode in ("bicubic", "area"),
            "the kernels that mean the same take images and a size, and are bilinear or nearest",
            source="tf.compat.v1.image.resize_bilinear and resize_nearest_neighbor",
        ),
        Gap(
            "interpolate",
            lambda a: a.mode == "bilinear" and a.x.dtype != "float32",
            "the result is always float32",
            source="tf.raw_ops.ResizeBilinear",
        ),
        Gap(
            names("adaptive_avg_pool adaptive_max_pool"),
            lambda a: (
                a.x.ndim != len(a.output_size) + 2
                or getattr(a, "return_indices", False)
                or adapts_unevenly(a)
            ),
            "a batch is pooled with windows of one size, and with no indices",
            source="tf.nn.avg_pool2d and tf.nn.max_pool2d",
        ),
        Gap(
            "pixel_shuffle pixel_unshuffle",
            lambda a: a.x.ndim != 4 or a.factor == 1,
            "it takes a batch of images, and blocks of at least 2",
            source="tf.nn.depth_to_space and tf.nn.space_to_depth",
        ),
    ),
)
