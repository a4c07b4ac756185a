"""OneFlow: recurrent layers and cells, and the loss of their alignments."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.recurrent import recurrent_spellings

FAMILY = Family(
    spellings={
        **recurrent_spellings("flow._C"),
        "ctc_loss": """flow.nn.CTCLoss(blank, reduction, zero_infinity)(
        F.log_softmax(x, 2), targets, input_lengths, target_lengths)""",
    }
)
