"""Affine quantisation: the integer `q` stands for `(q - zero_point) * scale`.

Kernels work in float32, and may multiply by the reciprocal of the scale. Ties go to the even integer.
A framework that promises less of them has `any_tie`. NaN has no integer, and is not judged.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, HALVES, RANGES, Array, convert
from fuzzops.core.op import Axis, DType, Op, Selector, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes
from .._tensors import operand
from .formulas import any_of
from .jumps import stepped
from .operands import Arguments, cast
from .selectors import axis_within, integers_of
from .tempering import Changed

_INTEGERS = ("int8", "uint8", "int32")
# A scale and its reciprocal stay far inside the range of float32.
_LARGEST_SCALE = 2.0**40
_SCALES = (1.0, 0.5, 2.0, 0.125, 0.1, 0.05, 1 / 3, 3.0, 1 / 127, 1e-4, 100.0)
# Of 8, 4, 2 and 16 bits: signed, unsigned, and without the lowest level.
_LEVELS = (
    (0, 255),
    (-128, 127),
    (-127, 127),
    (1, 255),
    (0, 15),
    (-8, 7),
    (0, 3),
    (-32768, 32767),
    (0, 65535),
)


class _Grid(NamedTuple):
    """Both broadcast to the tensor."""

    scale: Ball
    zero_point: Array


def _grid(scale: Ball, zero_point: Array, levels: tuple[int, int]) -> _Grid:
    require(
        ((scale.value >= 1 / _LARGEST_SCALE) & (scale.value <= _LARGEST_SCALE)).all(), "a scale is extreme"
    )
    require(((levels[0] <= zero_point) & (zero_point <= levels[1])).all(), "a zero point is out of range")
    return _Grid(scale, zero_point.astype(np.float64))


def _per_tensor(scale: float, zero_point: int, levels: tuple[int, int]) -> _Grid:
    return _grid(Ball(0.0, "float32").constant(scale), np.array(float(zero_point)), levels)


def _per_channel(
    x: Ball, scales: Ball, zero_points: Ball | None, axis: int, levels: tuple[int, int]
) -> _Grid:
    require(axis_within(x.ndim, axis) == axis, "the axis is counted from the front")
    require(scales.dtype == "float32" and not scales.tracked, "the scales must be constants in float32")
    for given in filter(None, (scales, zero_points)):
        require(
            given.size in (1, x.shape[axis]), "there must be a scale and a zero for each channel", "shape"
        )
        require(given.shape == (x.shape[axis],), "the scales and zero points must be vectors")
    shape = scales.shape + (1,) * (x.ndim - 1 - axis)
    zeros = np.zeros(shape) if zero_points is None else integers_of(zero_points).reshape(shape)
    return _grid(scales.reshape(shape), zeros, levels)


def _range_of(dtype: str) -> tuple[int, int]:
    require(dtype in _INTEGERS, "there is no such quantised dtype")
    return RANGES[dtype]


def _in_steps(x: Ball, grid: _Grid, any_tie: bool) -> Ball:
    """`x` over the scale. That is exact for a power of two, and may overflow, since it is then clamped."""
    scale, eps = grid.scale, FORMATS["float32"].eps
    quotient = x.value / scale.value
    size = bounds.finite_magnitude(quotient)
    is_exact = (np.frexp(scale.value)[0] == 0.5) & (not any_tie)
    error = np.where(is_exact, 0, size * (bounds.DIVISION_ULPS * eps + scale.radius / scale.value))
    # Such a kernel may add the zero point or a half before it rounds. All add the zero point in float32.
    is_rounded = any_tie | (size + np.abs(grid.zero_point) >= 1 / eps)
    error = error + np.where(is_rounded, eps * (size + np.abs(grid.zero_point) + 1), 0)
    return Ball(quotient, "float64", np.where(np.isnan(quotient), np.inf, error))


def _level(steps: Ball, grid: _Grid, levels: tuple[int, int]) -> Ball:
    return stepped(steps, lambda values: np.clip(np.rint(values) + grid.zero_point, *levels))


def _quantised(x: Ball, grid: _Grid, dtype: str, any_tie: bool) -> Ball:
    require(not x.tracked, "there is no gradient")
    level = _level(_in_steps(x, grid, any_tie), grid, RANGES[dtype])
    return Ball(convert(np.nan_to_num(level.value), dtype), dtype, level.error)


def _dequantised(level: Ball, grid: _Grid) -> Ball:
    zero = level.constant(grid.zero_point)
    # Vector kernels scale the zero point once, and subtract that.
    return any_of((level - zero) * grid.scale, level * grid.scale - zero * grid.scale)


def quantize_per_tensor(
    x: Ball, scale: float, zero_point: int = 0, dtype: DType = "int8", *, any_tie: bool = False
) -> Ball:
    return _quantised(x, _per_tensor(scale, zero_point, _range_of(dtype)), dtype, any_tie)


def quantize_per_channel(
    x: Ball,
    scales: Ball,
    zero_points: Selector | None = None,
    axis: Axis = 0,
    dtype: DType = "int8",
    *,
    any_tie: bool = False,
) -> Ball:
    return _quantised(x, _per_channel(x, scales, zero_points, axis, _range_of(dtype)), dtype, any_tie)


def dequantize(x: Ball, scale: float, zero_point: int = 0) -> Ball:
    return _dequantised(cast(x, "float32"), _per_tensor(scale, zero_point, _range_of(x.dtype)))


def dequantize_per_channel(
    x: Ball, scales: Ball, zero_points: Selector | None = None, axis: Axis = 0
) -> Ball:
    return _dequantised(cast(x, "float32"), _per_channel(x, scales, zero_points, axis, _range_of(x.dtype)))


def _levels(quant_min: int, quant_max: int) -> tuple[int, int]:
    require(quant_min <= quant_max, "quant_min is above quant_max", "range")
    require(-(2**16) <= quant_min < quant_max <= 2**16, "there are too few or too many levels")
    return quant_min, quant_max


def _faked(x: Ball, grid: _Grid, levels: tuple[int, int], by_range: bool) -> Ball:
    """The gradient passes straight through, but where `x` is clamped.

    A kernel that works `by_range` is given the two ends as floats, and derives the grid from them.
    It counts from the lower end, and passes no gradient beyond either.
    """
    steps, span = _in_steps(x, grid, by_range), np.array(float(levels[1] - levels[0]))
    steps = steps.widened(bounds.close(span, "float32")) if by_range else steps
    level = _level(steps, grid, levels)
    result = _dequantised(Ball(level.value, "float32", level.error), grid)
    result = result.widened(bounds.close(span * grid.scale.value, "float32")) if by_range else result

    def pullback(g: Ball) -> Ball:
        unclamped = Ball(steps.value, steps.dtype, steps.error) if by_range else stepped(steps, np.rint)
        below, above = (unclamped.value + grid.zero_point - end for end in levels)
        is_near = np.minimum(np.abs(below), np.abs(above)) <= unclamped.radius
        return g.select((below >= 0) & (above <= 0), 0).undecided(
            (is_near & (unclamped.radius > 0)) | np.isnan(x.value)
        )

    return result.rounded_to(x.dtype).derived((x, pullback))


def fake_quantize_per_tensor_affine(
    x: Ball, scale: float, zero_point: int, quant_min: int, quant_max: int, *, by_range: bool = False
) -> Ball:
    levels = _levels(quant_min, quant_max)
    return _faked(x, _per_tensor(scale, zero_point, levels), levels, by_range)


def fake_quantize_per_channel_affine(
    x: Ball,
    scale: Ball,
    zero_point: Selector,
    axis: Axis,
    quant_min: int,
    quant_max: int,
    *,
    by_range: bool = False,
) -> Ball:
    levels = _levels(quant_min, quant_max)
    require(zero_point.dtype == "int32", "the zero points must be int32")
    return _faked(x, _per_channel(x, scale, zero_point, axis, levels), levels, by_range)


def _as_scales(values: Array, _: str) -> Array:
    sizes = np.abs(values)
    return np.where((sizes >= 1 / _LARGEST_SCALE) & (sizes <= _LARGEST_SCALE), sizes, 1)


def _within(levels: tuple[int, int]) -> Callable[[Array], Array]:
    return lambda values: np.clip(values, *levels)


def _tensor_grid(draw: st.DrawFn, levels: tuple[int, int]) -> Arguments:
    low, high = levels
    some = draw(between(max(low, -200), min(high, 200)))
    zero_point = pick(draw, (max(low, 0), max(low, 0), some, some, (low + high + 1) // 2, low, high))
    return {"scale": pick(draw, _SCALES), "zero_point": zero_point}


def _channel_grid(draw: st.DrawFn, shape: Shape, levels: tuple[int, int]) -> tuple[int, Changed, object]:
    axis = draw(between(0, len(shape) - 1))
    scales = Changed(operand(draw, "float32", (shape[axis],), differentiable=False), _as_scales)
    return axis, scales, operand(draw, "int32", (shape[axis],), restrict=_within(levels))


@composed
def _conversions(draw: st.DrawFn, dtype: str, per_channel: bool) -> Arguments:
    """To integers from floats, and back from integers."""
    integers = dtype if dtype in _INTEGERS else draw(weighted({"int8": 3, "uint8": 3, "int32": 1}))
    shape = draw(shapes(min_rank=int(per_channel)))
    args: Arguments = {"x": operand(draw, dtype, shape, differentiable=False)}
    args |= {} if dtype in _INTEGERS else {"dtype": integers}
    if not per_channel:
        return args | _tensor_grid(draw, RANGES[integers])
    axis, scales, zero_points = _channel_grid(draw, shape, RANGES[integers])
    return args | {"scales": scales, "zero_points": None if draw(one_in(3)) else zero_points, "axis": axis}


@composed
def _fakes(draw: st.DrawFn, dtype: str, per_channel: bool) -> Arguments:
    levels, shape = pick(draw, _LEVELS), draw(shapes(min_rank=int(per_channel)))
    args = {"x": operand(draw, dtype, shape), "quant_min": levels[0], "quant_max": levels[1]}
    if not per_channel:
        return args | _tensor_grid(draw, levels)
    return args | dict(zip(("axis", "scale", "zero_point"), _channel_grid(draw, shape, levels), strict=True))


def _op(reference: Callable[..., Ball], strategy: Callable[..., Any], dtypes: tuple[str, ...]) -> Op:
    name = reference.__name__
    return Op(name, "quantisation", partial(strategy, per_channel="per_channel" in name), reference, dtypes)


OPS = (
    _op(quantize_per_tensor, _conversions, ("float32",)),
    _op(quantize_per_channel, _conversions, ("float32",)),
    _op(dequantize, _conversions, _INTEGERS),
    _op(dequantize_per_channel, _conversions, _INTEGERS),
    _op(fake_quantize_per_tensor_affine, _fakes, ("float32", *HALVES)),
    _op(fake_quantize_per_channel_affine, _fakes, ("float32", *HALVES)),
)
