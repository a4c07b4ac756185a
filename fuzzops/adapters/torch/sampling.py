"""PyTorch: resizing and sampling."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "interpolate": """F.interpolate(
        x, size, scale_factor, mode, align_corners or None, recompute_scale_factor or None, antialias)""",
        "grid_sample": "F.grid_sample(x, grid, mode, padding_mode, align_corners)",
        "affine_grid": "F.affine_grid(theta, size, align_corners)",
    },
    exemptions=(
        Gap(
            "interpolate",
            lambda a: a.align_mode and not a.align_corners,
            "there is no align_mode",
            source="the signature of torch.nn.functional.interpolate",
        ),
    ),
)
