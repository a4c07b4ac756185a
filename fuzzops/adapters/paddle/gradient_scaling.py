"""PaddlePaddle: clipping and unscaling gradients."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family

_UNSCALE = "amp_foreach_non_finite_check_and_unscale"
_DOCUMENTED = "paddle.static.amp.amp_nn.check_finite_and_unscale"

FAMILY = Family(
    spellings={
        "clip_grad_norm": "clipped_grads(paddle.nn.utils.clip_grad_norm_, grads, max_norm, norm_type)",
        "clip_grad_value": "clipped_grads(paddle.nn.utils.clip_grad_value_, grads, clip_value)",
        _UNSCALE: "unscaled_grads(grads, 1 / inv_scale)",
    },
    exemptions=(
        Gap(
            "clip_grad_norm clip_grad_value",
            reason="only eager tensors hold a gradient",
            modes="!eager",
            source="paddle.nn.utils.clip_grad_norm_ and clip_grad_value_: only in dynamic graph mode",
        ),
        Gap(_UNSCALE, lambda a: a.found_inf, "the flag is only a result", source=_DOCUMENTED),
        Convention(
            _UNSCALE,
            lambda _: {"discards_if_found": True},
            "the gradients are unspecified if one is not finite",
            source=_DOCUMENTED,
        ),
    ),
)
