"""TensorFlow: its LSTM kernel, and the losses of alignments and counts."""

from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.recurrent import projects

_LABELS = "tf.RaggedTensor.from_tensor(tf.cast(targets, tf.int32), target_lengths).to_sparse()"

FAMILY = Family(
    spellings={
        "lstm": "block_lstm(x, hx, cx, params, batch_first)",
        "ctc_loss": f"""tf.nn.ctc_loss(
        {_LABELS}, x, None, tf.cast(input_lengths, tf.int32), blank_index=blank)""",
        "poisson_nll_loss": "tf.nn.log_poisson_loss(target, x, full)",
    },
    exemptions=(
        Gap(
            "lstm",
            lambda a: a.num_layers != 1 or a.bidirectional or projects(a),
            "the kernel is one layer in one direction, with no projection",
            source="tf.raw_ops.BlockLSTMV2",
        ),
        Gap(
            "ctc_loss",
            lambda a: a.reduction != "none" or a.zero_infinity,
            "it gives each sample's loss as it is",
            source="tf.nn.ctc_loss",
        ),
        Gap(
            "poisson_nll_loss",
            lambda a: a.reduction != "none" or not a.log_input,
            "it takes logarithms, and gives each element's loss",
            source="tf.nn.log_poisson_loss",
        ),
        Refusal(
            "Not enough time for target transition sequence",
            "the labels must fit in the frames",
            "ctc_loss",
            source="tf.compat.v1.nn.ctc_loss: ignore_longer_outputs_than_inputs",
        ),
    ),
)
