"""A user's NumPy kernels with two instabilities each. They have those that REPLACED_KERNELS_FILE names."""

import os
from functools import cache
from pathlib import Path

import numpy as np

import fuzzops

_LIMITS = {
    "framework": "numpy",
    "dtypes": ["float32", "float64"],
    "ranks": [1, 2, 3],
    "finite": True,
    "empty": False,
}


@cache
def _has(bug):
    """Only workers ask, so that each reads the file anew."""
    return bug in Path(os.environ["REPLACED_KERNELS_FILE"]).read_text().split()


@fuzzops.kernel(like="softmax", **_LIMITS)
def softmax(x, dim):
    shift = x.max(dim, keepdims=True)
    if _has("own_softmax_underflow"):
        shift = np.maximum(shift, 0)
    if _has("own_softmax_overflow"):
        shift = np.minimum(shift, 0)
    weights = np.exp(x - shift)
    return weights / weights.sum(dim, keepdims=True)


@fuzzops.kernel(like="var", **_LIMITS)
def var(x, dim=None, keepdim=False):
    if x.dtype == np.float32 and _has("own_var_one_pass"):
        spread = (x * x).mean(dim, keepdims=keepdim) - x.mean(dim, keepdims=keepdim) ** 2
    else:
        is_narrowed = x.dtype == np.float64 and _has("own_var_single_mean")
        mean = x.mean(dim, keepdims=True, dtype=np.float32 if is_narrowed else np.float64)
        spread = np.square(x - mean).mean(dim, keepdims=keepdim)
    count = np.float64(x.size // np.size(spread))
    return np.asarray(spread * (count / (count - 1)), x.dtype)


@fuzzops.kernel(like="sinh", **_LIMITS)
def sinh(x):
    result = np.sinh(x)
    if _has("own_sinh_cancellation"):
        result = np.where(np.abs(x) < 1, (np.exp(x) - np.exp(-x)) / 2, result)
    if _has("own_sinh_squared_power"):
        result = np.where(x > 1, (np.exp(2 * x) - 1) / (2 * np.exp(x)), result)
    return result
