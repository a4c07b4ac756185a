"""A mixture of experts: a router sends each token to a few small networks, and weighs their results."""

from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import sizes
from .._tensors import operand
from .attention import NEARLY_ALWAYS, small
from .formulas import any_of, detached
from .operands import Arguments, alike
from .sigmoidal import silu
from .softmax import softmax
from .steps import hinge
from .tempering import Changed


def _routed(router_logits: Ball, k: int) -> tuple[Array, Array]:
    """Each token's experts, and the tokens for which rounding may choose others."""
    chances = softmax(detached(router_logits), -1)
    order = np.argsort(-router_logits.value, -1, "stable")
    low, high = (np.take_along_axis(chances.value + side * chances.radius, order, -1) for side in (-1, 1))
    return order[:, :k], ~(low[:, :k].min(-1) > high[:, k:].max(-1, initial=-np.inf))


def moe(
    x: Ball,
    router_logits: Ball,
    w1: Ball,
    w2: Ball,
    k: int = 1,
    normalize: bool = False,
    activation: Literal["silu", "relu"] = "silu",
) -> Ball:
    """The sum of `w2[e] @ activation(w1[e] @ token)` over a token's `k` likeliest experts.

    Each is weighed by its share of the router's softmax, or with `normalize` by its share among the `k`.
    """
    operands = [alike(x, operand) for operand in (router_logits, w1, w2)]
    require([one.ndim for one in (x, *operands)] == [2, 2, 3, 3], "a tensor has the wrong rank")
    (tokens, width), (experts, inner, _) = x.shape, w1.shape
    require(router_logits.shape == (tokens, experts), "each token needs a logit for each expert", "shape")
    require((w1.shape[2], *w2.shape) == (width, experts, width, inner), "the weights do not fit")
    require(k <= experts, "there are not so many experts", "count")
    require(k > 0, "a token needs an expert")
    require_size((tokens, k, inner, width))
    chosen, in_doubt = _routed(router_logits, k)
    x, router_logits, w1, w2 = (one.gradient_undecided(in_doubt.any()) for one in (x, *operands))
    gates = softmax(router_logits, -1).move(lambda a: np.take_along_axis(a, chosen, -1))
    gates = (gates / gates.sum((1,)) if normalize else gates).reshape((tokens, k, 1, 1))
    hidden = w1.move(lambda a: a[chosen]) @ x.reshape((tokens, 1, width, 1))
    hidden, second = silu(hidden) if activation == "silu" else hinge(hidden), w2.move(lambda a: a[chosen])
    # A kernel may weigh an expert's hidden layer, or its result.
    terms = any_of((second @ hidden) * gates, detached(second) @ detached(hidden * gates))
    # It may also add each expert's term to the stored result, which then rounds each time.
    total = terms.widened(k * bounds.jitter(terms.value, terms.dtype)).sum((1,))
    return total.reshape(x.shape).undecided(in_doubt[:, None])


@composed
def _mixtures(draw: st.DrawFn, dtype: str) -> Arguments:
    tokens, experts = draw(sizes(max_size=17)), draw(between(1, 9))
    width, inner = (draw(sizes(min_size=1, max_size=17)) for _ in range(2))

    def data(*shape: int) -> Changed:
        return Changed(operand(draw, dtype, shape), small, NEARLY_ALWAYS)

    return {
        "x": data(tokens, width),
        "router_logits": data(tokens, experts),
        "w1": data(experts, inner, width),
        "w2": data(experts, width, inner),
        "k": draw(between(1, min(experts, 4))),
        "normalize": draw(one_in(2)),
        "activation": pick(draw, ("silu", "relu")),
    }


OPS = (Op("moe", "linear", _mixtures, moe, FLOATS),)
