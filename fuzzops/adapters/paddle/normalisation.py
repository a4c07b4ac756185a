"""PaddlePaddle: the normalisation family."""

import math

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import HALVES
from fuzzops.core.probes import IN_PLACE

# Paddle's momentum weighs the old value.
_STATISTICS = "running_mean, running_var, weight, bias, training, 1 - momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if axis % x.ndim == 1
    else F.batch_norm(x, {_STATISTICS}, 'NHWC') if axis % x.ndim == x.ndim - 1
    else F.batch_norm(x.moveaxis(axis, 1), {_STATISTICS}).moveaxis(1, axis)"""
_CHANNELS_LAST = "{3: 'NLC', 4: 'NHWC', 5: 'NDHWC'}[x.ndim]"


def _channels_last(function: str, arguments: str) -> list[Variant]:
    template = f"{function}(x.moveaxis(1, -1), {arguments}, {_CHANNELS_LAST}).moveaxis(-1, 1)"
    return [Variant("with channels last", template, lambda a: 3 <= a.x.ndim <= 5)]


FAMILY = Family(
    spellings={
        "softmax": "F.softmax(x, dim, dtype)",
        "log_softmax": "F.log_softmax(x, dim, dtype)",
        "layer_norm": """F.layer_norm(x, list(normalized_shape),
        weight if weight is None or weight.ndim == 1 else weight.flatten(),
        bias if bias is None or bias.ndim == 1 else bias.flatten(), eps)""",
        "batch_norm": f"({_BATCH_NORM}), running_mean, running_var",
        "batch_norm_relu": Fused(
            f"F.relu({_BATCH_NORM}), running_mean, running_var",
            kernel="""tuple(paddle._C_ops.fused_batch_norm_act(
            x, weight, bias, running_mean, running_var, 1 - momentum, eps, 'relu')[:3])""",
            # It wraps cuDNN's persistent kernel, which has these demands.
            when=lambda a: (
                (a.x.dtype, a.x.ndim, a.axis % 4, a.x.shape[-1] % 4) == ("float16", 4, 3, 0)
                and a.training
                and None not in (a.weight, a.bias)
            ),
        ),
        "instance_norm": "F.instance_norm(x, weight=weight, bias=bias, eps=eps)",
        "group_norm": "F.group_norm(x, num_groups, epsilon=eps, weight=weight, bias=bias)",
        "rms_norm": "F.rms_norm(x, list(normalized_shape), weight, eps)[0]",
        "local_response_norm": "F.local_response_norm(x, size, alpha, beta, k)",
        "normalize": "F.normalize(x, p, dim, eps)",
        "cosine_similarity": "F.cosine_similarity(x, other, dim, eps)",
        "pairwise_distance": "F.pairwise_distance(x, other, p, eps, keepdim)",
    },
    out="softmax normalize",
    variants={
        "softmax": [Variant(IN_PLACE, "F.softmax_(x, dim)", lambda a: a.dtype is None)],
        "group_norm": _channels_last("F.group_norm", "num_groups, float(eps), weight, bias"),
        "local_response_norm": _channels_last("F.local_response_norm", "size, alpha, beta, k"),
    },
    exemptions=(
        Gap("batch_norm batch_norm_relu", lambda a: a.probe == "invalid axis", "there is no axis argument"),
        Gap("instance_norm", lambda a: a.running_mean is not None, "running statistics are obsolete"),
        Gap("cosine_similarity", lambda a: a.x.ndim != a.other.ndim, "the axis is one of each operand"),
        Gap(
            "instance_norm",
            lambda a: a.x.dtype in HALVES and (a.weight or a.bias),
            "the parameters of a half x must be float32",
        ),
        Gap(
            "pairwise_distance triplet_margin_loss",
            lambda a: a.eps == 0 and any(tensor.requires_grad for tensor in tensors_of(a)),
            "epsilon is what keeps backward from dividing by zero",
        ),
        Gap("rms_norm", lambda a: a.eps is None, "eps must be a number"),
        Gap(
            "softmax log_softmax",
            lambda a: not a.x.ndim and not math.isfinite(a.x.values),
            "the result for a 0-d tensor is a constant by definition",
        ),
        Gap(
            "batch_norm batch_norm_relu", lambda a: a.running_mean is None, "running statistics are required"
        ),
        Convention(
            "batch_norm batch_norm_relu",
            lambda _: {"biased_running_var": True},
            "the running variance follows the biased variance of the batch",
        ),
        Convention(
            """batch_norm batch_norm_relu instance_norm layer_norm group_norm rms_norm local_response_norm
            normalize pairwise_distance""",
            lambda _: {"float32_attributes": True},
            "epsilon, momentum, scales and exponents are declared as float attributes",
        ),
        Convention(
            "cosine_similarity",
            lambda _: {"clamps_product": True, "float32_attributes": True},
            "eps is the least product of the two norms",
        ),
        Refusal(
            "Expected every dim's size to be larger", "only the batch may be empty", "local_response_norm"
        ),
        Refusal(
            r"'begin_norm_axis' .* should be greater than zero", "x must have a batch axis", "layer_norm"
        ),
        Refusal(r"'epsilon' .* should be between", "epsilon is at most 0.001", "layer_norm"),
    ),
)
