"""Paddle's recurrent layers, and the fused steps of its transformers.

A layer stands here for its making and its call together, as a config has them.
"""

from functools import partial
from typing import Any

from fuzzops.workloads.apis.api import FUSED, F, aliases, api, like
from fuzzops.workloads.plan import Plan, demand, plan

_GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1}
_DIRECTIONS = {"forward": 1, "bidirect": 2, "bidirectional": 2}
_MOST_LAYERS = 64


def _weights(op: str, x: Any, features: int, size: int) -> list[Any]:
    rows = _GATES[op] * size
    return [x.reshaped(rows, features), x.reshaped(rows, size), x.reshaped(rows), x.reshaped(rows)]


def _states(op: str, state: Any, given: Any) -> dict[str, Any]:
    demand(given in (None, state, [state, state]), "the initial states do not suit the layer")
    return dict.fromkeys(("hx", "cx") if op == "lstm" else ("hx",), state)


def _layers(
    op: str,
    inputs: Any,
    *,
    hidden_size: Any,
    input_size: Any = None,
    num_layers: Any = 1,
    direction: str = "forward",
    time_major: Any = False,
    dropout: Any = 0.0,
    initial_states: Any = None,
) -> Plan:
    demand(not dropout or num_layers == 1, "dropout between layers is not covered")
    demand(input_size in (None, inputs.shape[2]), "the input_size is not that of the inputs")
    demand(num_layers <= _MOST_LAYERS, f"more than {_MOST_LAYERS} layers are not covered")
    directions = _DIRECTIONS[direction]
    widths = [inputs.shape[2]] * directions + [hidden_size * directions] * directions * (num_layers - 1)
    state = inputs.reshaped(len(widths), inputs.shape[bool(time_major)], hidden_size)
    params = [weight for width in widths for weight in _weights(op, inputs, width, hidden_size)]
    form = {"num_layers": num_layers, "bidirectional": directions == 2, "batch_first": not time_major}
    return plan(op, x=inputs, params=params, has_biases=True, **form, **_states(op, state, initial_states))


def _cell(op: str, inputs: Any, *, hidden_size: Any, input_size: Any = None, states: Any = None) -> Plan:
    batch, features = inputs.shape
    demand(input_size in (None, features), "the input_size is not that of the inputs")
    weights = zip(("w_ih", "w_hh", "b_ih", "b_hh"), _weights(op, inputs, features, hidden_size), strict=True)
    return plan(
        f"{op}_cell", x=inputs, **dict(weights), **_states(op, inputs.reshaped(batch, hidden_size), states)
    )


def _rotary(
    q: Any,
    k: Any = None,
    v: Any = None,
    sin: Any = None,
    cos: Any = None,
    position_ids: Any = None,
    use_neox_rotary_style: Any = True,
    time_major: Any = False,
    rotary_emb_base: Any = 10000.0,
) -> Plan:
    """All of q, k and v turn by the same angles, so they are the heads of one tensor.

    To Paddle the style of NeoX pairs neighbours. The angles are data, and get ordinary values.
    """
    batch, steps = q.shape[1::-1] if time_major else q.shape[:2]
    heads, width = sum(part.shape[2] for part in (q, k, v) if part), q.shape[3]
    cache = (
        q.reshaped(sin.size // width, width // 2) if position_ids else q.reshaped(batch, steps, width // 2)
    )
    turning = {"position_ids": position_ids, "interleaved": use_neox_rotary_style, "num_heads": heads}
    x = q.reshaped(batch, steps, heads * width)
    return plan("rotary_embedding", x=x, cos_cache=cache, sin_cache=cache, **turning)


def _row_norm(op: str, x: Any, scale: Any, epsilon: Any = 1e-5, **bias: Any) -> Plan:
    return plan(op, x=x, normalized_shape=x.shape[-1:], weight=scale, eps=epsilon, **bias)


_LAYERS = {"LSTM": "lstm", "GRU": "gru", "SimpleRNN": "rnn_tanh"}
APIS = {
    **{f"nn.{layer}": api(partial(_layers, op)) for layer, op in _LAYERS.items()},
    **{f"nn.{layer}Cell": api(partial(_cell, op)) for layer, op in _LAYERS.items()},
    f"{F}swiglu": like("silu_and_mul", "x y:other=None"),
    f"{FUSED}fused_rotary_position_embedding": api(_rotary),
    f"{FUSED}fast_ln": api(
        lambda x, scale, bias, epsilon=1e-5: _row_norm("layer_norm", x, scale, epsilon, bias=bias)
    ),
    f"{FUSED}fast_rms_norm": api(lambda x, scale, epsilon=1e-5: _row_norm("rms_norm", x, scale, epsilon)),
}
ALIASES = aliases("swiglu", FUSED, F) | aliases("fused_rms_norm_ext:fast_rms_norm", FUSED, FUSED)
