"""PaddlePaddle: recurrent layers and cells."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.recurrent import projects

_WEIGHTS = "w_ih, w_hh, b_ih, b_hh"


def _layers(mode: str, state: str) -> str:
    rest = f"{state}, params, has_biases, num_layers, train, bidirectional"
    return f"""batch_major(rnn_layers('{mode}', x.transpose([1, 0, 2]), {rest})) if batch_first
        else rnn_layers('{mode}', x, {rest})"""


FAMILY = Family(
    runners=("fuzzops.runners.paddle_training",),
    spellings={
        "lstm": _layers("LSTM", "[hx, cx]"),
        **{op: _layers(op.upper(), "[hx]") for op in ("gru", "rnn_tanh", "rnn_relu")},
        "lstm_cell": f"paddle.nn.LSTMCell.forward(cell_of({_WEIGHTS}), x, (hx, cx))[1]",
        "gru_cell": f"paddle.nn.GRUCell.forward(cell_of({_WEIGHTS}), x, hx)[0]",
        **{
            f"rnn_{name}_cell": f"paddle.nn.SimpleRNNCell.forward(cell_of({_WEIGHTS}, F.{name}), x, hx)[0]"
            for name in ("tanh", "relu")
        },
    },
    exemptions=(
        Gap(
            "lstm",
            projects,
            "the kernel has no projection",
            source="paddle/phi/api/include/api.h: rnn",
        ),
    ),
)
