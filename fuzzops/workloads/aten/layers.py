"""The rules for ATen's layers: convolutions, pooling, resizing, norms, attention and losses."""

import math
from functools import partial

from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.aten.by_name import Arguments, Rule, by_name, each, like
from fuzzops.workloads.plan import Plan, demand, plan

_RANKS = (1, 2, 3)
_SELU = (1.6732632423543772, 1.0507009873554805)
_RESIZING = {
    **{f"upsample_nearest{rank}d": "nearest" for rank in _RANKS},
    **{f"_upsample_nearest_exact{rank}d": "nearest-exact" for rank in _RANKS},
    **{f"upsample_{mode}{rank}d": mode for mode, rank in (("linear", 1), ("trilinear", 3))},
    **{
        form.format(mode): mode
        for mode in ("bilinear", "bicubic")
        for form in ("upsample_{}2d", "_upsample_{}2d_aa")
    },
}
_PADDING = {"reflection": "reflect", "replication": "replicate"}
_ATTENTIONS = ("flash_attention", "efficient_attention", "cudnn_attention")


def _convolution(a: Arguments) -> Plan:
    rank = a["weight"].ndim - 2
    names = ("stride", "padding", "dilation", *(["output_padding"] if a["transposed"] else []))
    lengths = {name: a[name] * (rank // len(a[name])) for name in names}
    op = f"conv{'_transpose' if a['transposed'] else ''}{rank}d"
    return by_name(op, a.only("x weight bias groups"), **lengths)


def _resized(mode: str, antialias: bool, a: Arguments) -> Plan:
    """A kernel that is given both takes its size from the one, and its positions from the other."""
    scales = a.get("scale_factors") or tuple(value for name, value in a.items() if name.startswith("scales"))
    size = {"scale_factor": scales} if scales and all(scales) else {"size": a["output_size"]}
    return by_name("interpolate", a.only("x align_corners"), mode=mode, antialias=antialias, **size)


def _sampled(a: Arguments) -> Plan:
    mode = ("bilinear", "nearest", "bicubic")[a["interpolation_mode"]]
    padding = ("zeros", "border", "reflection")[a["padding_mode"]]
    return by_name("grid_sample", a.without("interpolation_mode"), mode=mode, padding_mode=padding)


def _elu(a: Arguments) -> Plan:
    is_selu = all(map(partial(math.isclose, rel_tol=1e-6), (a["alpha"], a["scale"]), _SELU))
    return by_name("selu", a.without("alpha scale")) if is_selu else by_name("elu", a)


def _softmax(op: str, a: Arguments) -> Plan:
    return by_name(op, a.without("half_to_float"), dtype="float32" if a["half_to_float"] else None)


def _attention(a: Arguments) -> Plan:
    """A GPU's kernel, or its backward, becomes the function that chooses one, with its gradient."""
    demand(not a["dropout_p"], "attention is not covered with dropout")
    query, mask = a["query"], a.get("attn_mask") or a.get("attn_bias")
    masks = {"attn_mask" if mask.dtype == "bool" else "attn_bias": mask} if mask else {}
    is_grouped = query.ndim > 2 and query.shape[-3] != a["key"].shape[-3]
    given = a.only("key value is_causal scale")
    return by_name("scaled_dot_product_attention", given, x=query, enable_gqa=is_grouped, **masks)


def _embedding(a: Arguments) -> Plan:
    return by_name(
        "embedding", a.without("sparse"), padding_idx=a["padding_idx"] if a["padding_idx"] >= 0 else None
    )


def _bags(a: Arguments) -> Plan:
    padding = a["padding_idx"] if a["padding_idx"] >= 0 else None
    return by_name(
        "embedding_bag", a.without("sparse"), mode=("sum", "mean", "max")[a["mode"]], padding_idx=padding
    )


def _ctc_loss(a: Arguments) -> Plan:
    """The lengths get new values, as indices do."""
    lengths = Blank(a["log_probs"].shape[1:2], "int64")
    return by_name("ctc_loss", a, input_lengths=lengths, target_lengths=lengths)


RULES: dict[str, Rule] = {
    **each("convolution _convolution", _convolution),
    **{f"max_pool{rank}d_with_indices": like(f"max_pool{rank}d", return_indices=True) for rank in _RANKS},
    **{
        f"adaptive_max_pool{rank}d": like(f"adaptive_max_pool{rank}d", return_indices=True) for rank in _RANKS
    },
    **{name: partial(_resized, mode, name.endswith("_aa")) for name, mode in _RESIZING.items()},
    **{f"{name}_pad{rank}d": like("pad", mode=mode) for name, mode in _PADDING.items() for rank in _RANKS},
    **each("grid_sampler_2d grid_sampler_3d", _sampled),
    "nll_loss2d_forward": like("nll_loss"),
    **{f"_{op}": partial(_softmax, op) for op in ("softmax", "log_softmax")},
    **{f"_scaled_dot_product_{name}{end}": _attention for name in _ATTENTIONS for end in ("", "_backward")},
    "scaled_dot_product_attention": _attention,
    "constant_pad_nd": like("pad"),
    "col2im": like("fold"),
    "elu": _elu,
    "log_sigmoid_forward": like("logsigmoid"),
    "_prelu_kernel": lambda a: plan("prelu", x=a["x"], weight=a["weight"].reshaped(a["weight"].size)),
    "embedding": _embedding,
    **each("_embedding_bag _embedding_bag_forward_only", _bags),
    "_ctc_loss": _ctc_loss,
    "native_dropout": lambda a: plan("dropout", x=a["x"], p=a["p"], training=a["train"] is not False),
    "_fused_rms_norm": like("rms_norm"),
    "cross_entropy_loss": like("cross_entropy"),
}
