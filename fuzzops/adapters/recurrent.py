"""Recurrent ops: how torch and OneFlow spell them, and what other adapters ask about a call."""

from typing import Any

_LAYER = "list(params), has_biases, num_layers, 0.0, train, bidirectional, batch_first"
_CELL = "w_ih, w_hh, b_ih, b_hh"
_STATES = {"lstm": "[hx, cx]", "gru": "hx", "rnn_tanh": "hx", "rnn_relu": "hx"}


def projects(call: Any) -> bool:
    return bool(call.hx.shape[-1:] != call.cx.shape[-1:])


def recurrent_spellings(module: str) -> dict[str, str]:
    layers = {op: f"{module}.{op}(x, {state}, {_LAYER})" for op, state in _STATES.items()}
    return layers | {
        f"{op}_cell": f"{module}.{op}_cell(x, {state}, {_CELL})" for op, state in _STATES.items()
    }
