"""Comparisons and logical ops, whose results are bools."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import ALL, FLOATS, FORMATS, REAL, Array
from fuzzops.core.op import Op, require
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, sampled_from
from .._shapes import broadcastable_shapes, shapes
from .._tensors import operand
from .formulas import detached
from .operands import Arguments
from .pairs import Pairs, echoes
from .promotion import as_stored

_ORDERED = Pairs(REAL, "other", close=True, differentiable=False)
_EQUATED = replace(_ORDERED, dtypes=ALL)
_TRUTHS = Pairs(differentiable=False)
_APPROXIMATE = Pairs(FLOATS, mixed=False, differentiable=False)

_RELATIVE = (1e-5, 1e-5, 0.0, 1e-3, 1e-2, 0.3, 0.5, 1.0, 1e-9)
_ABSOLUTE = (1e-8, 1e-8, 0.0, 0.0, 1e-5, 1e-2, 0.5, 1.0)


def _test(pairs: Pairs, name: str, function: Callable[[Array, Array], Array]) -> Op:
    def formula(x: Ball, y: Ball) -> Ball:
        truth = Ball(function(as_stored(x), as_stored(y)), "bool")
        if x.error is None and y.error is None:
            return truth
        # A kernel may round either operand to their common dtype, or neither.
        others = ((x.value, y.value), (as_stored(x), y.value), (x.value, as_stored(y)))
        return truth.undecided(np.any([function(a, b) != truth.value for a, b in others], axis=0))

    return pairs.op(name, formula, "comparison")


def isclose(x: Ball, other: Ball, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Ball:
    """Whether `|x - other| <= atol + rtol * |other|`. An infinity is close only to itself."""
    require(0 <= rtol <= 1 and 0 <= atol <= FORMATS[x.dtype].max, "a tolerance is out of range")
    a, b = map(detached, _APPROXIMATE.balls(x, other))
    distance, allowed = a - b, Ball(np.abs(b.value), b.dtype) * rtol + atol
    finite = np.isfinite(a.value) & np.isfinite(b.value)
    same = (a.value == b.value) | (np.isnan(a.value) & np.isnan(b.value) & equal_nan)
    margin = allowed.value - np.abs(distance.value)
    doubtful = finite & ~same & ~(np.abs(margin) > distance.radius + allowed.radius)
    # Nothing is rounded in a tie of small whole numbers and halves, so that tells `<=` from `<`.
    terms = np.stack(np.broadcast_arrays(a.value, b.value, rtol, atol)) * 2
    plain = ((terms == np.rint(terms)) & (np.abs(terms) <= 32)).all(axis=0)
    return Ball(same | (finite & (margin >= 0)), "bool").undecided(doubtful & ~plain)


def allclose(x: Ball, other: Ball, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Ball:
    """One pair that is surely not close decides, whatever the doubtful ones are."""
    close = isclose(x, other, rtol, atol, equal_nan)
    doubtful = np.isinf(close.radius)
    return Ball(close.value.all(), "bool").undecided(np.any(doubtful) and (close.value | doubtful).all())


def equal(x: Ball, other: Ball) -> Ball:
    """Whether the shapes and all elements are the same."""
    require(x.dtype == other.dtype, "the operands must have one dtype")
    return Ball(np.array_equal(x.value, other.value), "bool")


@composed
def _closenesses(draw: st.DrawFn, dtype: str) -> Arguments:
    drawn = _APPROXIMATE.draw(draw, dtype)
    return (drawn if draw(one_in(4)) else echoes(drawn["x"], drawn["other"])) | {
        "rtol": pick(draw, _RELATIVE),
        "atol": pick(draw, _ABSOLUTE),
        "equal_nan": draw(one_in(2)),
    }


@composed
def _equalities(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = second = draw(shapes())
    if draw(one_in(4)):
        second = draw(sampled_from((shape[::-1], (1, *shape)[:9])) | broadcastable_shapes(shape))
    return echoes(*(operand(draw, dtype, own_shape, differentiable=False) for own_shape in (shape, second)))


OPS = (
    _test(_EQUATED, "eq", np.equal),
    _test(_EQUATED, "ne", np.not_equal),
    _test(_ORDERED, "lt", np.less),
    _test(_ORDERED, "le", np.less_equal),
    _test(_ORDERED, "gt", np.greater),
    _test(_ORDERED, "ge", np.greater_equal),
    _test(_TRUTHS, "logical_and", np.logical_and),
    _test(_TRUTHS, "logical_or", np.logical_or),
    _test(_TRUTHS, "logical_xor", np.logical_xor),
    Op("isclose", "comparison", _closenesses, isclose, FLOATS, broadcasts=True),
    Op("allclose", "comparison", _closenesses, allclose, FLOATS, broadcasts=True),
    Op("equal", "comparison", _equalities, equal),
)
