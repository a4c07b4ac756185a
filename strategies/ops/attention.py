"""Scaled dot-product attention. The last three axes are heads, positions and features."""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array, accumulator
from fuzzops.core.op import Op, Selector, broadcast, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .._choices import between, composed, one_in, weighted
from .._shapes import draw_broadcastable, sizes
from .._tensors import operand
from .formulas import detached
from .operands import Arguments, alike, stored
from .softmax import softmax
from .steps import attribute
from .tempering import Changed, moderate, tempered

NEARLY_ALWAYS = 0.85
_MOST_PRODUCTS = 100_000


def _for_each_head(x: Ball, shared: Ball, enable_gqa: bool) -> Ball:
    require(alike(x, shared).ndim == x.ndim, "the operands must have one rank")
    if enable_gqa:
        require(x.ndim >= 3 and x.shape[-3] >= shared.shape[-3] > 0, "there are no heads to group")
        require(not x.shape[-3] % shared.shape[-3], "the groups must divide the heads", "count")
        repeats = x.shape[-3] // shared.shape[-3]
        shared = shared.move(lambda a: np.repeat(a, repeats, -3))
    broadcast(x.shape[:-2], shared.shape[:-2])
    require(x.shape[:-2] == shared.shape[:-2], "the operands must have one batch shape")
    return shared


def _paired(x: Ball, key: Ball, value: Ball, enable_gqa: bool) -> tuple[Ball, Ball]:
    """The keys and the values for each head of the query."""
    require(x.ndim >= 2 and x.shape[-1], "a query needs positions and features")
    require(not enable_gqa or key.shape[-3:-2] == value.shape[-3:-2], "keys and values share their heads")
    key, value = _for_each_head(x, key, enable_gqa), _for_each_head(x, value, enable_gqa)
    require(key.shape[-1] == x.shape[-1], "queries and keys must have one length", "shape")
    require(key.shape[-2] == value.shape[-2], "there must be one value for each key", "shape")
    return key, value


def _check_scores(x: Ball, key: Ball, value: Ball, mask: Ball | None, scale: float | None) -> None:
    require(scale is None or math.isfinite(scale), "the scale must be finite")
    require_size(shape := (*x.shape[:-1], key.shape[-2]))
    require_size((*x.shape[:-1], value.shape[-1]))
    require(
        mask is None or (mask.ndim >= 2 and broadcast(mask.shape, shape) == shape),
        "the mask must broadcast to the scores",
    )


def _visible(x: Ball, key: Ball, is_causal: bool) -> Array:
    return np.tri(x.shape[-2], key.shape[-2]) > 0 if is_causal else np.array(True)


class Attended(NamedTuple):
    output: Ball
    scores: Ball
    """Scaled and masked."""
    weights: Ball
    unknown: Array
    """The queries that are not judged."""


def attended(x: Ball, key: Ball, value: Ball, seen: Array, bias: Ball | None, factor: Ball) -> Attended:
    """Of operands that suit each other."""
    hides = not seen.all() or (bias is not None and not np.isfinite(bias.value).all())
    # Kernels may skip what is hidden, or multiply it by zero. They may also normalise last.
    unsafe = any(np.isinf(t.value).any() or (hides and np.isnan(t.value).any()) for t in (x, key, value))
    unsafe |= bool(bounds.sum_is_unsafe(value.value, (x.ndim - 2,), accumulator(x.dtype)).any())
    # The scale may also come before the product.
    unsafe |= any(np.isinf((detached(operand) * factor).radius).any() for operand in (x, key))
    scores = (x.jittered() @ key.jittered().swapaxes(-1, -2)) * factor
    scores = scores.widened(composite.fast_exp(x.dtype))
    if bias is not None:
        scores = scores + alike(x, bias).jittered()
    blind = ~np.broadcast_to(seen, scores.shape).any(-1, keepdims=True)
    unknown = unsafe | blind | np.isinf(scores.radius).any(-1, keepdims=True)
    # One query's NaN reaches the gradient of every key.
    scores, value = (operand.gradient_undecided(unknown.any()) for operand in (scores, value.jittered()))
    if not seen.all():
        scores = scores + x.constant(np.where(seen, 0, -np.inf))
    weights = softmax(scores, -1)
    return Attended((weights @ value).undecided(unknown), scores, weights, unknown)


def scaling(x: Ball, scale: float | None, in_float32: bool = False) -> Ball:
    return attribute(x, x.shape[-1] ** -0.5 if scale is None else scale, in_float32)


def scaled_dot_product_attention(
    x: Ball,
    key: Ball,
    value: Ball,
    attn_mask: Selector | None = None,
    attn_bias: Ball | None = None,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
    *,
    float32_attributes: bool = False,
) -> Ball:
    """`x` is the query. It sees the keys where `attn_mask` holds, or with `is_causal` those up to its own
    position; or else `attn_bias` is added to its scores. A query that sees no key is not judged.
    """
    key, value = _paired(x, key, value, enable_gqa)
    require(is_causal + (attn_mask is not None) + (attn_bias is not None) <= 1, "there are two masks")
    require(attn_mask is None or attn_mask.dtype == "bool", "the mask must be bool")
    _check_scores(x, key, value, attn_mask or attn_bias, scale)
    seen = attn_mask.value if attn_mask else _visible(x, key, is_causal)
    return attended(x, key, value, seen, attn_bias, scaling(x, scale, float32_attributes)).output


def scaled_dot_product_flash_attention_for_cpu(
    x: Ball,
    key: Ball,
    value: Ball,
    dropout_p: float,
    is_causal: bool = False,
    attn_mask: Ball | None = None,
    scale: float | None = None,
) -> tuple[Ball, Ball]:
    """The output, and the logsumexp of each query's scores, which has no gradient.

    Heads may share keys and values. `attn_mask` is added to the scores, with `is_causal` too.
    """
    require(x.ndim == key.ndim == value.ndim == 4, "the operands must have four axes", "rank")
    require(dropout_p == 0, "there is no dropout")
    key, value = _paired(x, key, value, enable_gqa=True)
    require(value.shape[-1] == x.shape[-1], "values must be as long as queries")
    if attn_mask is not None:
        require(attn_mask.ndim in (2, 4) and not attn_mask.tracked, "the mask is a constant of 2 or 4 axes")
        require(attn_mask.dtype in (x.dtype, accumulator(x.dtype)), "the mask has another dtype")
        attn_mask = stored(attn_mask, x.dtype)
    _check_scores(x, key, value, attn_mask, scale)
    output, scores, _, unknown = attended(
        x, key, value, _visible(x, key, is_causal), attn_mask, scaling(x, scale)
    )
    largest = Ball(scores.value.max(-1, keepdims=True, initial=-np.inf), x.dtype).jittered()
    total = (detached(scores) - largest).exp().sum((3,)).log() + largest
    total = total.undecided(unknown | np.isinf(largest.value)).reshape(x.shape[:-1])
    return output, stored(total, accumulator(x.dtype))


def small(values: Array, dtype: str) -> Array:
    """Scaled down as a whole, until the scores are precise enough to be exponentiated."""
    values = np.nan_to_num(moderate(values, dtype))
    return values / max(bounds.finite_magnitude(values).max(initial=0) / composite.safe_factor(dtype), 1)


def _first_key_seen(mask: Array, _: str) -> Array:
    return np.asarray(mask | (np.arange(mask.shape[-1]) == 0))


def biases(values: Array, dtype: str) -> Array:
    """Keys with a bias below -1 are hidden, but one in each row is not."""
    values = small(values, dtype)
    hidden = (values < -1) & (values < values.max(-1, keepdims=True, initial=-np.inf))
    return np.where(hidden, -np.inf, values)


def _masking(draw: st.DrawFn, dtype: str, scores: Shape) -> Arguments:
    kind = draw(weighted({"none": 3, "causal": 2, "bool": 2, "additive": 2}))
    if kind in ("none", "causal"):
        return {"is_causal": kind == "causal"}
    shape = draw_broadcastable(draw, scores)
    shape = (1,) * (2 - len(shape)) + shape
    if kind == "additive":
        bias = operand(draw, dtype, shape, differentiable=draw(one_in(3)))
        return {"attn_bias": Changed(bias, biases, NEARLY_ALWAYS)}
    return {"attn_mask": Changed(operand(draw, "bool", shape), _first_key_seen, NEARLY_ALWAYS)}


def _operands(draw: st.DrawFn, dtype: str, rank: int, has_own_value_width: bool) -> tuple[Arguments, Shape]:
    """With `rank` axes before the positions. The shape is that of the scores."""
    batch = [draw(weighted({1: 2, 2: 2, 3: 1})) for _ in range(rank)]
    grouped = bool(batch) and draw(one_in(4))
    heads = [*batch[:-1], batch[-1] * draw(between(1, 3))] if grouped else batch
    width = draw(sizes(min_size=1, max_size=65))
    room = _MOST_PRODUCTS // (math.prod(heads) * max(width, 8))
    keys = draw(sizes(min_size=0 if draw(one_in(3)) else 1, max_size=min(room, 1025)))
    room //= max(keys, 8)
    queries = keys if keys <= room and draw(one_in(3)) else draw(sizes(max_size=min(room, 257)))
    value_width = draw(sizes(max_size=33)) if has_own_value_width else width
    return {
        "x": Changed(operand(draw, dtype, (*heads, queries, width)), small, NEARLY_ALWAYS),
        "key": Changed(operand(draw, dtype, (*batch, keys, width)), small, NEARLY_ALWAYS),
        "value": tempered(draw, dtype, (*batch, keys, value_width), NEARLY_ALWAYS),
        "scale": draw(weighted({None: 10, 1.0: 2, 0.125: 2, 0.3: 2, -0.5: 1, 0.0: 1})),
        "enable_gqa": grouped,
    }, (*heads, queries, keys)


@composed
def _attentions(draw: st.DrawFn, dtype: str) -> Arguments:
    # Fused kernels mostly need values as wide as the keys.
    args, scores = _operands(draw, dtype, draw(weighted({2: 12, 1: 2, 0: 1, 3: 1})), draw(one_in(4)))
    return args | _masking(draw, dtype, scores)


@composed
def flash_attentions(draw: st.DrawFn, dtype: str) -> Arguments:
    args, scores = _operands(draw, dtype, 2, has_own_value_width=False)
    del args["enable_gqa"]
    if draw(one_in(3)):
        shape = draw_broadcastable(draw, scores[-2:] if draw(one_in(2)) else scores)
        shape = (1,) * ((2 if len(shape) <= 2 else 4) - len(shape)) + shape
        mask = operand(draw, accumulator(dtype) if draw(one_in(3)) else dtype, shape, differentiable=False)
        args["attn_mask"] = Changed(mask, biases, NEARLY_ALWAYS)
    return args | {"dropout_p": 0.0, "is_causal": draw(one_in(3))}


OPS = (
    Op("scaled_dot_product_attention", "attention", _attentions, scaled_dot_product_attention, FLOATS),
    Op(
        "scaled_dot_product_flash_attention_for_cpu",
        "attention",
        flash_attentions,
        scaled_dot_product_flash_attention_for_cpu,
        FLOATS,
    ),
)
