"""PyTorch: clipping and unscaling gradients."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_CLIPS = {"clip_grad_norm": "max_norm, norm_type", "clip_grad_value": "clip_value"}


def _clip(op: str, foreach: bool) -> str:
    return f"clipped_grads(torch.nn.utils.{op}_, grads, {_CLIPS[op]}, foreach={foreach})"


FAMILY = Family(
    spellings={
        **{op: _clip(op, False) for op in _CLIPS},
        "amp_foreach_non_finite_check_and_unscale": "unscaled_grads(grads, found_inf, inv_scale)",
    },
    variants={op: [Variant("as foreach", _clip(op, True))] for op in _CLIPS},
    exemptions=(
        Gap(
            "amp_foreach_non_finite_check_and_unscale",
            reason="each rank has a flag of its own, for its shard",
            modes="sharded",
            source="torch.distributed.fsdp.ShardedGradScaler, which syncs the flags across the ranks",
        ),
    ),
)
