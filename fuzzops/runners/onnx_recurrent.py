"""Recurrent layers in ONNX: a node for each layer, with the gates in the specification's order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuzzops.runners.onnx_graph import Value, op

_GATE_ORDERS = {"LSTM": (0, 3, 1, 2), "GRU": (1, 0, 2), "RNN": (0,)}


def recurrent_nodes(
    kind: str,
    x: Value,
    states: Sequence[Value],
    params: Sequence[Value],
    layers: int,
    bidirectional: bool,
    batch_first: bool,
    **attributes: Any,
) -> Any:
    directions, size = 1 + bidirectional, states[0].shape[-1]
    rows = [gate * size + row for gate in _GATE_ORDERS[kind] for row in range(size)]
    attributes |= {"hidden_size": size, "direction": "bidirectional" if bidirectional else "forward"}
    count, finals = len(params) // (layers * directions), []

    def of_layer(layer: int, place: int) -> Any:
        own = (params[(layer * directions + side) * count + place] for side in range(directions))
        return op.Concat(*(op.Unsqueeze(op.Gather(tensor, rows), [0]) for tensor in own), axis=0)

    x = op.Transpose(x, perm=[1, 0, 2]) if batch_first else x
    for layer in range(layers):
        weights = of_layer(layer, 0), of_layer(layer, 1)
        bias = op.Concat(of_layer(layer, 2), of_layer(layer, 3), axis=1) if count > 2 else None
        initial = [op.Slice(state, [layer * directions], [(layer + 1) * directions], [0]) for state in states]
        y, *final = getattr(op, kind)(
            x, *weights, bias, None, *initial, outputs=1 + len(states), **attributes
        )
        x = op.Concat(*(op.Gather(y, side, axis=1) for side in range(directions)), axis=2)
        finals.append(final)
    x = op.Transpose(x, perm=[1, 0, 2]) if batch_first else x
    return x, *(op.Concat(*column, axis=0) for column in zip(*finals, strict=True))
