"""What is done to gradients between backward and a step. Each op writes to them, and returns them."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, accumulator, fits
from fuzzops.core.op import Op, Written, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, weighted
from .._shapes import shapes
from .distance import ORDERS, p_norm
from .formulas import any_of
from .operands import Arguments, alike
from .placing import pooled
from .tempering import MOSTLY, tempered

_COUNTS = weighted({2: 4, 1: 3, 3: 3, 5: 1, 9: 1})
_LIMITS = (1.0, 1.0, 0.1, 5.0, 1000.0, 0.0)
# torch documents this term of the divisor.
_NORM_GUARD = 1e-6


def _limit(grads: tuple[Ball, ...], number: float) -> Ball:
    require(grads and not any(alike(grads[0], grad).tracked for grad in grads), "there must be plain tensors")
    require(0 <= number < math.inf and fits(number, grads[0].dtype), "the number is out of range")
    return grads[0].constant(float(number))


def _clamped(x: Ball, limit: Ball) -> Ball:
    """To `limit` on either side of zero. Each passes on its error only where it may be the result."""
    excess, doubt = np.abs(x.value) - limit.value, x.radius + limit.radius
    error = np.maximum(np.where(excess > doubt, 0, x.radius), np.where(excess < -doubt, 0, limit.radius))
    return Ball(np.clip(x.value, -limit.value, limit.value), x.dtype, error)


def clip_grad_norm(
    grads: tuple[Written, ...], max_norm: float = 1.0, norm_type: float = 2.0
) -> tuple[Ball, ...]:
    """The last result is the norm that they had together."""
    limit = _limit(grads, max_norm)
    require(norm_type > 0, "the order must be positive")

    def norm(*parts: Ball) -> Ball:
        return p_norm(pooled(parts), norm_type, 0, False)

    total = any_of(norm(*grads), norm(*map(norm, grads))).reshape(())
    # An infinite vector has no direction.
    factor = _clamped(limit / (total + _NORM_GUARD), limit.constant(1)).undecided(np.isinf(total.value))
    return *(grad * factor for grad in grads), total


def clip_grad_value(grads: tuple[Written, ...], clip_value: float = 1.0) -> tuple[Ball, ...]:
    limit = _limit(grads, clip_value)
    return tuple(_clamped(grad, limit) for grad in grads)


def amp_foreach_non_finite_check_and_unscale(
    grads: tuple[Written, ...],
    found_inf: bool = False,
    inv_scale: float = 1.0,
    *,
    discards_if_found: bool = False,
) -> tuple[Ball, ...]:
    """The last result is whether `found_inf` was set, or an element was not finite before the scaling."""
    value = _limit(grads, inv_scale).value
    require(
        0 < np.float32(inv_scale).item() == inv_scale and fits(1 / inv_scale, "float32"),
        "the factor is a float32",
    )
    wide = accumulator(grads[0].dtype)
    # A kernel may divide by the reciprocal.
    factor = Ball(value, wide).jittered().jittered()
    found = found_inf or not all(np.isfinite(grad.value).all() for grad in grads)
    scaled = ((grad.rounded_to(wide) * factor).rounded_to(grad.dtype) for grad in grads)
    return *(grad.undecided(found and discards_if_found) for grad in scaled), Ball([found], "bool")


def _grads(draw: st.DrawFn, dtype: str, share: float, min_size: int = 0) -> Arguments:
    count = draw(_COUNTS)
    drawn = [draw(shapes(max_rank=4, min_size=min_size, max_elements=4100 // count)) for _ in range(count)]
    return {
        "grads": tuple(
            tempered(draw, dtype, shape, share, writable=True, differentiable=False) for shape in drawn
        )
    }


@composed
def _norm_clips(draw: st.DrawFn, dtype: str) -> Arguments:
    order = draw(ORDERS)
    return _grads(draw, dtype, MOSTLY, int(math.isinf(order))) | {
        "max_norm": pick(draw, _LIMITS),
        "norm_type": order,
    }


@composed
def _value_clips(draw: st.DrawFn, dtype: str) -> Arguments:
    return _grads(draw, dtype, 0) | {"clip_value": pick(draw, _LIMITS)}


@composed
def _unscalings(draw: st.DrawFn, dtype: str) -> Arguments:
    inv_scale = pick(draw, (1.0, 0.5, 2.0**-10, 2.0**-16, 0.75, 4.0))
    return _grads(draw, dtype, 0) | {"found_inf": draw(one_in(6)), "inv_scale": inv_scale}


OPS = tuple(
    Op(reference.__name__, "optimiser", arguments, reference, FLOATS)
    for reference, arguments in (
        (clip_grad_norm, _norm_clips),
        (clip_grad_value, _value_clips),
        (amp_foreach_non_finite_check_and_unscale, _unscalings),
    )
)
