"""Paddle's gradients of a function, which can be differentiated again."""

from collections.abc import Callable, Sequence
from typing import Any

import paddle


def paddle_vjp(
    function: Callable[..., Sequence[Any]], inputs: Sequence[Any], upstreams: Sequence[Any], again: bool
) -> tuple[Any, ...]:
    for x in inputs:
        x.stop_gradient = False
    # `paddle.grad` takes no result twice, and none that is a leaf.
    pairs = [(y.clone(), g) for y, g in zip(function(*inputs), upstreams, strict=True) if not y.stop_gradient]
    if not pairs:
        raise NotImplementedError("nothing is recorded for a backward")
    results, seeds = map(list, zip(*pairs, strict=True))
    found = paddle.grad(results, list(inputs), seeds, create_graph=again, allow_unused=True)
    return tuple(paddle.zeros_like(x) if g is None else g for x, g in zip(inputs, found, strict=True))
