"""Layers that are random in training: dropout, its channel-wise and alpha forms, and rrelu."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Op, Scalar, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds, laws
from fuzzops.reference.ball import Ball
from fuzzops.reference.laws import Drawn, Event, Law

from .._arguments import axis_tuples
from .._choices import composed, one_in, pick
from .._shapes import shapes
from .._tensors import operand
from .formulas import detached
from .operands import Arguments, axes_of
from .random_choices import PROBABILITIES, require_probability
from .random_numbers import filled, random_op
from .reduction import Axes
from .steps import attribute

# The limit of SELU, to which alpha dropout sets an element before it restores the mean and the variance.
_SATURATION = -1.7580993408473766
_IS_KEPT, _IS_DROPPED = (f"(abs(draws - {name}) <= {name}_bound)" for name in ("kept", "dropped"))


def _scaled(x: Ball, least: Ball, most: Ball) -> Callable[[Ball], Ball]:
    """The pullback of a product with any factor between the two."""
    return lambda g: laws.between(g * least, g * most).undecided(~np.isfinite(x.value))


def _wrong_gradient(slope: str, given: dict[str, Array], share: Array, dtype: str, p: float = 0) -> Event:
    """Where `slope` is NaN the draw does not tell it. `share` is its relative error."""
    form = FORMATS[dtype]
    bound = f"abs(upstream * {slope}) * share + {bounds.underflow(dtype)}"
    test = f"(abs(upstream * {slope}) < {form.max / 2}) & ~(abs(gradients - upstream * {slope}) <= {bound})"
    own = share + bounds.FUNCTION_ULPS * form.eps
    return Event(
        test, given | {"share": own}, customary={"share": own + bounds.CUSTOMARY[dtype][0] / (1 - p)}
    )


def _masked(x: Ball, kept: Ball, dropped: Ball, slope: Ball, p: float, plane: Shape) -> Drawn:
    """Each element, or each `plane` of axes from the end, is `dropped` with the chance `p`.

    A dropped infinity may be NaN.
    """
    kept = kept.undecided(~np.isfinite(x.value))
    hull = laws.between(kept, dropped if p else kept).derived((x, _scaled(x, slope * int(not p), slope)))

    def law() -> Law:
        # The scale magnifies a slight error in `p`.
        given, wider = dict[str, Array](), dict[str, Array]()
        for name, ball in (("kept", kept), ("dropped", dropped)):
            given |= {name: ball.value, f"{name}_bound": np.asarray(ball.radius)}
            wider[f"{name}_bound"] = ball.radius + laws.customary(ball.value, x.dtype) / (1 - p)
        judged = np.isfinite(hull.radius) & np.isfinite(kept.radius)
        # Where the two outcomes differ, the result shows the mask.
        shows = judged & (np.abs(kept.value - dropped.value) > kept.radius + dropped.radius)
        given |= {"judged": judged, "shows": shows}
        is_neither = f"judged & ~{_IS_KEPT}" + (f" & ~{_IS_DROPPED}" if p else "")
        impossible = [Event(is_neither, given, customary=wider)]
        is_dropped, counted = f"(shows & {_IS_DROPPED})", shows
        if plane:
            is_dropped, counted = f"{is_dropped}.any({plane})", shows.any(plane)
            is_split = f"{is_dropped} & (shows & {_IS_KEPT}).any({plane})"
            impossible.append(Event(is_split, given, symptom="drops only a part of a channel"))
        likely = laws.with_chance(is_dropped, given, p * counted, laws.resolution(x.dtype) * counted)
        own = given | {"slope": np.where(shows, slope.value, np.nan)}
        wrong = _wrong_gradient(f"(slope * ~{_IS_DROPPED})", own, slope.radius / slope.value, x.dtype, p)
        return Law(impossible, [likely], wrong)

    return Drawn(hull, law)


def _dropout(name: str, ranks: range, is_alpha: bool = False, by_channel: bool = True) -> Op:
    def reference(x: Ball, p: Scalar = 0.5, training: bool = True) -> Ball:
        require(x.ndim in ranks, f"{name} is covered for ranks from {ranks[0]} to {ranks[-1]}")
        require_probability(p)
        if not training:
            return x
        if p == 1:
            return (x * 0).undecided(~np.isfinite(x.value))
        rate, one, data = filled(x, p), filled(x, 1), detached(x)
        plane = tuple(range(2 - x.ndim, 0)) if by_channel else ()
        if not is_alpha:
            slope = one / (one - rate)
            return _masked(x, data * slope, filled(x, 0), slope, p, plane)
        limit = filled(x, _SATURATION)
        slope = one / ((one - rate) * (one + rate * limit * limit)).sqrt()
        shift = -slope * limit * rate
        return _masked(x, data * slope + shift, limit * slope + shift, slope, p, plane)

    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        x = operand(draw, dtype, draw(shapes(min_rank=ranks[0], max_rank=ranks[-1])))
        return {"x": x, "p": pick(draw, PROBABILITIES), "training": not draw(one_in(8))}

    return random_op(name, arguments, reference)


def dropout_nd(
    x: Ball, p: Scalar = 0.5, dims: Axes = None, training: bool = True, upscale: bool = True
) -> Ball:
    """The mask varies along `dims` alone. Without `upscale`, it is out of training that `x` is scaled."""
    require(dims is None or all(0 <= axis < x.ndim for axis in np.ravel(dims)), "axes count from the first")
    varying = axes_of(x, dims)
    require_probability(p)
    if not training:
        return x if upscale else x * (attribute(x, 1.0, True) - attribute(x, p, True))
    if p == 1:
        return (x * 0).undecided(~np.isfinite(x.value))
    slope = filled(x, 1) / (filled(x, 1) - attribute(x, p, True)) if upscale else filled(x, 1)
    plane = tuple(axis - x.ndim for axis in range(x.ndim) if axis not in varying)
    return _masked(x, detached(x) * slope, filled(x, 0), slope, p, plane)


@composed
def _masks_along_axes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape, upscale = draw(shapes(min_rank=1, max_rank=5)), draw(one_in(2))
    dims = tuple(axis % len(shape) for axis in draw(axis_tuples(len(shape))))
    return {
        "x": operand(draw, dtype, shape),
        "p": pick(draw, PROBABILITIES),
        "dims": dims if upscale or draw(one_in(2)) else None,
        "training": not draw(one_in(4)),
        "upscale": upscale,
    }


def rrelu(
    x: Ball,
    lower: Scalar = 1 / 8,
    upper: Scalar = 1 / 3,
    training: bool = True,
    *,
    float32_attributes: bool = False,
) -> Ball:
    """A leaky ReLU whose slope is uniform between the bounds; and out of training, their mean."""
    require(not lower > upper, "the lower bound is above the upper", "range")
    require(0 <= lower <= upper <= 1, "the slopes must be in [0, 1]")
    least, most = (
        attribute(x, slope, float32_attributes).move(lambda a: np.broadcast_to(a, x.shape))
        for slope in (lower, upper)
    )
    is_positive, data, one = x.value > 0, detached(x), filled(x, 1)

    def slope(level: float) -> Ball:
        return least + (most - least) * level

    def quantile(level: float) -> Ball:
        return data.select(is_positive, data * slope(1 - level))

    ends = (0, 1) if training else (0.5, 0.5)
    gradient = _scaled(x, one.select(is_positive, slope(ends[0])), one.select(x.value >= 0, slope(ends[1])))
    hull = laws.between(*map(quantile, ends)).derived((x, gradient))

    def law() -> Law:
        # A result that may be subnormal does not tell its slope.
        shows = np.abs(x.value) * (lower or 0) > bounds.underflow(x.dtype) / FORMATS[x.dtype].eps
        given = {"source": np.where(shows & np.isfinite(x.value), x.value, np.nan)}
        wrong = _wrong_gradient("(draws / source)", given, np.zeros(()), x.dtype)
        return Law([laws.outside(hull)], laws.quantiles(quantile, x.value < 0), wrong)

    return Drawn(hull, law) if training else hull


@composed
def _rrelus(draw: st.DrawFn, dtype: str) -> Arguments:
    lower, upper = pick(draw, ((1 / 8, 1 / 3), (1 / 8, 1 / 3), (0.1, 0.9), (0.0, 1.0), (0.25, 0.25)))
    x = operand(draw, dtype, draw(shapes()))
    return {"x": x, "lower": lower, "upper": upper, "training": not draw(one_in(4))}


OPS = (
    _dropout("dropout", range(10), by_channel=False),
    _dropout("alpha_dropout", range(10), is_alpha=True, by_channel=False),
    _dropout("feature_alpha_dropout", range(3, 6), is_alpha=True),
    *(_dropout(f"dropout{count}d", range(count + 2, count + 3)) for count in (1, 2, 3)),
    random_op("dropout_nd", _masks_along_axes, dropout_nd),
    random_op("rrelu", _rrelus, rrelu),
)
