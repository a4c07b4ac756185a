"""Paddle's normalisations, losses and attention."""

import math
from dataclasses import replace
from typing import Any

from fuzzops.workloads.apis.api import FLUID, Api, F, alike, api, axis_number, channels_first, each_axis, like
from fuzzops.workloads.plan import Plan, demand, plan


def _batch_norm(
    x: Any,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: Any = False,
    momentum: Any = 0.9,
    epsilon: Any = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: Any = None,
) -> Plan:
    """Paddle's momentum weighs the old value."""
    tensors = {"running_mean": running_mean, "running_var": running_var, "weight": weight, "bias": bias}
    learns = bool(training) if use_global_stats is None else not use_global_stats
    axis = -1 if data_format.endswith("C") and x.ndim > 2 else 1
    return plan(
        "batch_norm",
        x=x,
        training=learns,
        momentum=round(1 - momentum, 15),
        eps=epsilon,
        axis=axis,
        **tensors,
    )


def _batch_norm_act(act_type: Any, **given: Any) -> Plan:
    demand(act_type == "relu", "batch_norm is covered with no activation but relu")
    return replace(_batch_norm(**given), op="batch_norm_relu")


def _instance_norm(
    x: Any,
    running_mean: Any = None,
    running_var: Any = None,
    weight: Any = None,
    bias: Any = None,
    use_input_stats: Any = True,
    momentum: Any = 0.9,
    eps: Any = 1e-5,
    data_format: str = "NCHW",
) -> Plan:
    """Paddle's docs call all that concerns running statistics obsolete, and allow only channels first."""
    demand(not channels_first(x, data_format)[1], "instance_norm is not covered with another data_format")
    return plan("instance_norm", x=x, weight=weight, bias=bias, eps=eps)


def _layer_norm(
    x: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, epsilon: Any = 1e-5
) -> Plan:
    """Paddle's parameters are vectors."""
    shape = each_axis(normalized_shape, 1)
    weight, bias = (
        operand.reshaped(*shape) if operand and operand.size == math.prod(shape) else operand
        for operand in (weight, bias)
    )
    return plan("layer_norm", x=x, normalized_shape=shape, weight=weight, bias=bias, eps=epsilon)


def _group_norm(
    x: Any,
    num_groups: Any,
    epsilon: Any = 1e-5,
    weight: Any = None,
    bias: Any = None,
    data_format: str = "NCHW",
) -> Plan:
    image, probe = channels_first(x, data_format)
    return plan("group_norm", probe, x=image, num_groups=num_groups, weight=weight, bias=bias, eps=epsilon)


def _local_response_norm(
    x: Any, size: Any, alpha: Any = 1e-4, beta: Any = 0.75, k: Any = 1.0, data_format: str = "NCHW"
) -> Plan:
    image, probe = channels_first(x, data_format)
    return plan("local_response_norm", probe, x=image, size=size, alpha=alpha, beta=beta, k=k)


def _cross_entropy(
    input: Any,
    label: Any,
    weight: Any = None,
    ignore_index: Any = -100,
    reduction: Any = "mean",
    soft_label: Any = False,
    axis: Any = -1,
    use_softmax: Any = True,
    label_smoothing: Any = 0.0,
) -> Plan:
    """The op has its classes on the second axis, and its labels have no axis for them."""
    demand(use_softmax, "cross_entropy is not covered without its softmax")
    place = axis_number(axis, input)
    others = [axis for axis in range(input.ndim) if axis != place]
    order = [*others[:1], place, *others[1:]]
    args = {"x": input.permuted(order), "weight": weight, "reduction": reduction}
    if soft_label or (label.shape == input.shape and "float" in label.dtype):
        args["probabilities"] = label.permuted(order)
    else:
        demand(
            label.ndim != input.ndim or label.shape[place] == 1,
            "a label with several classes is covered only as a soft_label",
        )
        target = (
            label.reshaped(*(label.shape[axis] for axis in others)) if label.ndim == input.ndim else label
        )
        args |= {"target": target, "ignore_index": ignore_index}
    probe = "with classes last" if place == input.ndim - 1 > 1 else ""
    return plan("cross_entropy", probe, label_smoothing=label_smoothing, **args)


def _with_softmax(
    logits: Any,
    label: Any,
    soft_label: Any = False,
    ignore_index: Any = -100,
    numeric_stable_mode: Any = True,
    return_softmax: Any = False,
    axis: Any = -1,
) -> Plan:
    """`numeric_stable_mode` chooses a kernel, and not what it computes."""
    demand(not return_softmax, "softmax_with_cross_entropy is not covered with return_softmax")
    return _cross_entropy(logits, label, None, ignore_index, "none", soft_label, axis)


def _smooth_l1(
    input: Any, label: Any, reduction: Any = "mean", delta: Any = 1.0, is_huber: Any = True
) -> Plan:
    op, width = ("huber_loss", "delta") if is_huber else ("smooth_l1_loss", "beta")
    return plan(op, x=input, target=label, reduction=reduction, **{width: delta})


def _attention_of_heads(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: Any = 0.0,
    is_causal: Any = False,
    scale: Any = None,
    enable_gqa: Any = False,
) -> Plan:
    demand(not dropout_p, "the result is random")
    mask = {"attn_mask" if not attn_mask or attn_mask.dtype == "bool" else "attn_bias": attn_mask}
    options = {"is_causal": is_causal, "scale": scale, "enable_gqa": enable_gqa}
    return plan("scaled_dot_product_attention", x=query, key=key, value=value, **mask, **options)


def _attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: Any = 0.0,
    is_causal: Any = False,
    training: Any = True,
    backend: Any = None,
    scale: Any = None,
    enable_gqa: Any = True,
) -> Plan:
    """Paddle has the heads on the third axis. `backend` matters only for distributed tensors."""
    query, key, value = (operand.permuted([0, 2, 1, 3]) for operand in (query, key, value))
    is_grouped = query.shape[1] != key.shape[1]
    demand(enable_gqa or not is_grouped, "heads that differ in number are covered only with enable_gqa")
    return _attention_of_heads(
        query, key, value, attn_mask, training and dropout_p, is_causal, scale, is_grouped
    )


def _flash_attention(
    query: Any, key: Any, value: Any, dropout: Any = 0.0, causal: Any = False, *, training: Any = True
) -> Plan:
    # With unequal lengths its triangle lies in the other corner.
    demand(not causal or query.shape[1] == key.shape[1], "causal is covered for as many keys as queries")
    return _attention(query, key, value, None, dropout, causal, training)


_PAIR, _MEAN = "input:x label:target", "reduction='mean'"
APIS = {
    **alike("softmax log_softmax", "x axis:dim=-1 dtype=None", F),
    **alike("mse_loss l1_loss soft_margin_loss", f"{_PAIR} {_MEAN}", F),
    f"{F}batch_norm": api(_batch_norm),
    f"{FLUID}batch_norm_act": Api({**api(_batch_norm).defaults, "act_type": "relu"}, _batch_norm_act),
    f"{F}instance_norm": api(_instance_norm),
    f"{F}layer_norm": api(_layer_norm),
    f"{F}group_norm": api(_group_norm),
    f"{F}rms_norm": like("rms_norm", "input:x normalized_shape weight=None eps=1e-5"),
    f"{F}local_response_norm": api(_local_response_norm),
    f"{F}normalize": like("normalize", "x p=2 axis:dim=1 epsilon:eps=1e-12"),
    f"{F}cosine_similarity": like("cosine_similarity", "x1:x x2:other axis:dim=1 eps=1e-8"),
    f"{F}pairwise_distance": like("pairwise_distance", "x y:other p=2.0 epsilon:eps=1e-6 keepdim=False"),
    f"{F}cross_entropy": api(_cross_entropy),
    f"{F}softmax_with_cross_entropy": api(_with_softmax),
    f"{F}nll_loss": like("nll_loss", f"{_PAIR} weight=None ignore_index=-100 {_MEAN}"),
    f"{F}square_error_cost": like("mse_loss", _PAIR, "as F.square_error_cost"),
    f"{F}smooth_l1_loss": api(_smooth_l1),
    f"{F}margin_ranking_loss": like("margin_ranking_loss", f"input:x other label:target margin=0.0 {_MEAN}"),
    f"{F}hinge_embedding_loss": like("hinge_embedding_loss", f"{_PAIR} margin=1.0 {_MEAN}"),
    f"{F}triplet_margin_loss": like(
        "triplet_margin_loss", f"input:x positive negative margin=1.0 p=2 epsilon:eps=1e-6 swap=False {_MEAN}"
    ),
    f"{F}binary_cross_entropy": like("binary_cross_entropy", f"{_PAIR} weight=None {_MEAN}"),
    f"{F}binary_cross_entropy_with_logits": like(
        "binary_cross_entropy_with_logits", f"logit:x label:target weight=None {_MEAN} pos_weight=None"
    ),
    f"{F}ctc_loss": like(
        "ctc_loss",
        f"""log_probs:x labels:targets input_lengths label_lengths:target_lengths blank=0 {_MEAN}
        norm_by_times:=False zero_infinity=False""",
    ),
    f"{F}poisson_nll_loss": like(
        "poisson_nll_loss", f"{_PAIR} log_input=True full=False epsilon:eps=1e-8 {_MEAN}"
    ),
    f"{F}gaussian_nll_loss": like(
        "gaussian_nll_loss", f"{_PAIR} variance:var full=False epsilon:eps=1e-6 {_MEAN}"
    ),
    f"{F}cosine_embedding_loss": like(
        "cosine_embedding_loss", f"input1:x input2:other label:target margin=0 {_MEAN}"
    ),
    f"{F}multi_margin_loss": like("multi_margin_loss", f"{_PAIR} p=1 margin=1.0 weight=None {_MEAN}"),
    f"{F}multi_label_margin_loss": like("multilabel_margin_loss", f"{_PAIR} {_MEAN}"),
    f"{F}multi_label_soft_margin_loss": like("multilabel_soft_margin_loss", f"{_PAIR} weight=None {_MEAN}"),
    f"{F}triplet_margin_with_distance_loss": like(
        "triplet_margin_loss",
        f"input:x positive negative distance_function:=None margin=1.0 swap=False {_MEAN}",
    ),
    f"{F}kl_div": like("kl_div", f"{_PAIR} {_MEAN} log_target=False"),
    f"{F}scaled_dot_product_attention": api(_attention),
    f"{F}flash_attention": api(_flash_attention),
    f"compat.{F}scaled_dot_product_attention": api(_attention_of_heads),
}
