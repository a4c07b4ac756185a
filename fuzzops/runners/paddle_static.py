"""Paddle's static graphs: a function traced into a Program, and run by an Executor."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import paddle


@contextmanager
def static_mode() -> Iterator[None]:
    paddle.enable_static()
    try:
        yield
    finally:
        paddle.disable_static()


def declare(name: str, tensor: Any, is_weight: bool, dynamic_axes: Collection[int]) -> Any:
    if is_weight:
        zeros = paddle.nn.initializer.Constant()
        return paddle.pir.core.create_parameter(tensor.dtype, tensor.shape, name, initializer=zeros)
    shape = [-1 if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.data(name, shape, tensor.dtype)


def trace(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Collection[int],
    dynamic: Sequence[Collection[int]],
    wanted: Collection[int] = (),
) -> SimpleNamespace:
    """`program` as the Program `main`, with its input `values`, its `fetches` and its parameters' `scope`.

    `feeds` and `weights` give the position among the inputs for each name.
    """
    main, names = paddle.static.Program(), [f"input_{place}" for place in range(len(inputs))]
    with static_mode(), paddle.static.program_guard(main, paddle.static.Program()):
        values = [declare(name, inputs[i], i in stored, dynamic[i]) for i, name in enumerate(names)]
        for place, value in enumerate(values):
            value.stop_gradient = place not in wanted
        fetches = list(program(*values))
    feeds = {name: place for place, name in enumerate(names) if place not in stored}
    weights = {name: place for place, name in enumerate(names) if place in stored}
    traced = SimpleNamespace(main=main, values=values, fetches=fetches, feeds=feeds, weights=weights)
    traced.scope, traced.executor = paddle.static.Scope(), paddle.static.Executor()
    load_weights(traced, inputs, paddle.CPUPlace())
    return traced


def load_weights(traced: SimpleNamespace, inputs: Sequence[Any], place: Any) -> None:
    for name, position in traced.weights.items():
        traced.scope.var(name).get_tensor().set(inputs[position].numpy(), place)


def execute(traced: SimpleNamespace, *inputs: Any) -> list[Any]:
    """The fetches as eager tensors. The weights are those in the scope."""
    feed = {name: inputs[place].numpy() for name, place in traced.feeds.items()}
    with static_mode():
        arrays = traced.executor.run(traced.main, feed, traced.fetches, scope=traced.scope)
    return [paddle.to_tensor(array) for array in arrays]
