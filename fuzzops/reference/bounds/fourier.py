"""The allowance for a fast Fourier transform."""

import math

import numpy as np

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.reference import bounds

STAGE_ULPS = 3
"""For each halving of the length, relative to the 2-norm of the result.

A stage of butterflies costs about one, and Bluestein's algorithm runs three transforms.
"""
GROWTH = 8
"""Bluestein's convolution is up to four times as long as the data, and a complex product adds two terms."""


def spectrum(signal: Array, axes: tuple[int, ...], scale: float, dtype: str) -> Array:
    """The error of each element of the transform of `signal` along `axes`, times `scale`."""
    length = math.prod(signal.shape[axis] for axis in axes)
    size = np.abs(signal)
    largest = size.max(axes, keepdims=True)
    relative = size / np.where(largest == 0, 1, largest)
    norm = largest * np.sqrt(length * (relative * relative).sum(axes, keepdims=True))
    stages = len(axes) + math.log2(length)
    floor = GROWTH * length * stages * bounds.underflow(dtype)
    error = STAGE_ULPS * stages * FORMATS[dtype].eps * scale * norm + floor
    # Which results a NaN or an infinity reaches, and as what, depends on the algorithm.
    return np.where(norm < FORMATS[dtype].max / (GROWTH * length), error, np.inf)
