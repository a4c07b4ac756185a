"""Discrete Fourier transforms. Each is the complex transform, between steps that move or drop data."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, COMPLEX, FORMATS, Array
from fuzzops.core.op import Axis, Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import fourier as allowed

from .._arguments import axes, axis_tuples
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes, sizes
from .._tensors import Values, operand
from .complex_parts import as_complex, real
from .operands import Arguments, as_float, axes_of, axis_of
from .reduction import Axes

Norm = Literal["backward", "forward", "ortho"]
_REALS = ("float32", "float64", "int32")


def _dft(x: Ball, along: Shape, inverse: bool, scale: float) -> Ball:
    import scipy.fft

    transform = partial(scipy.fft.ifftn, norm="forward") if inverse else scipy.fft.fftn
    value = transform(x.value, axes=along) * scale if x.size else x.value
    error = allowed.spectrum(x.value, along, scale, x.dtype)
    if x.error is not None:
        error = error + np.asarray(x.radius).sum(along, keepdims=True) * scale
    return Ball(value, x.dtype, error).derived((x, lambda g: _dft(g, along, not inverse, scale)))


def _resized(x: Ball, lengths: dict[int, int]) -> Ball:
    """Cut, or padded with zeros, at the ends of the axes."""
    shape = tuple(lengths.get(axis, size) for axis, size in enumerate(x.shape))
    require_size(shape)
    common = tuple(slice(min(pair)) for pair in zip(shape, x.shape, strict=True))

    def resize(array: Array) -> Array:
        resized = np.zeros(shape, array.dtype)
        resized[common] = array[common]
        return resized

    return x if shape == x.shape else x.move(resize)


@dataclass(frozen=True)
class Transform:
    inverse: bool
    half: Literal["input", "result"] | None = None
    """The side that is Hermitian, and so holds only half of its last axis. The other side is real."""

    def _apply(self, x: Ball, along: Shape, given: tuple[int | None, ...], norm: str) -> Ball:
        lengths = {axis: x.shape[axis] if n is None else n for axis, n in zip(along, given, strict=True)}
        last = along[-1]
        if self.half == "input" and given[-1] is None:
            lengths[last] = 2 * (lengths[last] - 1)
            require(
                lengths[last], "one frequency stands for an empty signal, which may be returned or refused"
            )
        require(min(lengths.values()) >= 1, "a transform needs at least one point", "count")
        halved = {last: lengths[last] // 2 + 1}
        x = _resized(as_complex(as_float(x)), lengths)
        if self.half == "input":
            # A frequency stands for its mirror image too, unless it is its own.
            twice = 2 * np.arange(lengths[last]).reshape(-1, *[1] * (x.ndim - 1 - last))
            x = x.select(twice <= lengths[last], 0)
            x = x * Ball(np.where(twice % lengths[last] == 0, 1.0, 2.0), x.dtype)
        count = math.prod(lengths.values())
        scale = count**-0.5 if norm == "ortho" else 1 / count if self.inverse == (norm == "backward") else 1.0
        result = _dft(x, along, self.inverse, scale)
        return real(result) if self.half == "input" else _resized(result, halved) if self.half else result

    def along_one(self, x: Ball, n: int | None = None, dim: Axis = -1, norm: Norm = "backward") -> Ball:
        require(x.ndim, "x must have an axis", "rank")
        return self._apply(x, (axis_of(x, dim),), (n,), norm)

    def along_several(
        self,
        x: Ball,
        s: tuple[int, ...] | None = None,
        dim: tuple[Axis, ...] | None = None,
        norm: Norm = "backward",
    ) -> Ball:
        """Without `dim`, the last axes that `s` has lengths for, or else all."""
        require(x.ndim and s != (), "there must be an axis to transform")
        require(-1 not in (s or ()), "some frameworks take -1 for the length of the axis")
        if s and dim is None:
            require(len(s) <= x.ndim, "there are more lengths than axes", "rank")
            dim = tuple(range(-len(s), 0))
        along = axes_of(x, dim)
        require(s is None or len(s) == len(along), "there must be a length for each axis", "shape")
        return self._apply(x, along, s or (None,) * len(along), norm)


def _shift(sign: int) -> Callable[..., Ball]:
    def reference(x: Ball, dim: Axes = None) -> Ball:
        require(x.ndim, "x must have an axis")
        along = axes_of(x, dim)
        return x.move(lambda a: np.roll(a, [sign * (x.shape[axis] // 2) for axis in along], along))

    return reference


def _moderate(dtype: str, values: Array) -> Array:
    """One NaN, infinity or huge value leaves a whole transform undecided."""
    limit = FORMATS[dtype].max ** 0.7
    return np.where(np.abs(values) < limit, values, np.ones_like(values))


def signal(draw: st.DrawFn, dtype: str, shape: Shape) -> Values:
    restricted = dtype in FORMATS and not draw(one_in(10))
    return operand(draw, dtype, shape, restrict=partial(_moderate, dtype) if restricted else None)


def _length(draw: st.DrawFn, size: int, longest: int) -> int:
    """Near the length of the axis or that of the signal whose half it is, or unrelated to it."""
    if size > longest or draw(one_in(2)):
        return max(1, pick(draw, (size, size + 1, size - 1, 2 * size - 1, 2 * size - 2)))
    return draw(sizes(min_size=1, max_size=longest))


@composed
def _signals(draw: st.DrawFn, dtype: str, shortest: int, several: bool) -> Arguments:
    """`shortest` is the fewest points that the last axis can have if no length is given."""
    shape = draw(shapes(min_rank=1, max_rank=6, max_elements=4100))
    rank = len(shape)
    form = draw(weighted({"last": 2, "any": 3}))
    if form == "last":
        along = tuple(range(-draw(between(1, min(rank, 3))) if several else -1, 0))
    else:
        along = draw(axis_tuples(rank))[:3] if several else (draw(axes(rank)),)
    lengths = None
    if draw(one_in(2)) or shape[along[-1]] < shortest or not all(shape[axis] for axis in along):
        room = 4097 // max(math.prod(shape), 1) if len(along) == 1 else 7
        lengths = tuple(_length(draw, shape[axis], max(room, 7)) for axis in along)
    args = {"x": signal(draw, dtype, shape), "norm": pick(draw, ("backward", *get_args(Norm)))}
    if not several:
        return args | {"n": lengths[0] if lengths else None, "dim": along[0]}
    implied = form == "last" and (lengths or len(along) == rank)
    return args | {"s": lengths, "dim": None if implied else along}


@composed
def _shifts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(st.one_of(st.none(), axes(len(shape)), axis_tuples(len(shape))))
    return {"x": operand(draw, dtype, shape), "dim": dim}


def _pair(name: str, transform: Transform, dtypes: tuple[str, ...]) -> tuple[Op, Op]:
    signals = partial(_signals, shortest=2 if transform.half == "input" else 1)
    declare = partial(Op, dtypes=dtypes, favours=COMPLEX)
    return (
        declare(name, "fourier", partial(signals, several=False), transform.along_one),
        declare(f"{name}n", "fourier", partial(signals, several=True), transform.along_several),
    )


OPS = (
    *_pair("fft", Transform(inverse=False), (*COMPLEX, *_REALS)),
    *_pair("ifft", Transform(inverse=True), (*COMPLEX, *_REALS)),
    *_pair("rfft", Transform(inverse=False, half="result"), _REALS),
    *_pair("irfft", Transform(inverse=True, half="input"), COMPLEX),
    *_pair("hfft", Transform(inverse=False, half="input"), COMPLEX),
    *_pair("ihfft", Transform(inverse=True, half="result"), _REALS),
    Op("fftshift", "fourier", _shifts, _shift(1), ALL),
    Op("ifftshift", "fourier", _shifts, _shift(-1), ALL),
)
