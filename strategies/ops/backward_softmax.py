"""The backward ops of softmax, and of attention, which recomputes its softmax from a saved logsumexp."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array, accumulator
from fuzzops.core.op import Axis, Selector, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .._arguments import axes
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import deepened, draw_broadcastable, shapes, sizes
from .._tensors import operand
from .formulas import any_of
from .likelihood import as_probabilities
from .operands import Arguments, axes_of
from .pullbacks import Strategy, backward_op, in_any_order, require_shape
from .tempering import MOSTLY, Change, Changed, moderate, tempered

_NEARLY_ALWAYS = 0.9
_MOST_PRODUCTS = 60_000
# The saved logsumexp is not that of the scores, so both must be small for the weights to fit.
_LARGEST_FEATURE = 1.5


def _is_impossible(output: Ball, due: float) -> bool:
    """The forward of a 0-d tensor is always `due`, so a kernel need not read another value."""
    return not output.ndim and bool(output.value != due)


def softmax_backward_data(grad_output: Ball, output: Ball, dim: Axis) -> Ball:
    require_shape(output, grad_output.shape, grad_output.dtype, "the output")
    row, terms = axes_of(output, dim), grad_output * output
    total = terms.sum(row)
    # The product may be multiplied out, which differs for infinities.
    result = any_of((grad_output - total) * output, terms - total * output)
    return result.undecided(np.isinf(terms.value).any(row, keepdims=True) | _is_impossible(output, 1))


def log_softmax_backward_data(grad_output: Ball, output: Ball, dim: Axis) -> Ball:
    require_shape(output, grad_output.shape, grad_output.dtype, "the output")
    result = grad_output - output.jittered().exp() * grad_output.sum(axes_of(output, dim))
    return result.undecided(_is_impossible(output, 0))


def masked_softmax_backward(grad_output: Ball, output: Ball, mask: Selector, dim: Axis | None = None) -> Ball:
    """Where `mask` holds, an element took no part. Without `dim` the rows lie along the last axis."""
    require_shape(output, grad_output.shape, grad_output.dtype, "the output")
    require_shape(mask, grad_output.shape, "bool", "the mask")
    kept, axis = ~mask.value, -1 if dim is None else dim
    result = softmax_backward_data(grad_output.select(kept, 0), output.select(kept, 0), axis)
    # A kernel may leave out what is masked, or multiply it by zero.
    hidden = mask.value & ~np.isfinite(grad_output.value + output.value + result.value + result.radius)
    return result.select(kept, 0).undecided(hidden.any(axes_of(output, axis), keepdims=True))


def scaled_dot_product_flash_attention_for_cpu_backward(
    grad_out: Ball,
    query: Ball,
    key: Ball,
    value: Ball,
    out: Ball,
    logsumexp: Ball,
    dropout_p: float,
    is_causal: bool = False,
    attn_mask: Ball | None = None,
    scale: float | None = None,
) -> tuple[Ball, ...]:
    """The axes are batch, heads, positions and features. `attn_mask` is added to the scores."""
    dtype, wide = grad_out.dtype, accumulator(grad_out.dtype)
    require(query.ndim == key.ndim == 4, "the query and the key need four axes", "rank")
    require(query.size and key.size and query.dtype == dtype, "an operand is empty, or of another dtype")
    (batch, heads, queries, width), (groups, keys) = query.shape, key.shape[1:3]
    require(not heads % groups, "the groups must divide the heads", "count")
    for name, given in (("the key", key), ("the value", value)):
        require_shape(given, (batch, groups, keys, width), dtype, name)
    for name, given in (("the gradient", grad_out), ("the output", out)):
        require_shape(given, query.shape, dtype, name)
    require_shape(logsumexp, query.shape[:3], wide, "logsumexp")
    require(dropout_p == 0, "the kernel has no dropout")
    require(scale is None or math.isfinite(scale), "the scale must be finite")
    require_size(shape := (batch, heads, queries, keys))

    def grouped(rows: Ball) -> Ball:
        """The queries of all heads that share a key, along one axis."""
        return rows.reshape((batch, groups, -1, rows.shape[-1]))

    factor = query.constant(width**-0.5 if scale is None else scale)
    q, k, g = grouped(query).jittered(), key.jittered(), grouped(grad_out)
    scores = ((q @ k.swapaxes(2, 3)) * factor).reshape(shape).widened(composite.fast_exp(dtype))
    if attn_mask is not None:
        require(attn_mask.ndim in (2, 4), "the mask needs two or four axes")
        due = tuple(
            1 if n == 1 else full for n, full in zip(attn_mask.shape, shape[-attn_mask.ndim :], strict=True)
        )
        require_shape(attn_mask, due, dtype, "the mask")
        scores = scores + attn_mask.jittered()
    weights = (scores - logsumexp.reshape((*shape[:3], 1)).rounded_to(dtype).jittered()).exp()
    weights = grouped(weights.select(np.tri(queries, keys, dtype=bool), 0) if is_causal else weights)
    slopes = weights * (g @ value.swapaxes(2, 3) - (g * grouped(out)).sum((3,)))
    gradients = (
        ((slopes @ k) * factor).reshape(query.shape),
        (slopes.swapaxes(2, 3) @ q) * factor,
        weights.swapaxes(2, 3) @ g,
    )
    # Kernels may skip what is hidden, or multiply it by zero.
    operands = (grad_out, query, key, value, out, logsumexp, weights)
    unsafe = not all(np.isfinite(given.value + given.radius).all() for given in operands)
    largest = [bounds.finite_magnitude(given.value).max() for given in (slopes, q, k, factor)]
    return tuple(in_any_order(gradient, wide, *largest).undecided(unsafe) for gradient in gradients)


def _logarithms(values: Array, _: str) -> Array:
    return np.asarray(-np.abs(values))


def _rows(outputs: Change, masked: bool = False) -> Strategy:
    @composed
    def arguments(draw: st.DrawFn, dtype: str) -> Arguments:
        shape = draw(shapes())
        dim = draw(axes(len(shape)))
        shape = deepened(draw, dtype, shape, dim)
        args: Arguments = {
            "grad_output": tempered(draw, dtype, shape),
            "output": Changed(operand(draw, dtype, shape), outputs, MOSTLY),
        }
        if masked:
            return args | {"mask": operand(draw, "bool", shape), "dim": None if draw(one_in(4)) else dim}
        return args | {"dim": dim}

    return arguments


def _small(values: Array, dtype: str) -> Array:
    values = np.nan_to_num(moderate(values, dtype))
    return np.asarray(values / max(np.abs(values).max(initial=0) / _LARGEST_FEATURE, 1))


def _hiding(values: Array, dtype: str) -> Array:
    return np.where(values < -1, -np.inf, _small(values, dtype))


@composed
def _attentions(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, groups = (draw(weighted({1: 2, 2: 2, 3: 1})) for _ in range(2))
    heads = groups * (draw(between(2, 3)) if draw(one_in(4)) else 1)
    width = draw(sizes(min_size=1, max_size=65))
    room = _MOST_PRODUCTS // (batch * heads * max(width, 8))
    keys = draw(sizes(min_size=1, max_size=min(room, 1025)))
    queries = draw(sizes(min_size=1, max_size=min(max(room // keys, 2), 257)))
    rows, columns = (batch, heads, queries, width), (batch, groups, keys, width)

    def small(shape: tuple[int, ...], dtype: str = dtype, change: Change = _small) -> Changed:
        return Changed(operand(draw, dtype, shape), change, _NEARLY_ALWAYS)

    args: Arguments = {
        "grad_out": tempered(draw, dtype, rows, _NEARLY_ALWAYS),
        "query": small(rows),
        "key": small(columns),
        "value": tempered(draw, dtype, columns, _NEARLY_ALWAYS),
        "out": tempered(draw, dtype, rows, _NEARLY_ALWAYS),
        "logsumexp": small(rows[:3], accumulator(dtype)),
        "dropout_p": 0.0,
        "is_causal": draw(one_in(3)),
        "scale": pick(draw, (None, None, None, 0.125, 0.3, -0.5, 0.0)),
    }
    if not args["is_causal"] and draw(one_in(2)):
        shape = draw_broadcastable(draw, (batch, heads, queries, keys))
        args["attn_mask"] = small((1, 1, 1, 1, *shape)[-pick(draw, (2, 4)) :], change=_hiding)
    return args


OPS = (
    backward_op(softmax_backward_data, _rows(as_probabilities)),
    backward_op(log_softmax_backward_data, _rows(_logarithms)),
    backward_op(masked_softmax_backward, _rows(as_probabilities, masked=True)),
    backward_op(scaled_dot_product_flash_attention_for_cpu_backward, _attentions),
)
