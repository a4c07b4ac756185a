"""ONNX Runtime: recurrent layers."""

from fuzzops.adapters.calls import is_dynamic
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.recurrent import projects

_REST = "params, num_layers, bidirectional, batch_first"

FAMILY = Family(
    runners=("fuzzops.runners.onnx_recurrent",),
    spellings={
        "lstm": f"recurrent_nodes('LSTM', x, [hx, cx], {_REST})",
        "gru": f"recurrent_nodes('GRU', x, [hx], {_REST}, linear_before_reset=1)",
        **{
            f"rnn_{name.lower()}": f"""recurrent_nodes(
            'RNN', x, [hx], {_REST}, activations=['{name}'] * (1 + bidirectional))"""
            for name in ("Tanh", "Relu")
        },
    },
    exemptions=(
        Gap("lstm", projects, "there is no projection", source="ONNX LSTM: its inputs"),
        # With several gates the weights' rows are a multiple of it, so it is never dynamic.
        Gap(
            "rnn_tanh rnn_relu", is_dynamic, "the hidden size is an attribute", source="ONNX RNN: hidden_size"
        ),
    ),
)
