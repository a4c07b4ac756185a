"""Running sums, products and extremes along an axis, and differences."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FLOATS, Array, convert
from fuzzops.core.op import Answers, Axis, DType, Op, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import reductions as allowed

from .._arguments import axes
from .._choices import between, composed, one_in, weighted
from .._shapes import shapes
from .._tensors import operand
from .extrema import equally_good, rows_along
from .formulas import same
from .operands import Arguments, alike, axis_of
from .reduction import accumulated, along_one_axis, in_either_dtype


def _places(rows: Ball, axis: int) -> Array:
    """Each element's index along `axis`."""
    return np.asarray(np.ones(rows.shape, np.int64).cumsum(axis) - 1)


def _sums_from_the_end(terms: Ball, axis: int) -> Ball:
    counts = np.flip(_places(terms, axis), axis) + 1
    return terms.total(lambda a: np.flip(np.flip(a, axis).cumsum(axis), axis), counts)


def cumsum(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    rows, axis = rows_along(accumulated(x, dtype), dim)

    pullback = in_either_dtype(lambda g: _sums_from_the_end(g, axis), x.dtype)
    sums = rows.total(lambda a: a.cumsum(axis), _places(rows, axis) + 1)
    return sums.derived((rows, pullback)).reshape(x.shape)


def cumprod(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    rows, axis = rows_along(accumulated(x, dtype), dim)
    if not rows.is_float:
        return Ball(convert(rows.value.cumprod(axis), rows.dtype), rows.dtype).reshape(x.shape)
    # A cast that overflows or underflows changes a factor by more than a rounding.
    spoilt = np.logical_or.accumulate(rows.radius > bounds.jitter(rows.value, rows.dtype), axis)

    def products(factors: Array, dtype: str) -> Ball:
        value = factors.cumprod(axis)
        error = allowed.running_product(value, factors, axis, dtype)
        return Ball(value, dtype, error).undecided(spoilt)

    def pullback(g: Ball) -> Ball:
        # Only the first zero of a row has a slope: that of the products with a one in its place.
        zeros = (rows.value == 0).cumsum(axis)
        first_zero = (rows.value == 0) & (zeros == 1)
        before = _sums_from_the_end(g * products(rows.value, g.dtype), axis) / Ball(
            rows.value, g.dtype, rows.error
        )
        at_zero = _sums_from_the_end(g * products(np.where(first_zero, 1, rows.value), g.dtype), axis)
        # A product that may overflow has no slope in the dtype.
        unsafe = ~np.isfinite(at_zero.value + at_zero.radius).all(axis, keepdims=True)
        return before.select(zeros == 0, at_zero.select(first_zero, 0)).undecided(unsafe)

    return (
        products(rows.value, rows.dtype).derived((rows, in_either_dtype(pullback, x.dtype))).reshape(x.shape)
    )


def _running(extreme: np.ufunc) -> Callable[..., tuple[Ball, Ball]]:
    def reference(x: Ball, dim: Axis, *, answers: Answers = None) -> tuple[Ball, Ball]:
        """Values and indices. Any tie that is not further along is right."""
        rows, axis = rows_along(x, dim)
        places = _places(rows, axis)
        is_record = same(rows.value, extreme.accumulate(rows.value, axis))
        latest = np.maximum.accumulate(np.where(is_record, places, 0), axis)
        if answers:
            latest = equally_good(
                rows.value, axis, latest, np.minimum(answers[1].reshape(rows.shape), places)
            )
        values = rows.move(lambda a: np.take_along_axis(a, latest, axis))
        return values.reshape(x.shape), Ball(latest.reshape(x.shape), "int64")

    return reference


def logcumsumexp(x: Ball, dim: Axis) -> Ball:
    rows, axis = rows_along(x, dim)
    value = np.logaddexp.accumulate(rows.value, axis)

    def pullback(g: Ball) -> Ball:
        # Kernels work in logarithms, on the positive and the negative part of the upstream gradient.
        def part(weights: Array) -> Array:
            logs = np.flip(np.log(np.maximum(weights, 0)) - value, axis)
            return np.asarray(np.exp(np.flip(np.logaddexp.accumulate(logs, axis), axis) + rows.value))

        up, down = part(g.value), part(-g.value)
        logs = np.abs(rows.value) + bounds.finite_magnitude(np.log(up + down))
        in_exponent = 2 * allowed.log_summed(logs, rows.shape[axis], x.dtype)
        error = (up + down) * np.expm1(in_exponent) + 2 * bounds.underflow(x.dtype) * np.exp(in_exponent)
        unknown = ~np.isfinite(value).all(axis, keepdims=True) | np.isnan(error)
        return Ball(up - down, x.dtype, np.where(unknown, np.inf, error))

    error = allowed.log_summed(value, _places(rows, axis) + 1, x.dtype)
    return Ball(value, x.dtype, error).derived((rows, pullback)).reshape(x.shape)


def _joined(first: Ball, second: Ball, axis: int) -> Ball:
    ours, theirs = [list(ball.shape) for ball in (first, second)]
    require(len(ours) == len(theirs), "what is joined to x must have its rank", "rank")
    split, rest = ours.pop(axis), theirs.pop(axis)
    require(ours == theirs, "what is joined to x must have its shape, but for the axis", "shape")

    def padded(part: Ball, widths: tuple[int, int]) -> Ball:
        return part.move(lambda a: np.pad(a, [widths if i == axis else (0, 0) for i in range(a.ndim)]))

    head = padded(first, (0, rest))
    return head.select(_places(head, axis) < split, padded(alike(first, second), (split, 0)))


def diff(
    x: Ball, n: int = 1, dim: Axis = -1, prepend: Ball | None = None, append: Ball | None = None
) -> Ball:
    require(x.ndim, "x must have an axis", "rank")
    require(n >= 0, "the order is negative", "count")
    require(n <= 64 and (n or not (prepend or append)), "the order is too high, or 0 with more values")
    if not n:
        require(-x.ndim <= dim < x.ndim, "the axis is out of range, though it is not used")
    axis = axis_of(x, dim)
    x = _joined(prepend, x, axis) if prepend else x
    x = _joined(x, append, axis) if append else x
    tail, head = ((*[slice(None)] * axis, part) for part in (slice(1, None), slice(-1)))
    for _ in range(n):
        later, earlier = x.move(lambda a: a[tail]), x.move(lambda a: a[head])
        x = Ball(later.value != earlier.value, "bool") if x.dtype == "bool" else later - earlier
    return x


@composed
def _scans(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    return {"x": operand(draw, dtype, shape), "dim": draw(axes(len(shape)))}


@composed
def _differences(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim, n = draw(axes(len(shape))), draw(weighted({1: 8, 2: 4, 3: 2, 0: 1, 5: 1}))
    args = {"x": operand(draw, dtype, shape), "n": n, "dim": dim}
    for name in ("prepend", "append"):
        if n and draw(one_in(3)):
            lengths = list(shape)
            lengths[dim] = draw(between(0, 3))
            args[name] = operand(draw, dtype, tuple(lengths))
    return args


OPS = (
    Op("cumsum", "scan", along_one_axis, cumsum, ALL),
    Op("cumprod", "scan", along_one_axis, cumprod),
    Op("cummax", "scan", _scans, _running(np.maximum)),
    Op("cummin", "scan", _scans, _running(np.minimum)),
    Op("logcumsumexp", "scan", _scans, logcumsumexp, FLOATS),
    Op("diff", "scan", _differences, diff),
)
