"""Recipes for matrices whose condition is under control: general, Hermitian, definite and triangular."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import COMPLEX, FORMATS, Array, convert
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.bounds import linalg

from .._choices import between, one_in, weighted
from .._layouts import Layout, draw_layout
from .._shapes import shapes
from .._tensors import Values, operand

DTYPES = ("float32", "float64", *COMPLEX)

Builder = Callable[[Generator, Shape, str, str], Array]
"""From a shape, a dtype and a kind to the values."""

REGULAR = {"dense": 12, "whole": 3, "diagonal": 1, "orthogonal": 1}
"""Kinds of matrices, with their weights. Only dense ones have singular values that lie well apart."""
ANY_RANK = REGULAR | {"low rank": 3}

_SPOILT = 0.03
# Both sides of the widths at which LAPACK and GPU libraries turn to blocked algorithms.
_LONG_SIDES = weighted(
    {8: 4, 9: 4, 15: 2, 16: 3, 17: 3, 26: 2, 31: 1, 32: 2, 33: 3, 63: 1, 64: 1, 65: 2, 130: 1}
)


def transposed(values: Array) -> Array:
    """The conjugate transposes."""
    return values.conj().swapaxes(-1, -2)


def _normal(rng: Generator, shape: Shape, dtype: str) -> Array:
    values = rng.standard_normal(shape)
    return (values + 1j * rng.standard_normal(shape)) / math.sqrt(2) if dtype in COMPLEX else values


def _basis(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """Orthonormal columns. For the kind "diagonal" they are unit vectors in some order."""
    if kind == "diagonal":
        return np.broadcast_to(rng.permutation(np.eye(shape[-2], shape[-1])), shape)
    return np.asarray(np.linalg.qr(_normal(rng, shape, dtype))[0] * rng.choice((-1, 1), shape[-1]))


def _spectrum(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """A row of falling positive values for each matrix, near 1 on the whole."""
    count = shape[-1]
    if kind == "orthogonal":
        return np.ones((*shape[:-2], 1, count))
    smallest = FORMATS[dtype].eps ** rng.uniform(0.1, 0.25) if rng.random() < 0.15 else rng.uniform(0.15, 0.6)
    places = (np.arange(count) + rng.uniform(0, 0.4, (*shape[:-2], 1, count))) / max(count - 0.6, 1)
    values = 2 * (1 - places * (1 - smallest))
    rank = rng.integers(count) if kind == "low rank" else count
    return np.where(np.arange(count) < rank, values, 0)


def _whole(rng: Generator, shape: Shape, dtype: str) -> Array:
    """A diagonal that outweighs the rest, even with the transpose added."""
    size = shape[-1]
    entries = np.rint(_normal(rng, shape, dtype) * 0.7) * (1 - np.eye(shape[-2], shape[-1]))
    return np.asarray(entries + np.eye(shape[-2], shape[-1]) * rng.integers(size + 2, 2 * size + 4, size))


def general(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    *batch, rows, columns = shape
    if rows < columns:
        return transposed(general(rng, (*batch, columns, rows), dtype, kind))
    if kind == "whole":
        # Shuffled rows need pivoting.
        return np.asarray(rng.permutation(_whole(rng, shape, dtype), axis=-2) * rng.choice((-1, 1), columns))
    left = _basis(rng, shape, dtype, kind) * _spectrum(rng, shape, dtype, kind)
    return np.asarray(left @ _basis(rng, (*batch, columns, columns), dtype, kind))


def independent_columns(rng: Generator, shape: Shape, dtype: str, kind: str) -> Array:
    """In a wide matrix it is the leading columns that are independent."""
    *batch, rows, columns = shape
    leading = general(rng, (*batch, rows, min(rows, columns)), dtype, kind)
    return np.concatenate([leading, _normal(rng, (*batch, rows, max(columns - rows, 0)), dtype)], -1)


def hermitian(rng: Generator, shape: Shape, dtype: str, kind: str, definite: bool = False) -> Array:
    if kind == "whole":
        half = _whole(rng, shape, dtype) * (1 if definite else rng.choice((-1, 1), shape[-1]))
    else:
        basis, signs = _basis(rng, shape, dtype, kind), 1 if definite else rng.choice((-1, 1), shape[-1])
        half = (basis * _spectrum(rng, shape, dtype, kind) * signs / 2) @ transposed(basis)
    return np.asarray(half + transposed(half))


def triangular(
    rng: Generator, shape: Shape, dtype: str, kind: str, upper: bool, diagonal: str = "any"
) -> Array:
    """`diagonal` is "any", "positive", or "unit" for one that is to be read as ones."""
    size = shape[-1]
    if diagonal == "unit":
        values = np.triu(_normal(rng, shape, dtype)) / math.sqrt(2 * size)
    elif kind == "whole":
        values = np.triu(_whole(rng, shape, dtype))
    else:
        values = np.linalg.qr(general(rng, shape, dtype, kind))[1]
        values = values * np.sign(values.diagonal(0, -2, -1).real)[..., None]
    if diagonal == "any":
        values = values * np.sign(_normal(rng, (size,), dtype))
    return values if upper else transposed(values)


def outside(size: int, upper: bool, diagonal: bool = False) -> Array:
    """Where a triangle is not; with `diagonal`, the diagonal too."""
    below = np.tri(size, k=0 if diagonal else -1, dtype=bool)
    return below if upper else below.T


@dataclass(frozen=True)
class Matrices:
    """The recipe for a stack of matrices. A few are singular or hold a NaN, to find crashes and hangs."""

    dtype: str
    shape: Shape
    layout: Layout
    build: Builder
    kinds: tuple[str, ...]
    smooth: tuple[str, ...]
    """The kinds at which the op has a derivative."""
    ignored: Array | None = None
    """The elements that the op must not read. They often hold garbage."""
    scaled: bool = True

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        kind = self.kinds[int(value_kind * len(self.kinds))]
        values = self.build(rng, self.shape, self.dtype, kind) if all(self.shape) else np.zeros(self.shape)
        differentiable = kind in self.smooth
        if self.scaled and rng.random() < 0.25:
            widest = math.log2(linalg.safe_range(self.dtype)[1]) - 10 if rng.random() < 0.3 else 7
            values = values * 2.0 ** round(rng.uniform(-widest, widest))
        if values.size and rng.random() < _SPOILT:
            place = rng.integers(min(self.shape[-2:]))
            matrix = (values := values.copy())[tuple(rng.integers(self.shape[:-2]))]
            matrix[place] = matrix[:, place] = 0
            matrix[place, place] = rng.choice((0, 0, 0, np.nan, np.inf))
        if self.ignored is not None and rng.random() < 0.4:
            garbage = (
                rng.choice((0, np.nan, np.inf, 1e30)) if rng.random() < 0.5 else rng.normal(0, 9, self.shape)
            )
            # The gradient of a Hermitian matrix is defined only among Hermitian matrices.
            values, differentiable = (
                np.where(self.ignored, garbage, values),
                differentiable and self.build is not hermitian,
            )
        values = convert(values, self.dtype)
        return Tensor(self.dtype, values, *self.layout, differentiable).with_values(values)


def matrices(
    draw: st.DrawFn,
    dtype: str,
    shape: Shape,
    build: Builder = general,
    kinds: dict[str, int] = REGULAR,
    smooth: tuple[str, ...] = tuple(ANY_RANK),
    ignored: Array | None = None,
    scaled: bool = True,
) -> Matrices:
    layout = draw_layout(draw, shape, True)
    # Only the batch may be expanded: equal rows would make every matrix singular.
    if layout.strides and 0 in layout.strides[-2:]:
        layout = draw_layout(draw, shape, False)
    repeated = tuple(kind for kind, weight in kinds.items() for _ in range(weight))
    return Matrices(dtype, shape, layout, build, repeated, smooth, ignored, scaled)


def any_matrices(
    draw: st.DrawFn, dtype: str, shape: Shape, build: Builder = general, **options: Any
) -> Matrices | Values:
    """At times data of every kind instead, with NaN and infinities anywhere."""
    if draw(one_in(4)):
        return operand(draw, dtype, shape, differentiable=options.get("smooth") != ())
    return matrices(draw, dtype, shape, build, **options)


def side(draw: st.DrawFn) -> int:
    return 0 if draw(one_in(25)) else draw(_LONG_SIDES if draw(one_in(5)) else between(1, 6))


def stack_shape(draw: st.DrawFn, square: bool = True) -> Shape:
    rows = side(draw)
    columns = rows if square or draw(one_in(4)) else side(draw)
    room = max(2200 // max(rows, columns, 1) ** 2, 1)
    batch = draw(shapes(max_rank=4, max_size=33, max_elements=min(room, 40))) if draw(one_in(2)) else ()
    return (*batch, rows, columns)


def _tamed(dtype: str, values: Array) -> Array:
    low, high = linalg.safe_range(dtype)
    return np.where(np.abs(values) < low, 0, np.where(np.abs(values) < high, values, 1))


def right_side(draw: st.DrawFn, dtype: str, shape: Shape) -> Values:
    """Data of every kind, but for values with which a solution could leave the range."""
    return operand(draw, dtype, shape, restrict=partial(_tamed, dtype))
