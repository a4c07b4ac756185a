"""Looking up the rows of a table."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import MOST_ELEMENTS, shapes, sizes
from .._tensors import index_operand, operand
from .distance import ORDERS, p_norm
from .formulas import detached
from .operands import Arguments
from .steps import at_least, attribute
from .tempering import tempered


def _limited(rows: Ball, max_norm: float, p: float, in_float32: bool) -> Ball:
    require(0 < max_norm < math.inf and p > 0 and rows.shape[-1], "there is no such limit")
    limit = attribute(rows, max_norm, in_float32)
    norm = p_norm(rows.jittered(), p, rows.ndim - 1, in_float32)
    within = norm.value + norm.radius < max_norm - limit.radius
    # An infinite row has no direction.
    return rows.select(within, rows * (limit / at_least(norm, limit))).undecided(~np.isfinite(norm.value))


def embedding(
    x: Selector,
    weight: Ball,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    *,
    zeroes_padding: bool = False,
    float32_attributes: bool = False,
) -> Ball:
    """The row `padding_idx` gets no gradient. Rows longer than `max_norm` are scaled down to it."""
    require(x.dtype in ("int64", "int32") and weight.ndim == 2, "x holds indices into a matrix")
    count, width = weight.shape
    require(((x.value >= 0) & (x.value < count)).all(), "an index is out of range", "index")
    require(padding_idx is None or -count <= padding_idx < count, "padding_idx is out of range", "index")
    require(max_norm is None or not weight.tracked, "the scaling is no part of the gradient")
    require_size((*x.shape, width))
    rows = weight.move(lambda table: table[x.value])
    if max_norm is not None:
        rows = _limited(rows, max_norm, norm_type, float32_attributes)
    real = np.asarray(x.value != (-1 if padding_idx is None else padding_idx % count))[..., None]

    def pullback(g: Ball) -> Ball:
        if scale_grad_by_freq:
            g = g / g.constant(np.bincount(x.value.reshape(-1))[x.value][..., None])
        return g.select(real, 0)

    return detached(rows.select(real, 0) if zeroes_padding else rows).derived((rows, pullback))


@composed
def _lookups(draw: st.DrawFn, dtype: str) -> Arguments:
    count, width = draw(sizes(min_size=1, max_size=65)), draw(sizes(max_size=129))
    shape = draw(shapes(max_rank=4, max_elements=MOST_ELEMENTS // max(width, 1)))
    args = {"x": index_operand(draw, shape, count), "scale_grad_by_freq": draw(one_in(4))}
    if draw(one_in(3)):
        args["padding_idx"] = draw(between(-count, count - 1))
    if not (width and draw(one_in(4))):
        return args | {"weight": operand(draw, dtype, (count, width))}
    return args | {
        "weight": tempered(draw, dtype, (count, width), differentiable=False),
        "max_norm": pick(draw, (1.0, 2.0, 0.1, 5.0)),
        "norm_type": draw(ORDERS),
    }


OPS = (Op("embedding", "embedding", _lookups, embedding, FLOATS),)
