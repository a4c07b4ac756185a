"""PyTorch: the normalisation family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.creation import DTYPE

_CHANNELS_FIRST = "axis % x.ndim == 1"
_STATISTICS = "running_mean, running_var, weight, bias, training, momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if {_CHANNELS_FIRST}
    else F.batch_norm(x.movedim(axis, 1), {_STATISTICS}).movedim(1, axis)"""


def _with_statistics(result: str) -> str:
    return f"({result}) if running_mean is None else (({result}), running_mean, running_var)"


FAMILY = Family(
    spellings={
        "softmax": f"torch.softmax(x, dim, {DTYPE})",
        "log_softmax": f"torch.log_softmax(x, dim, {DTYPE})",
        "layer_norm": "F.layer_norm(x, normalized_shape, weight, bias, eps)",
        "batch_norm": _with_statistics(_BATCH_NORM),
        "batch_norm_relu": Fused(_with_statistics(f"torch.relu({_BATCH_NORM})")),
        "instance_norm": _with_statistics(
            "F.instance_norm(x, running_mean, running_var, weight, bias, use_input_stats, momentum, eps)"
        ),
        "group_norm": "F.group_norm(x, num_groups, weight, bias, eps)",
        "rms_norm": "F.rms_norm(x, normalized_shape, weight, eps)",
        "local_response_norm": "F.local_response_norm(x, size, alpha, beta, k)",
        "normalize": "F.normalize(x, p, dim, eps)",
        "cosine_similarity": "F.cosine_similarity(x, other, dim, eps)",
        "pairwise_distance": "F.pairwise_distance(x, other, p, eps, keepdim)",
    },
    out="softmax log_softmax normalize",
    variants={
        "group_norm": [
            Variant(
                "with channels last",
                "F.group_norm(x.movedim(1, -1).contiguous().movedim(-1, 1), num_groups, weight, bias, eps)",
                lambda a: a.x.ndim >= 4,
            )
        ]
    },
    exemptions=(
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.probe == "invalid axis",
            "there is no axis argument",
            source="the signature of torch.nn.functional.batch_norm",
        ),
    ),
)
