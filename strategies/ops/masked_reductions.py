"""Reductions over a part of a tensor: the elements of a mask, or those that broadcasting has added."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FLOATS, Array
from fuzzops.core.op import Axis, Op, Selector, require
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import composed, one_in
from .._shapes import deepened, draw_broadcastable, shapes
from .._tensors import operand
from .extrema import amax, amin
from .operands import Arguments, axes_of
from .placing import stretched, stretches
from .reduction import Axes, finished, prod, reductions, sum_
from .selectors import flags_of, mask_operand
from .softmax import log_softmax
from .spread import logsumexp


def sum_to_size(x: Ball, size: Shape) -> Ball:
    require(stretches(size, x.shape), "the size does not broadcast to the shape of x", "shape")
    padded = (1,) * (x.ndim - len(size)) + size
    return x.sum(tuple(axis for axis in range(x.ndim) if padded[axis] != x.shape[axis])).reshape(size)


def _kept(x: Ball, mask: Ball) -> Array:
    flags_of(mask)
    return stretched(mask, x.shape).value


def _filled(x: Ball, kept: Array, identity: float, reduced: Shape) -> Ball:
    """A row that keeps only infinities ties with an infinite identity, which may take of its gradient."""
    ties = np.isinf(identity) & ~(kept & (x.value != identity)).any(reduced, keepdims=True)
    filled = x.gradient_undecided(kept & ties).select(kept, identity)
    filled.claimed = x.claimed
    return filled


def _with_identity(reduce: Callable[..., Ball], identity: float) -> Callable[..., Ball]:
    def reference(x: Ball, mask: Selector, dim: Axes = None, keepdim: bool = False) -> Ball:
        """A row of which nothing is kept has no defined result."""
        kept, reduced = _kept(x, mask), axes_of(x, dim)
        lost = ~kept.any(reduced, keepdims=True)
        result = reduce(_filled(x, kept, identity, reduced), dim, True)
        return finished(result.undecided(lost), reduced, keepdim)

    return reference


def _product(x: Ball, dim: Axes = None, _: bool = True) -> Ball:
    reduced = axes_of(x, dim)
    kept = [1 if axis in reduced else size for axis, size in enumerate(x.shape)]
    last = range(-len(reduced), 0)
    return prod(x.move(lambda a: np.moveaxis(a, reduced, last).reshape(*kept, x.count(reduced))), -1)


def masked_mean(x: Ball, mask: Selector, dim: Axes = None, keepdim: bool = False) -> Ball:
    kept, reduced = _kept(x, mask), axes_of(x, dim)
    count = np.asarray(kept.sum(reduced, keepdims=True))
    total = x.gradient_undecided(count == 0).jittered().select(kept, 0).sum(reduced)
    return finished((total / x.constant(np.maximum(count, 1))).undecided(count == 0), reduced, keepdim)


def masked_log_softmax(x: Ball, mask: Selector, dim: Axis, *, fills: bool = False) -> Ball:
    """Unlike that of `masked_softmax`, the mask says what is kept. The rest is undefined.

    With `fills` the rest is a constant, through which no gradient flows.
    """
    kept = _kept(x, mask)
    result = log_softmax(x.select(kept, -np.inf), dim)
    return result.select(kept, -np.inf) if fills else result.undecided(~kept)


def _with_mask(draw: st.DrawFn, args: Arguments) -> Arguments:
    return {**args, "mask": mask_operand(draw, draw_broadcastable(draw, args["x"].shape))}


@composed
def _masked_reductions(draw: st.DrawFn, dtype: str) -> Arguments:
    return _with_mask(draw, draw(reductions(dtype, nonempty=True)))


@composed
def _masked_rows(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes(min_rank=1))
    dim = draw(axes(len(shape)))
    return _with_mask(draw, {"x": operand(draw, dtype, deepened(draw, dtype, shape, dim)), "dim": dim})


@composed
def _sizes(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    shape = deepened(draw, dtype, shape, draw(axes(len(shape))))
    size = tuple(1 if draw(one_in(3)) else length for length in draw_broadcastable(draw, shape))
    return {"x": operand(draw, dtype, shape), "size": size}


_REDUCTIONS = {
    "sum": _with_identity(sum_, 0),
    "prod": _with_identity(_product, 1),
    "amax": _with_identity(amax, -np.inf),
    "amin": _with_identity(amin, np.inf),
    "logsumexp": _with_identity(logsumexp, -np.inf),
    "mean": masked_mean,
}

OPS = (
    Op("sum_to_size", "reduction", _sizes, sum_to_size, (*FLOATS, *COMPLEX, "int64")),
    *(
        Op(f"masked_{name}", "reduction", _masked_reductions, one, FLOATS)
        for name, one in _REDUCTIONS.items()
    ),
    Op("masked_log_softmax", "normalisation", _masked_rows, masked_log_softmax, FLOATS),
)
