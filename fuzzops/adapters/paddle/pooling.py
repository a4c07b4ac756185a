"""PaddlePaddle: pooling."""

from dataclasses import replace

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import NO_WINDOW_FITS, names, need_batches, ranked
from fuzzops.adapters.paddle.convolution import layout_variants

_SPELLINGS = ranked(
    {
        "avg_pool": """F.avg_pool{n}d(x, kernel_size, stride, padding, ceil_mode,
        exclusive=not count_include_pad, divisor_override=divisor_override)""",
        "max_pool": "F.max_pool{n}d(x, kernel_size, stride, padding, return_indices, ceil_mode)",
        "adaptive_avg_pool": "F.adaptive_avg_pool{n}d(x, output_size)",
        "adaptive_max_pool": "F.adaptive_max_pool{n}d(x, output_size, return_indices)",
        "max_unpool": """F.max_unpool{n}d(x, indices, kernel_size, stride, padding,
        output_size=output_size and (*x.shape[:2], *output_size))""",
    }
) | {"avg_pool1d": "F.avg_pool1d(x, kernel_size, stride, padding, not count_include_pad, ceil_mode)"}


def _variants(n: int) -> dict[str, list[Variant]]:
    """Indices come only with channels first and one padding for an axis."""
    average, maximum, adaptive = (
        layout_variants(_SPELLINGS[f"{kind}_pool{n}d"], n) for kind in ("avg", "max", "adaptive_avg")
    )
    return {
        f"avg_pool{n}d": average,
        f"max_pool{n}d": [replace(gap, when=lambda a: not a.return_indices) for gap in maximum],
        f"adaptive_avg_pool{n}d": adaptive[:1],
    }


FAMILY = Family(
    spellings=_SPELLINGS,
    variants=_variants(2) | _variants(3),
    exemptions=(
        NO_WINDOW_FITS,
        *need_batches("avg_pool max_pool adaptive_avg_pool adaptive_max_pool max_unpool"),
        Gap(
            names("max_pool"),
            lambda a: set(a.dilation) != {1},
            "there is no dilation",
            source="the signatures of F.max_pool1d, 2d and 3d",
        ),
        Convention(
            names("max_pool adaptive_max_pool"),
            lambda _: {"index_dtype": "int32"},
            "the mask is int32",
            lambda a: a.return_indices,
            source="F.max_unpool2d: indices",
        ),
    ),
)
