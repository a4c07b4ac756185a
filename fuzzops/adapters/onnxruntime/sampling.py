"""ONNX Runtime: resizing and sampling."""

from typing import Any

import numpy as np

from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

_FACTORS = "scale_factor if isinstance(scale_factor, tuple) else (scale_factor,) * (x.ndim - 2)"
_METHOD = """dict(mode='nearest', nearest_mode='floor') if mode == 'nearest'
    else dict(mode='nearest', nearest_mode='round_prefer_ceil') if mode == 'nearest-exact'
    else dict(mode='linear', antialias=1, exclude_outside=1) if antialias and mode == 'bilinear'
    else dict(mode='cubic', antialias=1, exclude_outside=1, cubic_coeff_a=-0.5) if antialias
    else dict(mode='cubic' if mode == 'bicubic' else 'linear')"""


def _has_other_factors(a: Any) -> bool:
    factors = np.ravel(a.scale_factor or 1)
    recomputed = a.scale_factor is not None and (a.align_corners or a.recompute_scale_factor)
    return bool(recomputed or (factors.astype(np.float32) != factors).any())


FAMILY = Family(
    spellings={
        "interpolate": f"""op.Resize(
        x, None, constant((1, 1) + ({_FACTORS}), 'float32') if size is None else None,
        None if size is None else x.shape[:2] + size, **({_METHOD}),
        coordinate_transformation_mode='align_corners' if align_corners
        else 'asymmetric' if align_mode or mode == 'nearest' else 'half_pixel')""",
        "grid_sample": """op.GridSample(
        x, grid, mode=mode.removeprefix('bi'), padding_mode=padding_mode,
        align_corners=int(align_corners))""",
        "affine_grid": "op.AffineGrid(theta, size, align_corners=int(align_corners))",
        "pixel_shuffle": "op.DepthToSpace(x, blocksize=factor, mode='CRD')",
        "pixel_unshuffle": "op.SpaceToDepth(x, blocksize=factor, mode='CRD')",
    },
    exemptions=(
        Gap("interpolate", lambda a: a.mode == "area", "there is no such mode", source="ONNX Resize: mode"),
        Gap(
            "interpolate",
            _has_other_factors,
            "scales are float32, and are used as they are given",
            source="ONNX Resize: scales",
        ),
        Gap(
            "affine_grid",
            lambda a: a.align_corners and 1 in a.size[2:],
            "one pixel has no two corners",
            source="ONNX AffineGrid: -1 and 1 cannot both be the centre of one pixel",
        ),
        Gap(
            "pixel_shuffle pixel_unshuffle",
            lambda a: a.x.ndim != 4,
            "x must be a batch of images",
            source="ONNX DepthToSpace and SpaceToDepth: input",
        ),
        Leniency(
            "invalid",
            "interpolate",
            "a mode has no rank",
            lambda a: a.probe == "invalid rank",
            source="ONNX Resize: mode",
        ),
    ),
)
