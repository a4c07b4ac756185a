"""`paddle.jit.to_static` on a whole function, so that nothing falls back to eager."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from typing import Any

import paddle


def keep_sources_in(folder: str) -> None:
    """Paddle writes each converted function under ~/.cache, and only an orderly exit removes them."""

    def own_folder() -> str:
        os.makedirs(path := os.path.join(folder, str(os.getpid())), exist_ok=True)
        return path

    paddle.jit.dy2static.utils.get_temp_dir = own_folder


def input_spec(tensor: Any, dynamic_axes: Collection[int]) -> Any:
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)


class WithParameters:
    """The converted function finds its weights around it, as a Layer's `forward` does."""

    def __init__(
        self,
        program: Callable[..., Any],
        inputs: Sequence[Any],
        stored: Collection[int],
        dynamic: Sequence[Collection[int]],
    ) -> None:
        self.weights = weights = {
            place: paddle.nn.Parameter(inputs[place].detach().clone(), not inputs[place].stop_gradient)
            for place in stored
        }
        positions = range(len(inputs))
        self.fed = fed = [place for place in positions if place not in stored]

        def forward(tensors: Sequence[Any]) -> Any:
            return program(*[weights[i] if i in weights else tensors[fed.index(i)] for i in positions])

        specs = [input_spec(inputs[place], dynamic[place]) for place in fed]
        self.forward = paddle.jit.to_static(forward, [specs], full_graph=True)

    def __call__(self, *inputs: Any) -> Any:
        # An op such as batch_norm may have written to the weights.
        for place, weight in self.weights.items():
            weight.set_value(inputs[place].numpy())
        return self.forward([inputs[place] for place in self.fed])


def gradients(results: Sequence[Any], leaves: Sequence[Any], upstreams: Sequence[Any]) -> Any:
    # A copy stands for each result, since `paddle.grad` takes none twice and no leaf.
    return paddle.grad([result.clone() for result in results], leaves, upstreams, allow_unused=True)
