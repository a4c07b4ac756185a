"""torch.export: a program as a module with weights, exported and called again."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import torch


class Model(torch.nn.Module):
    def __init__(self, program: Callable[..., Any], weights: dict[int, Any], held_as: str) -> None:
        super().__init__()
        self.program, self.stored = program, sorted(weights)
        for place, tensor in weights.items():
            if held_as == "parameter":
                tensor = torch.nn.Parameter(tensor, requires_grad=False)
            elif held_as == "buffer":
                tensor = torch.nn.Buffer(tensor)
            setattr(self, f"weight{place}", tensor)

    def forward(self, fed: list[Any]) -> Any:
        inputs = list(fed)
        for place in self.stored:
            inputs.insert(place, getattr(self, f"weight{place}"))
        return self.program(*inputs)


def without_weights(items: Sequence[Any], stored: Sequence[int]) -> list[Any]:
    return [item for place, item in enumerate(items) if place not in stored]


def export(
    program: Callable[..., Any], inputs: Sequence[Any], stored: Sequence[int], held_as: str, **options: Any
) -> Any:
    model = Model(program, {place: inputs[place] for place in stored}, held_as)
    return torch.export.export(model, (without_weights(inputs, stored),), **options)


def dims(dynamic: Sequence[dict[int, int]], stored: Sequence[int], named: bool) -> tuple[list[Any]]:
    """A named dimension must suit every length. An automatic one may have guards."""
    made = {n: torch.export.Dim(f"d{n}") for axes in dynamic for n in axes.values()}
    fed = without_weights(dynamic, stored)
    return (
        [{axis: made[n] if named else torch.export.Dim.AUTO for axis, n in axes.items()} for axes in fed],
    )


def saved_and_loaded(exported: Any) -> Any:
    archive = io.BytesIO()
    torch.export.save(exported, archive)
    archive.seek(0)
    return torch.export.load(archive)


def as_function(exported: Any, stored: Sequence[int]) -> Callable[..., Any]:
    module = exported.module()
    return lambda *inputs: module(without_weights(inputs, stored))


def warm_up() -> None:
    """The first export imports the tracers, and the first decomposition builds its table."""
    for strict in (False, True):
        exported = export(lambda x: (x + 1,), [torch.ones(2)], (), "parameter", strict=strict)
    saved_and_loaded(exported.run_decompositions()).module()
