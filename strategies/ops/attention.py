"""Scaled dot-product attention. The last three axes are heads, positions and features."""

import math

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
from .operands import Arguments, alike
from .softmax import softmax
from .steps import attribute
from .tempering import Changed, moderate, tempered

_NEARLY_ALWAYS = 0.85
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
    require(x.ndim >= 2 and x.shape[-1], "a query needs positions and features")
    require(not enable_gqa or key.shape[-3:-2] == value.shape[-3:-2], "keys and values share their heads")
    key, value = _for_each_head(x, key, enable_gqa), _for_each_head(x, value, enable_gqa)
    require(key.shape[-1] == x.shape[-1], "queries and keys must have one length", "shape")
    require(key.shape[-2] == value.shape[-2], "there must be one value for each key", "shape")
    require(is_causal + (attn_mask is not None) + (attn_bias is not None) <= 1, "there are two masks")
    require(attn_mask is None or attn_mask.dtype == "bool", "the mask must be bool")
    require(scale is None or math.isfinite(scale), "the scale must be finite")
    shape = (*x.shape[:-1], key.shape[-2])
    require_size(shape)
    require_size((*x.shape[:-1], value.shape[-1]))
    for mask in filter(None, (attn_mask, attn_bias)):
        require(
            mask.ndim >= 2 and broadcast(mask.shape, shape) == shape, "the mask must broadcast to the scores"
        )

    seen = attn_mask.value if attn_mask else np.tri(shape[-2], shape[-1]) > 0 if is_causal else np.array(True)
    hides = not seen.all() or (attn_bias is not None and not np.isfinite(attn_bias.value).all())
    # Kernels may skip what is hidden, or multiply it by zero. They may also normalise last.
    unsafe = any(np.isinf(t.value).any() or (hides and np.isnan(t.value).any()) for t in (x, key, value))
    unsafe |= bool(bounds.sum_is_unsafe(value.value, (x.ndim - 2,), accumulator(x.dtype)).any())
    factor = attribute(x, x.shape[-1] ** -0.5 if scale is None else scale, float32_attributes)
    # The scale may also come before the product.
    unsafe |= any(np.isinf((detached(operand) * factor).radius).any() for operand in (x, key))
    scores = (x.jittered() @ key.jittered().swapaxes(-1, -2)) * factor
    scores = scores.widened(composite.fast_exp(x.dtype))
    if attn_bias is not None:
        scores = scores + alike(x, attn_bias).jittered()
    blind = ~np.broadcast_to(seen, shape).any(-1, keepdims=True)
    unknown = unsafe | blind | np.isinf(scores.radius).any(-1, keepdims=True)
    # One query's NaN reaches the gradient of every key.
    scores, value = (operand.gradient_undecided(unknown.any()) for operand in (scores, value.jittered()))
    if not seen.all():
        scores = scores + x.constant(np.where(seen, 0, -np.inf))
    return (softmax(scores, -1) @ value).undecided(unknown)


def _small(values: Array, dtype: str) -> Array:
    """Scaled down as a whole, until the scores are precise enough to be exponentiated."""
    values = np.nan_to_num(moderate(values, dtype))
    return values / max(bounds.finite_magnitude(values).max(initial=0) / composite.safe_factor(dtype), 1)


def _first_key_seen(mask: Array, _: str) -> Array:
    return np.asarray(mask | (np.arange(mask.shape[-1]) == 0))


def _biases(values: Array, dtype: str) -> Array:
    """Keys with a bias below -1 are hidden, but one in each row is not."""
    values = _small(values, dtype)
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
        return {"attn_bias": Changed(bias, _biases, _NEARLY_ALWAYS)}
    return {"attn_mask": Changed(operand(draw, "bool", shape), _first_key_seen, _NEARLY_ALWAYS)}


@composed
def _attentions(draw: st.DrawFn, dtype: str) -> Arguments:
    batch = [draw(weighted({1: 2, 2: 2, 3: 1})) for _ in range(draw(weighted({2: 12, 1: 2, 0: 1, 3: 1})))]
    grouped = bool(batch) and draw(one_in(4))
    heads = [*batch[:-1], batch[-1] * draw(between(1, 3))] if grouped else batch
    width = draw(sizes(min_size=1, max_size=65))
    room = _MOST_PRODUCTS // (math.prod(heads) * max(width, 8))
    keys = draw(sizes(min_size=0 if draw(one_in(3)) else 1, max_size=min(room, 1025)))
    room //= max(keys, 8)
    queries = keys if keys <= room and draw(one_in(3)) else draw(sizes(max_size=min(room, 257)))
    # Fused kernels mostly need values as wide as the keys.
    value_width = draw(sizes(max_size=33)) if draw(one_in(4)) else width
    return {
        "x": Changed(operand(draw, dtype, (*heads, queries, width)), _small, _NEARLY_ALWAYS),
        "key": Changed(operand(draw, dtype, (*batch, keys, width)), _small, _NEARLY_ALWAYS),
        "value": tempered(draw, dtype, (*batch, keys, value_width), _NEARLY_ALWAYS),
        "scale": draw(weighted({None: 10, 1.0: 2, 0.125: 2, 0.3: 2, -0.5: 1, 0.0: 1})),
        "enable_gqa": grouped,
    } | _masking(draw, dtype, (*heads, queries, keys))


OPS = (Op("scaled_dot_product_attention", "attention", _attentions, scaled_dot_product_attention, FLOATS),)
