"""The recipes for the tensors that a kernel states."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from fuzzops.core.dtypes import FLOAT8, FORMATS, PARTS, Array, convert
from fuzzops.core.tensor import Shape, Tensor

from ._choices import at, table
from ._layouts import Layout
from ._tensors import laid_out
from ._values import fill

# A product of five numbers within this power of two of 1 stays in float32's range.
_EXPONENT = 20
# A larger tensor repeats so many rows, which is a prime that no tile has.
_MOST_DRAWN, _DRAWN_ROWS = 2**21, 61
_IGNORED_SHARES = (0, 0, 0, 0, 0.3, 0.3, 0.3, 0.3, 0.8, 1)


def _small(rng: Generator, values: Array) -> Array:
    """As weights are initialised, so that a product of matrices keeps its size."""
    return np.asarray(values / math.sqrt(values.shape[-1]))


def _scaled(rng: Generator, values: Array) -> Array:
    return np.asarray(values * 2 ** rng.uniform(-_EXPONENT, _EXPONENT))


def _uneven_rows(rng: Generator, values: Array) -> Array:
    return np.asarray(values * 2 ** rng.uniform(-6, 6, (*values.shape[:-1], 1)))


def _zero_rows(rng: Generator, values: Array) -> Array:
    return np.where(rng.random((*values.shape[:-1], 1)) < 0.5, 0, values)


def _sparse(rng: Generator, values: Array) -> Array:
    """A long sum has a wide bound, unless few of its terms count."""
    return np.where(rng.random(values.shape) * values.shape[-1] < 2, values, 0)


def _outliers(rng: Generator, values: Array) -> Array:
    """The ends of an axis outweigh the rest, so that a tile which is lost there shows."""
    axis = values.ndim - 1 if rng.random() < 0.6 else int(rng.random() * values.ndim)
    ends = np.moveaxis(values, axis, 0)
    ends[-1 if rng.random() < 0.8 else 0] = rng.uniform(1, 3, ends.shape[1:]) * (3 + math.sqrt(len(ends)))
    return values


def _masked(rng: Generator, values: Array) -> Array:
    """Scattered, or all before or after some place in each row. One element of a row stays."""
    places, kept = (
        np.arange(values.shape[-1]),
        (rng.random((*values.shape[:-1], 1)) * values.shape[-1]).astype(int),
    )
    hidden = at(
        (places < kept, places > kept, (rng.random(values.shape) < 0.5) & (places != kept)), rng.random()
    )
    return np.where(hidden, -np.inf, values)


_CHANGES: dict[str, Callable[[Generator, Array], Array]] = {
    "small": _small,
    "any magnitude": _scaled,
    "uneven rows": _uneven_rows,
    "zero rows": _zero_rows,
    "sparse": _sparse,
    "outliers": _outliers,
    "masked": _masked,
}
_WEIGHTS = {
    "ordinary": 26,
    "small": 10,
    "small-integers": 5,
    "positive": 6,
    "negative": 3,
    "halves": 2,
    "ties": 3,
}
_WEIGHTS |= {"zeros": 2, "gaps": 7, "near-zero": 5, "large-mean": 4, "exp-limit": 2, "any magnitude": 5}
_WEIGHTS |= {"uneven rows": 3, "zero rows": 3, "sparse": 4, "outliers": 7, "masked": 5}
_KINDS = table(_WEIGHTS)


@dataclass(frozen=True)
class Moderate:
    """Floats for an unknown formula: finite, and so near 1 that its steps stay in range in any order."""

    dtype: str
    shape: Shape
    layout: Layout
    may_be_masked: bool
    kinds = _KINDS

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        values = self._values(rng, at(_KINDS, value_kind))
        return laid_out(self.dtype, values, self.layout, self.dtype not in FLOAT8)

    def _values(self, rng: Generator, kind: str) -> Array:
        size = math.prod(self.shape)
        if size > _MOST_DRAWN and size > _DRAWN_ROWS * self.shape[-1]:
            return np.resize(
                replace(self, shape=(_DRAWN_ROWS, self.shape[-1]))._values(rng, kind), self.shape
            )
        drawn_in = "bfloat16" if self.dtype in FLOAT8 else self.dtype
        values = fill(rng, size, drawn_in, "ordinary" if kind in _CHANGES else kind).reshape(self.shape)
        if kind in _CHANGES and size and self.shape and (self.may_be_masked or kind != "masked"):
            values = _CHANGES[kind](rng, values.astype(np.promote_types(values.dtype, np.float64)))
        if self.dtype not in PARTS:
            least, most = (
                max(2.0**-_EXPONENT, FORMATS[self.dtype].subnormal),
                min(2.0**_EXPONENT, FORMATS[self.dtype].max),
            )
            is_kept = (values == 0) | (np.isneginf(values) & (kind == "masked"))
            values = np.where(is_kept, values, np.copysign(np.clip(np.abs(values), least, most), values))
        return convert(values, self.dtype)


@dataclass(frozen=True)
class Bounded:
    """Numbers from `low` to `high`: spread out, at the two ends, or all the same."""

    dtype: str
    shape: Shape
    layout: Layout
    low: float
    high: float
    apart: int = 0
    """So many in a row are distinct."""
    ignored: int | None = None

    def _whole(self, rng: Generator, places: Array) -> Array:
        count = int(self.high - self.low) + 1
        if not (self.apart and places.size):
            return np.asarray(self.low + np.minimum((places * count).astype(np.int64), count - 1))
        # Neighbours too, from anywhere: a kernel may take a run of slots for one block.
        start = int(places.flat[0] * (count - self.apart + 1) * (1 - 1e-9))
        is_run = (places == places.flat[0]).all()
        rows = [
            start + np.arange(self.apart) if is_run else rng.choice(count, self.apart, replace=False)
            for _ in range(places.size // self.apart)
        ]
        return np.asarray(self.low + np.reshape(rows, self.shape))

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        places, way = rng.random(self.shape), rng.random() if value_kind else 0
        if way > 0.7:
            places = np.full(self.shape, rng.random()) if way > 0.88 else np.rint(places)
        if self.dtype not in FORMATS:
            values = self._whole(rng, np.asarray(places))
        elif self.low > 0 and rng.random() < 0.5:
            values = np.clip(self.low * (self.high / self.low) ** places, self.low, self.high)
        else:
            values = np.clip(self.low + (self.high - self.low) * places, self.low, self.high)
        if self.ignored is not None and value_kind:
            values = np.where(
                rng.random(self.shape) < at(_IGNORED_SHARES, rng.random()), self.ignored, values
            )
        return laid_out(self.dtype, convert(values, self.dtype), self.layout, self.dtype not in FLOAT8)


@dataclass(frozen=True)
class Offsets:
    """Each row rises from 0 to `total`, in steps of at least `shortest`."""

    dtype: str
    shape: Shape
    layout: Layout
    shortest: int
    total: int

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        count = self.shape[-1] - 1
        places = rng.random(self.shape)
        # One sequence has all that is left, and the others are as short as they may be.
        places = np.sort(np.rint(places) if value_kind > 0.8 else places)
        places[..., 0], places[..., -1] = 0, 1
        values = np.rint(places * (self.total - count * self.shortest)) + self.shortest * np.arange(count + 1)
        return laid_out(self.dtype, convert(values, self.dtype), self.layout, False)
