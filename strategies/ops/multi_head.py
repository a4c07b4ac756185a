"""Multi-head attention with its projections. The axes are positions, an optional batch, and features."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, weighted
from .._shapes import sizes
from .._tensors import operand
from .affine import linear
from .attention import NEARLY_ALWAYS, attended, biases, scaling, small
from .operands import Arguments, alike
from .selectors import flags_of
from .tempering import Change, Changed


def projected(x: Ball, weight: Ball, bias: Ball | None) -> Ball:
    """`linear` as the first or last step of a composite op."""
    return linear(x.jittered(), alike(x, weight).jittered(), bias and alike(x, bias).jittered())


def _third(packed: Ball, place: int) -> Ball:
    return packed.move(lambda a: np.split(a, 3)[place])


def _by_head(x: Ball, batch: int, num_heads: int) -> Ball:
    split = x.reshape((x.shape[0], batch, num_heads, x.shape[-1] // num_heads))
    return split.swapaxes(0, 1).swapaxes(1, 2)


def _for_scores(mask: Ball, scores: tuple[int, int, int, int]) -> Ball:
    batch, heads, *matrix = scores
    require(
        list(mask.shape) in (matrix, [batch * heads, *matrix]), "the mask does not suit the scores", "shape"
    )
    return mask if mask.ndim == 2 else mask.reshape(scores)


def multi_head_attention_forward(
    x: Ball,
    key: Ball,
    value: Ball,
    num_heads: int,
    in_proj_weight: Ball,
    out_proj_weight: Ball,
    in_proj_bias: Ball | None = None,
    out_proj_bias: Ball | None = None,
    key_padding_mask: Selector | None = None,
    need_weights: bool = False,
    attn_mask: Selector | None = None,
    attn_bias: Ball | None = None,
    average_attn_weights: bool = True,
) -> tuple[Ball, ...]:
    """The output, and with `need_weights` the softmax. The two masks hide the keys where they hold.

    `in_proj_weight` has the rows for queries, keys and values in turn. `attn_bias` is added to the scores.
    """
    require(x.ndim in (2, 3) and x.ndim == key.ndim == value.ndim, "the operands have other ranks", "rank")
    queries, keys, features = x.shape[0], key.shape[0], x.shape[-1]
    require(key.shape == value.shape and key.shape[-1] == features, "the operands do not pair", "shape")
    require(key.shape[1:] == x.shape[1:], "the operands must have one batch")
    require(num_heads > 0 and not features % num_heads, "the heads must divide the features", "count")
    require(x.size and key.size, "there is nothing to attend to")
    require(in_proj_weight.shape == (3 * features, features), "the projection has another shape", "shape")
    require(out_proj_weight.shape == (features, features), "the output's projection must be square")
    require(in_proj_bias is None or in_proj_bias.shape == (3 * features,), "the bias has another shape")
    require(attn_mask is None or attn_bias is None, "there are two masks")
    batch = x.shape[1] if x.ndim == 3 else 1
    require_size(scores := (batch, num_heads, queries, keys))

    seen = np.array(True) if attn_mask is None else ~flags_of(_for_scores(attn_mask, scores))
    if key_padding_mask is not None:
        require(key_padding_mask.shape == (*x.shape[1:-1], keys), "the padding does not suit the keys")
        seen = seen & ~flags_of(key_padding_mask).reshape(batch, 1, 1, keys)
    inputs = (
        projected(alike(x, given), _third(in_proj_weight, k), in_proj_bias and _third(in_proj_bias, k))
        for k, given in enumerate((x, key, value))
    )
    query, key, value = (_by_head(given, batch, num_heads) for given in inputs)
    bias = attn_bias and _for_scores(attn_bias, scores)
    found = attended(query, key, value, seen, bias, scaling(query, None))
    joined = found.output.swapaxes(1, 2).swapaxes(0, 1).reshape(x.shape)
    output = projected(joined, out_proj_weight, out_proj_bias)
    if not need_weights:
        return (output,)
    weights = found.weights.undecided(found.unknown)
    weights = weights.mean((1,)).reshape((batch, queries, keys)) if average_attn_weights else weights
    return output, weights.reshape(weights.shape[3 - x.ndim :])


def _projection(values: Array, dtype: str) -> Array:
    """It makes no feature larger than the largest that it is given."""
    values = small(values, dtype)
    return values / max(np.abs(values).sum(-1).max(), 1)


def _first_key_shown(mask: Array, _: str) -> Array:
    return np.asarray(mask & (np.arange(mask.shape[-1]) > 0))


@composed
def _attentions(draw: st.DrawFn, dtype: str) -> Arguments:
    num_heads = draw(weighted({1: 2, 2: 3, 3: 1, 4: 1}))
    features = num_heads * draw(sizes(min_size=1, max_size=33 // num_heads))
    batch = draw(weighted({(2,): 4, (1,): 2, (3,): 1, (): 2}))
    queries = draw(sizes(min_size=1, max_size=33))
    keys = queries if draw(one_in(2)) else draw(sizes(min_size=1, max_size=65))
    drawn: dict[str, tuple[str, Shape, Change]] = {
        "x": (dtype, (queries, *batch, features), small),
        "key": (dtype, (keys, *batch, features), small),
        "value": (dtype, (keys, *batch, features), small),
        "in_proj_weight": (dtype, (3 * features, features), _projection),
        "out_proj_weight": (dtype, (features, features), _projection),
    }
    if draw(one_in(2)):
        drawn |= {
            "in_proj_bias": (dtype, (3 * features,), small),
            "out_proj_bias": (dtype, (features,), small),
        }
    if draw(one_in(3)):
        drawn["key_padding_mask"] = "bool", (*batch, keys), _first_key_shown
    if draw(one_in(2)):
        shape = (sum(batch or (1,)) * num_heads, queries, keys)[0 if draw(one_in(3)) else 1 :]
        if draw(one_in(2)):
            drawn["attn_mask"] = "bool", shape, _first_key_shown
        else:
            drawn["attn_bias"] = dtype, shape, biases
    args: Arguments = {
        name: Changed(operand(draw, own, shape), change, NEARLY_ALWAYS)
        for name, (own, shape, change) in drawn.items()
    }
    need_weights = draw(one_in(2))
    is_averaged = not (need_weights and draw(one_in(2)))
    return args | {"num_heads": num_heads, "need_weights": need_weights, "average_attn_weights": is_averaged}


OPS = (Op("multi_head_attention_forward", "attention", _attentions, multi_head_attention_forward, FLOATS),)
