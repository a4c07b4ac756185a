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


class Static:
    def __init__(self, *tracing: Any) -> None:
        self.traced = trace(*tracing)

    def __call__(self, *inputs: Any) -> list[Any]:
        # An op such as batch_norm may have written to the weights.
        load_weights(self.traced, inputs, paddle.framework._current_expected_place())
        return execute(self.traced, *inputs)


class StaticWithBackward(Static):
    """`backward` is a second Program, which is fed the upstream gradients after the inputs."""

    def __init__(self, seeded: Sequence[int], wanted: Sequence[int], *tracing: Any) -> None:
        super().__init__(*tracing, wanted)
        self.backward = Static(*tracing, wanted)
        traced, upstreams = self.backward.traced, []
        results = [traced.fetches[place] for place in seeded]
        with static_mode(), paddle.static.program_guard(traced.main):
            for place, result in enumerate(results, len(traced.values)):
                traced.feeds[f"upstream_{place}"] = place
                upstreams.append(paddle.static.data(f"upstream_{place}", result.shape, result.dtype))
            leaves = [traced.values[place] for place in wanted]
            found = paddle.static.gradients(results, leaves, upstreams)
            pairs = zip(leaves, found, strict=True)
            traced.fetches = [paddle.zeros_like(leaf) if grad is None else grad for leaf, grad in pairs]


def require_ipu() -> None:
    if not paddle.is_compiled_with_ipu():
        raise RuntimeError("this build of Paddle has no IPU support, which needs WITH_IPU=ON")


class OnIpu:
    """The IPU compiles only Programs of the old IR and of fixed shapes, so each shape has its own."""

    def __init__(self, program: Callable[..., Any], wanted: Sequence[int]) -> None:
        if wanted:
            raise NotImplementedError("the IPU gives no gradients")
        self.program = program
        self.traces: dict[str, SimpleNamespace] = {}

    def __call__(self, *inputs: Any) -> list[Any]:
        shapes = str([tensor.shape for tensor in inputs])
        with paddle.pir_utils.OldIrGuard():
            if shapes not in self.traces:
                self.traces[shapes] = self.compile(trace(self.program, inputs, (), [()] * len(inputs)))
            return execute(self.traces[shapes], *inputs)

    def compile(self, traced: SimpleNamespace) -> SimpleNamespace:
        traced.fetches = [value.name for value in traced.fetches]
        with static_mode():
            strategy = paddle.static.IpuStrategy()
            strategy.set_graph_config(is_training=False)
            compiler = paddle.static.IpuCompiledProgram(traced.main, traced.scope, strategy)
            traced.main = compiler.compile(list(traced.feeds), traced.fetches)
        traced.executor = paddle.static.Executor(paddle.IPUPlace())
        return traced
