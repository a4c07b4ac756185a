"""Paddle's gradients of a function, which can be differentiated again."""

from collections.abc import Callable, Sequence
from typing import Any

import paddle


def paddle_vjp(
    function: Callable[..., Sequence[Any]],
    inputs: Sequence[Any],
    upstreams: Sequence[Any],
    create_graph: bool = False,
    allow_unused: bool = True,
) -> tuple[Any, ...]:
    """With `allow_unused`, what is not connected has the gradient zero."""
    for x in inputs:
        x.stop_gradient = False
    # `paddle.grad` takes no result twice, and none that is a leaf.
    pairs = [(y.clone(), g) for y, g in zip(function(*inputs), upstreams, strict=True) if not y.stop_gradient]
    if len(pairs) < len(upstreams) and not allow_unused:
        raise NotImplementedError("a result has no backward")
    found = [None] * len(inputs)
    # A backward that raises may leave gradients switched off, and the context restores them.
    with paddle.enable_grad():
        if pairs:
            results, seeds = map(list, zip(*pairs, strict=True))
            found = paddle.grad(results, list(inputs), seeds, None, create_graph, allow_unused=allow_unused)
    return tuple(paddle.zeros_like(x) if g is None else g for x, g in zip(inputs, found, strict=True))
