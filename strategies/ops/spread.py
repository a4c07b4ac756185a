"""Composite reductions: variance, norms and logsumexp. Their inputs are jittered."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, accumulator
from fuzzops.core.op import DType, Op, require
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import reductions as allowed

from .._choices import composed, one_in, pick, weighted
from .extrema import one_of
from .formulas import detached
from .operands import Arguments, as_float, axes_of, stored
from .reduction import Axes, finished, in_either_dtype, mean, reductions

_CORRECTIONS = weighted({1: 10, 0: 8, 2: 1, 0.5: 1, -1: 1, 5: 1})
_ORDERS = weighted({2: 8, 1: 4, math.inf: 3, -math.inf: 2, 0: 2, 3: 2, 4: 1, 1.5: 1, 0.5: 1, -1: 1, -2.5: 1})


def _power(base: Ball, exponent: float) -> Ball:
    """Of a base that is not negative, with no derivative."""
    if exponent in (0, 1):
        return Ball(base.value**exponent, base.dtype, base.error if exponent else None)
    power = detached(base).apply(lambda a: np.maximum(a, 0) ** exponent, lambda g, _: g)
    return power.widened(allowed.of_rounded_exponent(power.value, exponent, base.dtype))


def _at_kink(gradient: Ball, kink: Array, steepest: Array) -> Ball:
    """At `kink`, any slope up to `steepest` is a subgradient."""
    anything = Ball(np.zeros_like(gradient.value), gradient.dtype, steepest).widened(
        bounds.close(steepest, gradient.dtype)
    )
    return anything.select(kink, gradient)


def _spread(x: Ball, dim: Axes, correction: float, keepdim: bool, root: bool) -> Ball:
    require(abs(correction) < 2**24, "the correction is too large")
    reduced = axes_of(x, dim)
    count = x.count(reduced)
    require(count or correction >= 0, "nothing has no mean")
    highest = x.value.max(reduced, keepdims=True, initial=-np.inf)
    flat = highest == x.value.min(reduced, keepdims=True, initial=np.inf)
    if count <= correction:
        # The divisor is zero. Whether the dividend is too may depend on rounding.
        squares = np.var(x.value, reduced, keepdims=True) if count else np.zeros_like(highest)
        vague = np.isfinite(squares) & ~(squares > bounds.underflow(x.dtype) * count) & (count > 1)
        vague |= bounds.sum_is_unsafe(x.value**2, reduced, x.dtype) & (count > 1)
        # There is no derivative, so the gradient is not zero either where x has further uses.
        quotient = Ball(squares / 0.0, x.dtype).derived(
            (x, lambda _: Ball(np.zeros(x.shape), x.dtype, np.inf))
        )
        return finished(quotient.undecided(vague), reduced, keepdim)
    moved = x.jittered()
    centred = detached(moved - moved.mean(reduced))
    wide = (centred * centred).rounded_to(accumulator(x.dtype)).sum(reduced)
    variance = (wide / (count - correction)).rounded_to(x.dtype)
    result = _power(variance, 0.5) if root else variance

    def pullback(g: Ball) -> Ball:
        gradient = (g / result if root else g * 2) / (count - correction) * centred
        # A composition also sends the gradient through the mean, where it cancels.
        gradient = gradient - gradient.mean(reduced)
        # Backward forms the mean again, and may do so in the dtype of x.
        gradient = gradient.undecided(bounds.sum_is_unsafe(x.value, reduced, x.dtype))
        if not root:
            return gradient
        kink = flat & ~bounds.cube_is_unsafe(np.where(highest == 0, 1, highest), x.dtype)
        gradient = _at_kink(gradient, kink, 2 * np.abs(g.value) / math.sqrt(count - correction))
        if x.claimed is None or count == 1:
            return gradient
        # The root has no derivative at zero, and the chain rule says so with a NaN.
        return gradient.select(~(flat & np.isnan(x.claimed)), np.nan)

    return finished(detached(result).derived((moved, pullback)), reduced, keepdim)


def var(x: Ball, dim: Axes = None, correction: float = 1, keepdim: bool = False) -> Ball:
    return _spread(x, dim, correction, keepdim, root=False)


def std(x: Ball, dim: Axes = None, correction: float = 1, keepdim: bool = False) -> Ball:
    return _spread(x, dim, correction, keepdim, root=True)


def var_mean(x: Ball, dim: Axes = None, correction: float = 1, keepdim: bool = False) -> tuple[Ball, Ball]:
    return var(x, dim, correction, keepdim), mean(x, dim, keepdim)


def std_mean(x: Ball, dim: Axes = None, correction: float = 1, keepdim: bool = False) -> tuple[Ball, Ball]:
    return std(x, dim, correction, keepdim), mean(x, dim, keepdim)


def logsumexp(x: Ball, dim: Axes = None, keepdim: bool = False) -> Ball:
    reduced = axes_of(x, dim)
    x = as_float(x).jittered()
    largest = Ball(x.value.max(reduced, keepdims=True, initial=-np.inf), x.dtype)
    shift = largest.jittered()
    result = ((detached(x) - shift).exp().sum(reduced).log() + shift).select(
        np.isfinite(largest.value), largest
    )
    # Rounding a huge logit moves its exponential by any factor, but the result only by as much as itself.
    error = np.minimum(result.radius, allowed.log_summed(result.value, x.count(reduced), x.dtype))
    result = Ball(result.value, x.dtype, error)

    def pullback(g: Ball) -> Ball:
        gradient = g * (detached(x) - result).exp()
        # A composition also sends the gradient through the shift, where it cancels.
        residue = np.where(x.value == largest.value, (g - gradient.sum(reduced)).radius, 0)
        return gradient.widened(residue).undecided(~np.isfinite(result.value))

    return finished(detached(result).derived((x, pullback)), reduced, keepdim)


def _extreme_size(x: Ball, reduced: Shape, largest: bool) -> Ball:
    sign = np.sign(x.value)
    size = Ball(np.abs(x.value), x.dtype).derived(
        (
            x,
            lambda g: _at_kink(
                g * Ball(sign, x.dtype), sign == 0, np.abs(g.value).sum(reduced, keepdims=True)
            ),
        )
    )
    size.claimed = None if x.claimed is None else x.claimed * sign
    return one_of(size, (np.max if largest else np.min)(size.value, reduced, keepdims=True), reduced)


def _p_norm(x: Ball, reduced: Shape, order: float, given: str) -> Ball:
    x = x.jittered()
    size, zero = Ball(np.abs(x.value), x.dtype, x.error), x.value == 0
    terms = _power(size.rounded_to(accumulator(x.dtype)), order)
    norm = _power(terms.sum(reduced), 1 / order).rounded_to(x.dtype)
    if order < 0:
        # A zero makes the sum infinite, whatever the other terms are.
        vanishes = zero.any(reduced, keepdims=True) & ~np.isnan(norm.value)
        norm = norm.select(~vanishes, 0)

    def pullback(g: Ball) -> Ball:
        slope, scale = (_power(part.rounded_to(g.dtype), order - 1) for part in (size, norm))
        gradient = slope * (g / scale) * Ball(np.sign(x.value), g.dtype)
        other_order = (slope * g / scale).radius
        gradient = Ball(gradient.value, g.dtype, np.maximum(gradient.radius, other_order))
        if order >= 1:
            kink = zero if order == 1 else zero.all(reduced, keepdims=True)
            gradient = _at_kink(gradient, kink, np.abs(g.value))
        # Below order 1 the slope at zero is infinite. A norm that may overflow has none.
        singular = ((zero | (norm.value == 0)) & (order < 1)) | np.isinf(x.value)
        return gradient.undecided(~np.isfinite(norm.value + norm.radius) | singular)

    return detached(norm).derived((x, in_either_dtype(pullback, given)))


def vector_norm(
    x: Ball,
    ord: float = 2,
    dim: Axes = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Ball:
    reduced = axes_of(x, dim)
    require(dtype in (None, x.dtype, accumulator(x.dtype), "float64"), "dtype must hold every value of x")
    require(ord == 0 or math.isinf(ord) or 1 / 4 <= abs(ord) <= 16, "the order is too extreme")
    require(x.count(reduced) or 0 <= ord < math.inf, "this norm of nothing has no value")
    wide = stored(x, dtype)
    wide.claimed = x.claimed
    if ord == 0:
        result = Ball((x.value != 0) * 1.0, wide.dtype).sum(reduced)
    elif math.isinf(ord):
        result = _extreme_size(wide, reduced, ord > 0)
    else:
        result = _p_norm(wide, reduced, ord, x.dtype)
    return finished(result, reduced, keepdim)


@composed
def _spreads(draw: st.DrawFn, dtype: str) -> Arguments:
    correction = draw(_CORRECTIONS)
    return {**draw(reductions(dtype, nonempty=correction < 0)), "correction": correction}


@composed
def _norms(draw: st.DrawFn, dtype: str) -> Arguments:
    order = draw(_ORDERS)
    wider = pick(draw, ("float64", accumulator(dtype))) if draw(one_in(6)) else None
    return {**draw(reductions(dtype, nonempty=not 0 <= order < math.inf)), "ord": order, "dtype": wider}


OPS = (
    Op("var", "reduction", _spreads, var, FLOATS),
    Op("std", "reduction", _spreads, std, FLOATS),
    Op("var_mean", "reduction", _spreads, var_mean, FLOATS),
    Op("std_mean", "reduction", _spreads, std_mean, FLOATS),
    Op("logsumexp", "reduction", reductions, logsumexp, (*FLOATS, "int32")),
    Op("vector_norm", "reduction", _norms, vector_norm, FLOATS),
)
