"""Ops that rearrange elements."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, Array
from fuzzops.core.op import Axis, Op, Scalar, Written, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import PadMode, axes, axis_tuples, offsets, paddings, widest_padding
from .._choices import between, composed, one_in, weighted
from .._shapes import shapes
from .._tensors import operand
from .operands import Arguments, alike, axes_of, axis_of
from .placing import fill_values
from .selectors import distinct_axes


def _padded_sources(size: int, before: int, after: int, mode: str) -> Array:
    """For each place along a padded axis, the index that it reads. In constant mode that may be outside."""
    places = np.arange(-before, size + after)
    if mode == "reflect":
        return np.asarray(size - 1 - np.abs(size - 1 - np.abs(places)))
    if mode == "circular":
        return places % size
    return np.clip(places, 0, size - 1) if mode == "replicate" else places


def pad(x: Ball, pad: tuple[int, ...], mode: PadMode = "constant", value: Scalar = 0) -> Ball:
    count = len(pad) // 2
    require(len(pad) % 2 == 0, "pad must hold pairs")
    require(count <= x.ndim, "there are more pairs than axes", "rank")
    pairs = {x.ndim - 1 - i: (pad[2 * i], pad[2 * i + 1]) for i in range(count)}
    if mode != "constant":
        require(
            1 <= count <= 3 and x.ndim - count in (1, 2), "this mode pads 1-3 axes after 1-2 leading ones"
        )
        require(value == 0 and min(pad) >= 0, "only constant padding takes a value or crops")
        require(all(x.shape[x.ndim - count - 1 :]), "only a batch axis may be empty")
    for axis, pair in pairs.items():
        widest = widest_padding(x.shape[axis], mode)
        require(widest is None or max(pair) <= widest, "the padding is too wide for this mode", "count")
        require(x.shape[axis] + sum(pair) >= 0, "the padded size is negative", "count")
        require(x.shape[axis] + sum(min(side, 0) for side in pair) >= 0, "more is cropped than there is")
    require_size([size + sum(pairs.get(axis, ())) for axis, size in enumerate(x.shape)])

    def padded(array: Array) -> Array:
        for axis, pair in pairs.items():
            size = array.shape[axis]
            sources = _padded_sources(size, *pair, mode)
            with_zero = np.insert(array, size, 0, axis)
            array = with_zero.take(np.where((sources >= 0) & (sources < size), sources, size), axis)
        return array

    return x.move(padded).select(padded(np.ones(x.shape, bool)), alike(x, value))


def slice_(
    x: Ball, start: tuple[int | None, ...], stop: tuple[int | None, ...], step: tuple[int, ...]
) -> Ball:
    """Python's slicing of the leading axes."""
    require(1 <= len(start) == len(stop) == len(step), "each sliced axis needs all three bounds")
    require(len(step) <= x.ndim, "there are more slices than axes", "rank")
    require(all(step), "a step is zero", "count")
    return x.move(lambda a: a[tuple(map(slice, start, stop, step))])


def assign(x: Ball, out: Written | None = None) -> Ball:
    """A copy of `x`, written into `out` if that is given."""
    require(out is None or (out.shape, out.dtype) == (x.shape, x.dtype), "out must be like x")
    return x.reshape(x.shape)


def flip(x: Ball, dims: tuple[Axis, ...]) -> Ball:
    chosen = axes_of(x, dims)
    return x.move(lambda a: np.flip(a, chosen))


def roll(x: Ball, shifts: tuple[int, ...], dims: tuple[Axis, ...] | None = None) -> Ball:
    require(len(shifts) == (1 if dims is None else len(dims)) > 0, "each axis needs one shift")
    require(dims is None or x.ndim, "a 0-d tensor has no axis to roll")
    chosen = [0] if dims is None else [axis_of(x, dim) for dim in dims]

    def rolled(array: Array) -> Array:
        array = array.reshape(-1) if dims is None else array
        for shift, axis in zip(shifts, chosen, strict=True):
            array = np.roll(array, shift % max(array.shape[axis], 1), axis)
        return array.reshape(x.shape)

    return x.move(rolled)


def rot90(x: Ball, k: int = 1, dims: tuple[Axis, Axis] = (0, 1)) -> Ball:
    require(x.ndim >= 2, "a rotation needs two axes", "rank")
    first, second = distinct_axes(x.ndim, dims)
    return x.move(lambda a: np.rot90(a, k, (first, second)))


@composed
def _pads(draw: st.DrawFn, dtype: str) -> Arguments:
    mode = draw(weighted({"constant": 3, "reflect": 1, "replicate": 1, "circular": 1}))
    if mode == "constant":
        shape = draw(shapes(max_elements=2100))
        value = draw(fill_values(dtype))
    else:
        shape, value = draw(shapes(min_rank=2, max_rank=5, min_size=1, max_elements=2100)), 0
    pad = draw(paddings(shape, mode=mode, allow_negative=True))
    if mode != "constant" and len(shape) - len(pad) // 2 == 2 and draw(one_in(12)):
        shape = (0, *shape[1:])
    value = bool(value) if dtype == "bool" and value in (0, 1) else value
    return {"x": operand(draw, dtype, shape), "pad": pad, "mode": mode, "value": value}


@composed
def _slices(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    sliced = shape[: draw(between(1, len(shape)))]
    steps = {1: 8, 2: 4, 3: 2, 5: 1, 64: 1} | ({-1: 6, -2: 3, -3: 1} if draw(one_in(5)) else {})
    # With both bounds drawn on many axes, nearly every result would be empty.
    given = one_in(1 + len(sliced))

    def bounds() -> tuple[int | None, ...]:
        return tuple(draw(offsets(size, size)) if draw(given) else None for size in sliced)

    step = tuple(draw(weighted(steps)) for _ in sliced)
    return {"x": operand(draw, dtype, shape), "start": bounds(), "stop": bounds(), "step": step}


@composed
def _assigns(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    out = operand(draw, dtype, shape, writable=True, differentiable=False) if draw(one_in(2)) else None
    return {"x": operand(draw, dtype, shape), "out": out}


@composed
def _flips(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {"x": operand(draw, dtype, shape), "dims": draw(axis_tuples(max(len(shape), 1)))}


@composed
def _rolls(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    x = operand(draw, dtype, shape)
    if not shape or draw(one_in(4)):
        size = int(np.prod(shape))
        return {"x": x, "shifts": (draw(offsets(size, size)),)}
    dims = tuple(draw(axes(len(shape))) for _ in range(draw(weighted({1: 4, 2: 2, 3: 1}))))
    return {"x": x, "shifts": tuple(draw(offsets(shape[dim], shape[dim])) for dim in dims), "dims": dims}


@composed
def _rotations(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=2))
    dims = draw(axis_tuples(len(shape), min_size=2))[:2]
    return {"x": operand(draw, dtype, shape), "k": draw(between(-5, 6)), "dims": dims}


OPS = (
    Op("pad", "movement", _pads, pad, ALL),
    Op("slice", "movement", _slices, slice_, ALL),
    Op("assign", "movement", _assigns, assign, ALL),
    Op("flip", "movement", _flips, flip, ALL),
    Op("roll", "movement", _rolls, roll, ALL),
    Op("rot90", "movement", _rotations, rot90, ALL),
)
