"""Short descriptions of large tensors: a fill or a ramp, with patches where the values differ."""

from dataclasses import dataclass

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array

LISTED = 12
"""Up to this many values are always written out."""


@dataclass(frozen=True)
class Pattern:
    start: Array
    step: int | None
    """None for a fill."""
    patched: Array
    """The flat indices where the values differ from the pattern."""


def bits(values: Array) -> Array:
    return values.view(f"u{values.itemsize}" if values.itemsize <= 8 else f"S{values.itemsize}")


def ramp(start: float, step: float, size: int, dtype: str) -> Array:
    return dtypes.convert(start + step * np.arange(size), dtype)


def pattern_of(flat: Array, dtype: str) -> Pattern | None:
    """A pattern that gives at least three quarters of the values, bit for bit."""
    if flat.size <= LISTED:
        return None
    _, firsts, counts = np.unique(bits(flat), return_index=True, return_counts=True)
    commonest = flat[firsts[counts.argmax()]][None]
    patterns = [Pattern(commonest, None, np.flatnonzero(bits(flat) != bits(commonest)))]
    start, second = float(flat[0].real), float(flat[1].real)
    if dtype != "bool" and all(number.is_integer() and abs(number) < 2**24 for number in (start, second)):
        step = int(second - start)
        differs = bits(flat) != bits(ramp(int(start), step, flat.size, dtype))
        patterns.append(Pattern(flat[:1], step, np.flatnonzero(differs)))
    best = min(patterns, key=lambda pattern: pattern.patched.size)
    return best if best.patched.size <= flat.size // 4 else None
