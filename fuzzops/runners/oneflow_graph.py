"""nn.Graph: a program as a graph with weights, and its gradients as a training graph."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

import oneflow as flow

_MLIR = ("ENABLE_ROUND_TRIP", "FUSE_FORWARD_OPS", "ENABLE_INFERENCE_OPTIMIZATION")


class Model(flow.nn.Module):
    def __init__(self, program: Callable[..., Any], weights: dict[int, Any]) -> None:
        super().__init__()
        self.program, self.stored = program, sorted(weights)
        for place, tensor in weights.items():
            setattr(
                self, f"weight{place}", flow.nn.Parameter(tensor.contiguous().clone(), requires_grad=False)
            )

    def forward(self, *fed: Any) -> Any:
        inputs = list(fed)
        for place in self.stored:
            inputs.insert(place, getattr(self, f"weight{place}"))
        return self.program(*inputs)


class Graph(flow.nn.Graph):
    def __init__(
        self,
        program: Callable[..., Any],
        inputs: Sequence[Any],
        stored: Sequence[int],
        as_is: Sequence[int],
        switches: Sequence[str],
        mlir: int,
    ) -> None:
        super().__init__()
        self.model = Model(program, {place: inputs[place] for place in stored}).eval()
        self.stored, self.as_is, self.mlir = stored, as_is, mlir
        for name in switches:
            getattr(self.config, name)(True)

    def build(self, *fed: Any) -> Any:
        # The passes read these right after this call.
        for level, name in enumerate(_MLIR):
            os.environ.pop(f"ONEFLOW_MLIR_{name}", None)
            if level < self.mlir:
                os.environ[f"ONEFLOW_MLIR_{name}"] = "1"
        return self.model(*fed)

    def run(self, *inputs: Any) -> Any:
        # Else the input is no leaf in the graph, and a backward would run on into the eager tensor.
        inputs = tuple(tensor.requires_grad_(False) for tensor in inputs)
        given = [
            tensor if place in self.as_is else tensor.contiguous() for place, tensor in enumerate(inputs)
        ]
        return self(*(tensor for place, tensor in enumerate(given) if place not in self.stored))


def with_gradients(
    program: Callable[..., Any], wanted: Sequence[int], seeded: Sequence[int], *settings: Any
) -> Any:
    """Its `gradients` runs a second graph, on the inputs and then the upstream gradients."""

    def gradients(*given: Any) -> Any:
        inputs, upstreams = given[: -len(seeded)], given[-len(seeded) :]
        leaves = [inputs[place].requires_grad_() for place in wanted]
        results = program(*inputs)
        # A graph takes one scalar loss. This one hands each result its upstream gradient exactly.
        loss = flow.zeros((), dtype=flow.float64, device=leaves[0].device).requires_grad_()
        for place, upstream in zip(seeded, upstreams, strict=True):
            loss = loss + (results[place].double() * upstream.squeeze(0).double()).sum()
        loss.clone().backward()
        return [leaf.grad for leaf in leaves]

    training, idle = Graph(gradients, *settings), flow.nn.Linear(1, 1)
    # Only a graph with an optimiser has a backward. This one has nothing to update.
    training.idle = idle
    training.add_optimizer(flow.optim.SGD(idle.parameters(), lr=0))
    compiled = functools.partial(Graph(program, *settings).run)
    vars(compiled).update(gradients=training.run)
    return compiled
