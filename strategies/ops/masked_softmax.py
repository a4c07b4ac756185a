"""Softmax as attention needs it: over some of a row's logits, or over a row that is hidden altogether."""

from functools import partial
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Axis, DType, Op, Selector, require
from fuzzops.reference.ball import Ball

from .._arguments import axes
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import shapes, sizes
from .._tensors import operand
from .operands import Arguments, axes_of
from .reduction import along_one_axis
from .selectors import flags_of
from .softmax import softmax
from .tempering import Changed

_QUERY_BY_KEY, _BATCH_BY_KEY = 0, 1


def safe_softmax(x: Ball, dim: Axis, dtype: DType | None = None) -> Ball:
    """A row of nothing but minus infinity gives zeros."""
    visible = ~np.asarray(np.isneginf(x.value).all(axes_of(x, dim), keepdims=True))
    return softmax(x.select(visible, 0), dim, dtype).select(visible, 0)


def _hidden(x: Ball, mask: Ball, mask_type: int | None) -> Array:
    flags = flags_of(mask)
    if mask_type not in (_QUERY_BY_KEY, _BATCH_BY_KEY):
        require(mask.size == x.size, "the mask must have an element for each logit", "shape")
        require(mask.shape == x.shape, "the mask must have the shape of x")
        return flags
    require((x.ndim, mask.ndim) == (4, 2) and x.shape[2] == x.shape[3], "x must be square scores of heads")
    rows = x.shape[2 if mask_type == _QUERY_BY_KEY else 0]
    require(mask.shape == (rows, x.shape[3]), "the mask does not suit its type", "shape")
    return np.broadcast_to(flags if mask_type == _QUERY_BY_KEY else flags[:, None, None], x.shape)


def masked_softmax(
    x: Ball, mask: Selector, dim: Axis | None = None, mask_type: Literal[0, 1, 2] | None = None
) -> Ball:
    """Zero where `mask` holds. A row that is hidden altogether is not judged.

    For the scores of heads, `mask_type` 0 has a row of the mask for each query, and 1 for each sample.
    """
    dim, hidden = -1 if dim is None else dim, _hidden(x, mask, mask_type)
    logits = np.where(hidden, -np.inf, x.value)
    is_broken = ~np.isfinite(logits.max(axes_of(x, dim), keepdims=True, initial=-np.inf))
    # A kernel may divide a hidden element's zero by the row's NaN, or set it afterwards.
    return softmax(x.gradient_undecided(is_broken).select(~hidden, -np.inf), dim).undecided(
        is_broken & hidden
    )


def _with_hidden_rows(dim: int, values: Array, _: str) -> Array:
    """Negative logits are hidden, and so are the rows that start with one."""
    is_negative = values < 0
    if not (values.ndim and values.size):
        return np.where(is_negative, -np.inf, values)
    return np.where(is_negative | is_negative.take([0], dim), -np.inf, values)


@composed
def _safe_softmaxes(draw: st.DrawFn, dtype: str) -> Arguments:
    args = draw(along_one_axis(dtype))
    return args | {"x": Changed(args["x"], partial(_with_hidden_rows, args["dim"]), 0.4)}


@composed
def _masked_softmaxes(draw: st.DrawFn, dtype: str) -> Arguments:
    mask_type = draw(weighted({2: 4, None: 2, _QUERY_BY_KEY: 1, _BATCH_BY_KEY: 1}))
    if mask_type in (_QUERY_BY_KEY, _BATCH_BY_KEY):
        batch, length = draw(between(1, 3)), draw(sizes(max_size=33))
        shape: tuple[int, ...] = (batch, pick(draw, (1, 2, 3)), length, length)
        mask: tuple[int, ...] = (length if mask_type == _QUERY_BY_KEY else batch, length)
    else:
        shape = mask = draw(shapes())
    return {
        "x": operand(draw, dtype, shape),
        "mask": operand(draw, "bool", mask),
        "dim": None if draw(one_in(4)) else draw(axes(len(shape))),
        "mask_type": mask_type,
    }


OPS = (
    Op("safe_softmax", "normalisation", _safe_softmaxes, safe_softmax, FLOATS),
    Op("masked_softmax", "normalisation", _masked_softmaxes, masked_softmax, FLOATS),
)
