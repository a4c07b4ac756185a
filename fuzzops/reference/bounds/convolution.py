"""Allowances for convolutions that transform tiles of the image and the kernel (Winograd, FFT)."""

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds

TILE = 256
"""The elements of a tile, by which a transform may scale values up or down."""
WINOGRAD_KERNELS = ((3, 3), (5, 5))
WINOGRAD_FACTOR = 16
"""Its transforms are ill-conditioned: with tiles of 8 by 8 they lose up to 8 times more than an FFT may."""


def mixed(values: Array, dtype: str, kernel: tuple[int, ...]) -> float:
    """The error of each element of an operand. Transforms may flush a tiny one, and magnify that loss."""
    error = bounds.transformed(values, dtype) + TILE**3 * FORMATS[dtypes.accumulator(dtype)].tiny
    return error * (WINOGRAD_FACTOR if kernel in WINOGRAD_KERNELS else 1)


def transform_is_unsafe(x: Array, weight: Array, depth: int, dtype: str) -> bool:
    """Whether a transform, or a sum of products of transforms, is not finite."""
    a, b = (float(np.abs(operand).max(initial=1)) for operand in (x, weight))
    return not a * b * TILE * depth < FORMATS[dtypes.accumulator(dtype)].max
