"""PaddlePaddle: resizing and sampling."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.paddle.convolution import channels_last


def _interpolate(size: str = "size", factor: str = "scale_factor") -> str:
    return f"""F.interpolate(x, {size}, {factor}, mode, align_corners, align_mode=align_mode,
        recompute_scale_factor=recompute_scale_factor or None, antialias=antialias)"""


FAMILY = Family(
    spellings={
        "interpolate": _interpolate(),
        "grid_sample": "F.grid_sample(x, grid, mode, padding_mode, align_corners)",
        "affine_grid": "F.affine_grid(theta, list(size), align_corners)",
    },
    variants={
        "interpolate": [
            Variant(
                "with channels last", channels_last(_interpolate(), "('NWC', 'NHWC', 'NDHWC')[x.ndim - 3]")
            ),
            Variant(
                "with the size as a tensor", _interpolate("paddle.to_tensor(size, 'int32')"), lambda a: a.size
            ),
        ],
        "affine_grid": [
            Variant(
                "with the size as a tensor",
                "F.affine_grid(theta, paddle.to_tensor(size, 'int32'), align_corners)",
            )
        ],
    },
    exemptions=(
        Gap(
            "interpolate",
            lambda a: a.mode == "nearest-exact",
            "there is no nearest-exact",
            source="F.interpolate: mode",
        ),
        Gap(
            "grid_sample",
            lambda a: a.mode == "bicubic",
            "there is no bicubic",
            source="F.grid_sample: mode",
        ),
        Gap(
            "affine_grid",
            lambda a: a.align_corners and 1 in a.size[2:],
            "one pixel cannot lie at both corners",
            source="F.affine_grid: align_corners, whose spacing 2 / (n - 1) has no value for n = 1",
        ),
        Refusal(
            r"'NEAREST' only support 4-D",
            "nearest needs two spatial axes",
            "interpolate",
            lambda a: a.mode == "nearest" and a.x.ndim == 3,
            source="F.interpolate: nearest works along the height and the width",
        ),
    ),
)
