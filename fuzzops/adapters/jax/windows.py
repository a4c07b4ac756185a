"""JAX: convolutions, pooling and resizing."""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import NO_PATCH_FITS, NO_WINDOW_FITS, names, ranked
from fuzzops.adapters.lengths import adapts_unevenly
from fuzzops.core.dtypes import COMPLEX


def _on_a_batch(call: str) -> str:
    """`call` takes the batch IMAGES, which a single image is made into."""
    return (
        f"({call.replace('IMAGES', 'x')} if x.ndim != {{n}} + 1 else {call.replace('IMAGES', 'x[None]')}[0])"
    )


def _with_bias(result: str) -> str:
    return f"{result} if bias is None else {result} + jnp.expand_dims(bias, tuple(range(1, {{n}} + 1)))"


def _has_matching_channels(a: Any) -> bool:
    if a.probe != "invalid shape":
        return False
    taken = a.weight.shape[0] if hasattr(a, "output_padding") else a.weight.shape[1] * a.groups
    return bool(a.x.shape[1 - a.weight.ndim] == taken)


_CONV = """lax.conv_general_dilated(IMAGES, weight, stride,
    padding.upper() if isinstance(padding, str) else list(zip(padding, padding)),
    rhs_dilation=dilation, feature_group_count=groups)"""
_CONV_TRANSPOSE = """lax.conv_transpose(IMAGES, weight, stride,
    [(side, side - extra) for side, extra in zip(padding, output_padding)], dilation,
    ('NC' + 'DHW'[-{n}:], 'OI' + 'DHW'[-{n}:], 'NC' + 'DHW'[-{n}:]),
    transpose_kernel=True, use_consistent_padding=True)"""

_ADAPTIVE = "adaptive_avg_pool adaptive_max_pool"
_WINDOW_API = "the signature of jax.lax.reduce_window"
_LEADING = "(x.ndim - {n})"
_WINDOW = f"""(1,) * {_LEADING} + kernel_size, (1,) * {_LEADING} + (stride or kernel_size),
    [(0, 0)] * {_LEADING} + list(zip(padding, padding))"""
_WIDE = "jnp.promote_types(x.dtype, 'float32')"
_SUMS = f"lax.reduce_window(x.astype({_WIDE}), 0.0, lax.add, {_WINDOW})"
_COUNTS = f"""(int(np.prod(kernel_size)) if count_include_pad
    else lax.reduce_window(jnp.ones_like(x, {_WIDE}), 0.0, lax.add, {_WINDOW}))"""
_LOWEST = "-np.inf if jnp.issubdtype(x.dtype, jnp.floating) else x.dtype.type(jnp.iinfo(x.dtype).min)"
_TILE = f"""(1,) * {_LEADING}
    + tuple(size // (count or size) for size, count in zip(x.shape[-{{n}}:], output_size))"""
_PATCHES = """lax.collapse(lax.conv_general_dilated_patches(
    IMAGES, kernel_size, stride, list(zip(padding, padding)), rhs_dilation=dilation), 2)"""
_SCALED = """tuple(int(n * (scale_factor[i] if isinstance(scale_factor, tuple) else scale_factor))
    for i, n in enumerate(x.shape[2:]))"""

FAMILY = Family(
    runners=("fuzzops.runners.jax_sampling",),
    spellings={
        **ranked(
            {
                "conv": _with_bias(_on_a_batch(_CONV)),
                "conv_transpose": _with_bias(_on_a_batch(_CONV_TRANSPOSE)),
                "avg_pool": f"({_SUMS} / (divisor_override or {_COUNTS})).astype(x.dtype)",
                "max_pool": f"""lax.reduce_window(x, {_LOWEST}, lax.max, {_WINDOW},
                window_dilation=(1,) * {_LEADING} + dilation)""",
                "adaptive_avg_pool": f"""(lax.reduce_window(x.astype({_WIDE}), 0.0, lax.add, {_TILE}, {_TILE},
                'VALID') / int(np.prod({_TILE}))).astype(x.dtype)""",
                "adaptive_max_pool": f"lax.reduce_window(x, -np.inf, lax.max, {_TILE}, {_TILE}, 'VALID')",
            }
        ),
        "avg_pool1d": f"({_SUMS} / {_COUNTS}).astype(x.dtype)".format(n=1),
        "interpolate": f"""jax.image.resize(x, x.shape[:2] + (size or {_SCALED}),
        {{'nearest-exact': 'nearest', 'bicubic': 'cubic-pytorch'}}.get(mode, mode), antialias)""",
        "im2col": _on_a_batch(_PATCHES).format(n=2),
        "grid_sample": """sampled(x, grid, int(mode == 'bilinear'), align_corners,
        dict(zeros='constant', border='nearest', reflection='mirror' if align_corners else 'reflect')
        [padding_mode])""",
    },
    exemptions=(
        Gap(
            names("conv_transpose"),
            lambda a: a.groups != 1,
            "there are no groups",
            source="the signature of jax.lax.conv_transpose",
        ),
        Gap(names("avg_pool max_pool"), lambda a: a.ceil_mode, "windows do not overhang", source=_WINDOW_API),
        Gap(
            names("max_pool adaptive_max_pool"),
            lambda a: a.return_indices,
            "there are no indices",
            source=_WINDOW_API,
        ),
        Gap(
            "interpolate",
            lambda a: a.mode in ("nearest", "area") or a.align_corners or a.align_mode,
            "it aligns the centres of pixels",
            source="jax.image.scale_and_translate: half-centered pixels",
        ),
        Leniency(
            "invalid",
            "interpolate",
            "it resizes any axes, at any rank",
            lambda a: a.probe == "invalid rank",
            source="jax.image.resize: shape",
        ),
        NO_WINDOW_FITS,
        Leniency(
            "invalid",
            names("avg_pool max_pool"),
            "windows slide at any rank",
            breaks("rank"),
            source=_WINDOW_API,
        ),
        Leniency(
            "invalid",
            names("conv conv_transpose"),
            "where no window fits the result is empty, and the bias only has to broadcast",
            _has_matching_channels,
            source="the formula for the result's size gives no windows, and jax.numpy.add broadcasts",
        ),
        Convention(
            "interpolate",
            lambda a: {"recompute_scale_factor": a.size is None},
            "the scale follows from the sizes",
            source="the signature of jax.image.resize",
        ),
        Gap(names(_ADAPTIVE), adapts_unevenly, "all windows have one size", source=_WINDOW_API),
        Gap(
            "im2col",
            lambda a: a.x.dtype in COMPLEX or not np.isfinite(a.x.values).all(),
            "the patches are sums of products with zeros and ones, which keep only finite reals",
            source="jax.lax.conv_general_dilated_patches: it runs the input through a convolution",
        ),
        Gap(
            "grid_sample",
            lambda a: a.mode == "bicubic",
            "it is at most linear",
            source="jax.scipy.ndimage.map_coordinates: order",
        ),
        NO_PATCH_FITS,
        Leniency(
            "invalid",
            "grid_sample",
            "the coordinates may have any shape",
            breaks("rank"),
            source="jax.scipy.ndimage.map_coordinates: coordinates",
        ),
    ),
)
