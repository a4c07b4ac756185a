"""Rotary position embeddings, as ONNX defines them."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, Selector, require
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from .._layouts import draw_layout
from .._shapes import MOST_ELEMENTS, sizes
from .._tensors import Indices, operand
from .formulas import spread
from .operands import Arguments, alike
from .selectors import indices_of
from .tempering import MOSTLY, Changed


def _by_head(x: Ball, num_heads: int) -> Ball:
    """With the axes batch, position, head and feature."""
    require(x.ndim in (3, 4), "x must have three or four axes", "rank")
    if x.ndim == 4:
        require(num_heads in (0, x.shape[1]), "x has another number of heads")
        return x.swapaxes(1, 2)
    require(num_heads > 0 and not x.shape[2] % num_heads, "the heads must divide the features", "count")
    require(x.shape[2], "there are no features")
    return x.reshape((*x.shape[:2], num_heads, x.shape[2] // num_heads))


def _for_each_token(heads: Ball, cache: Ball, position_ids: Ball | None, pairs: int) -> Ball:
    tokens = heads.shape[:2]
    require(
        alike(heads, cache).ndim == (3 if position_ids is None else 2), "a cache has another rank", "rank"
    )
    require(cache.shape[-1] >= pairs, "a cache needs an angle for each pair", "shape")
    if position_ids is not None:
        require(position_ids.shape == tokens, "there must be a position for each token")
        require(position_ids.dtype == "int64", "the positions must be int64")
        rows = indices_of(position_ids, cache.shape[0], negative=True)
        require((rows >= 0).all(), "a position is negative")
        cache = cache.move(lambda a: a[rows])
    require(cache.shape == (*tokens, pairs), "a cache must have a row for each token")
    return cache.reshape((*tokens, 1, pairs))


def rotary_embedding(
    x: Ball,
    cos_cache: Ball,
    sin_cache: Ball,
    position_ids: Selector | None = None,
    interleaved: bool = False,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
) -> Ball:
    """Turns pairs among a head's first `rotary_embedding_dim` features, or among all of them.

    A pair is two neighbours if `interleaved`, and else a feature of each half. `x` has the axes batch, head,
    position and feature; or batch, position, and the features of `num_heads` heads.
    """
    heads = _by_head(x, num_heads)
    width = heads.shape[3]
    turned = rotary_embedding_dim or width
    require(turned <= width, "more features are turned than a head has", "count")
    require(turned > 0 and not turned % 2 and not width % 2, "the features must form pairs")
    require(cos_cache.shape == sin_cache.shape, "the caches must have one shape")
    cos, sin = (_for_each_token(heads, cache, position_ids, turned // 2) for cache in (cos_cache, sin_cache))
    places = np.arange(turned)
    firsts, seconds = places.reshape(-1, 2).T if interleaved else places.reshape(2, -1)

    def taken(chosen: Array) -> Ball:
        return heads.move(lambda a: a[..., chosen])

    def placed(part: Ball, chosen: Array, otherwise: Ball) -> Ball:
        origins = np.zeros(width, int)
        origins[chosen] = np.arange(len(chosen))
        is_chosen = np.isin(np.arange(width), chosen)
        return part.move(lambda a: a[..., origins]).select(is_chosen, otherwise)

    first, second, cos, sin = spread(taken(firsts), taken(seconds), cos, sin)
    result = placed(cos * first - sin * second, firsts, placed(sin * first + cos * second, seconds, heads))
    return result.swapaxes(1, 2) if x.ndim == 4 else result.reshape(x.shape)


def _cosines(values: Array, _: str) -> Array:
    return np.asarray(np.cos(np.nan_to_num(values)))


def _sines(values: Array, _: str) -> Array:
    return np.asarray(np.sin(np.nan_to_num(values)))


@composed
def _rotations(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, heads = (draw(weighted({1: 3, 2: 3, 3: 1})) for _ in range(2))
    pairs = draw(sizes(min_size=1, max_size=65))
    length = draw(sizes(max_size=MOST_ELEMENTS // (2 * pairs * batch * heads)))
    turned = draw(between(1, pairs)) if draw(one_in(3)) else 0
    is_flat = draw(one_in(3))
    shape = (batch, length, 2 * pairs * heads) if is_flat else (batch, heads, length, 2 * pairs)
    args: Arguments = {
        "x": operand(draw, dtype, shape),
        "interleaved": draw(one_in(2)),
        "num_heads": heads if is_flat or draw(one_in(4)) else 0,
        "rotary_embedding_dim": 2 * turned,
    }
    rows: tuple[int, ...] = (batch, length)
    if draw(one_in(2)):
        positions = draw(sizes(min_size=1, max_size=65))
        args["position_ids"] = Indices("int64", rows, draw_layout(draw, rows, True), positions)
        rows = (positions,)
    for name, change in (("cos_cache", _cosines), ("sin_cache", _sines)):
        cache = operand(draw, dtype, (*rows, turned or pairs), differentiable=draw(one_in(4)))
        args[name] = Changed(cache, change, MOSTLY)
    return args


OPS = (Op("rotary_embedding", "attention", _rotations, rotary_embedding, FLOATS),)
