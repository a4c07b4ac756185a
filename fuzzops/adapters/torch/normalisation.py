"""PyTorch: the normalisation family."""

from fuzzops.adapters.adapter import Fused, Refusal
from fuzzops.adapters.family import Family

_DTYPE = "dtype=getattr(torch, dtype) if dtype else None"
_CHANNELS_FIRST = "axis % x.ndim == 1"
_STATISTICS = "running_mean, running_var, weight, bias, training, momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if {_CHANNELS_FIRST}
    else F.batch_norm(x.movedim(axis, 1), {_STATISTICS}).movedim(1, axis)"""


def _with_statistics(result: str) -> str:
    return f"({result}) if running_mean is None else (({result}), running_mean, running_var)"


FAMILY = Family(
    spellings={
        "softmax": f"torch.softmax(x, dim, {_DTYPE})",
        "log_softmax": f"torch.log_softmax(x, dim, {_DTYPE})",
        "layer_norm": "F.layer_norm(x, normalized_shape, weight, bias, eps)",
        "batch_norm": _with_statistics(_BATCH_NORM),
        "batch_norm_relu": Fused(_with_statistics(f"torch.relu({_BATCH_NORM})")),
    },
    refusals=(
        Refusal(
            "index 0 out of range",
            "there are no channels",
            "batch_norm batch_norm_relu",
            lambda a: not a.x.size,
        ),
    ),
)
