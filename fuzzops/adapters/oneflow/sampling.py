"""OneFlow: resizing and sampling."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "interpolate": """F.interpolate(
        x, size, scale_factor, mode, align_corners or None, recompute_scale_factor or None)""",
        "grid_sample": "F.grid_sample(x, grid, mode, padding_mode, align_corners)",
        "affine_grid": "F.affine_grid(theta, size, align_corners)",
    },
    exemptions=(
        Gap(
            "interpolate",
            lambda a: a.align_mode or a.antialias or a.mode == "nearest-exact",
            "there is no align_mode, antialias or nearest-exact",
            source="the signature of F.interpolate, and its modes",
        ),
    ),
)
