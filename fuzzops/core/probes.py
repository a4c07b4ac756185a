"""Probes: what is done with a case besides the plain call, and which check judges that.

A probe is "purity", "determinism", "invalid" and the kind of constraint that the case breaks, the
name of one of an adapter's variants, or `STRIDED_UPSTREAM`. The names are stored in corpora.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import GAP_VALUE, STRIDED_UPSTREAM, Tensor, every_other, strides_for

PURITY, DETERMINISM, INVALID = "purity", "determinism", "invalid"
IN_PLACE, OUT = "in-place", "out="
STRIDED_OUT, TRANSPOSED_OUT = "out= a strided view", "out= a transposed view"
HUGE = "past 2^31 elements"
"""A variant of every op that treats each row by itself: see `adapters/tiling.py`."""
UPSTREAM = "upstream"
"""The name of the upstream gradient, as an input that must stay unchanged."""


def upstream_name(place: int) -> str:
    """Of the upstream gradient for the result at `place`."""
    return f"{UPSTREAM}_{place}" if place else UPSTREAM


@lru_cache(maxsize=256)
def check_of(probe: str) -> str:
    """Empty where only the plain checks judge."""
    first = "" if probe == STRIDED_UPSTREAM else probe.partition(" ")[0]
    return first if first in ("", PURITY, DETERMINISM, INVALID) else "variants"


def variant_of(probe: str) -> str:
    return OUT if probe.startswith(OUT) else probe


def outs(probe: str, results: Sequence[Any]) -> list[Tensor]:
    """The tensors that `out=` is given, with the shapes and dtypes of `results`. The first may be a view."""
    tensors = [Tensor(r.dtype, np.full(r.shape, GAP_VALUE, dtypes.CARRIER[r.dtype])) for r in results]
    if probe != OUT and tensors and (first := tensors[0]).ndim and first.size:
        axes, dense = range(first.ndim), [1] * first.ndim
        if probe == STRIDED_OUT:
            layout = every_other(first.shape), 1
        else:
            layout = strides_for(first.shape, axes[::-1], dense), 0
        tensors[0] = Tensor(first.dtype, first.values, *layout)
    return tensors


def junk_sizes(results: Sequence[Any]) -> list[int]:
    """The lengths of the float32 tensors that, once freed, lie where `results` will be put."""
    return sorted({max(-(-math.prod(r.shape) * dtypes.itemsize(r.dtype) // 4), 1) for r in results})
