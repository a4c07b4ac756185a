"""From the name of one of Paddle's operators to that of its function. Many are in its op_compat.yaml."""

import re

from fuzzops.workloads.apis.api import aliases

# Each is applied in turn.
_RULES = (
    (r"^api_|_op$|_v\d$", ""),
    (r"^(reshape|transpose|squeeze|unsqueeze|flatten)2$", r"\1"),
    (r"^reduce_(sum|mean|prod|a?max|a?min|all|any)$", r"\1"),
    (r"^depthwise_(conv)", r"\1"),
    (r"^conv_transpose(\dd)$", r"conv\1_transpose"),
    (r"^(max|avg)_?pool_?(\dd)$", r"\1_pool\2"),
    (r"^(batch_norm|instance_norm|sync_batch_norm)_?\dd$", r"\1"),
    (r"^(\w+)_interp$", r"resize_\1"),
    (r"^unpool(\dd)$", r"max_unpool\1"),
)
_ELEMENTWISE = aliases(
    """add sub:subtract mul:multiply div:divide floordiv:floor_divide mod:remainder max:maximum min:minimum
    pow fmax fmin heaviside sum:add_n""",
    "elementwise_",
)
_RENAMED = aliases(
    """determinant:det slogdeterminant:slogdet kldiv_loss:kl_div bce_loss:binary_cross_entropy
    where_index:nonzero fill_constant:full fill_any_like:full_like fill_zeros_like:zeros_like
    flatten_contiguous_range:flatten lookup_table:embedding grid_sampler:grid_sample crop_tensor:crop
    bilinear_tensor_product:bilinear unpool:max_unpool2d range:arange dropout_nd:dropout
    deformable_conv:deform_conv2d warpctc:ctc_loss graph_send_ue_recv:send_ue_recv graph_send_uv:send_uv
    cross_entropy_with_softmax:softmax_with_cross_entropy
    fused_batch_norm_act:batch_norm_relu fused_batch_norm_relu:batch_norm_relu"""
)


def function_name(operator: str) -> str:
    for pattern, replacement in _RULES:
        operator = re.sub(pattern, replacement, operator)
    return _ELEMENTWISE.get(operator) or _RENAMED.get(operator, operator)
