"""PaddlePaddle: the normalisation family."""

import math
from itertools import combinations
from typing import Any

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Convention, Gap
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


def _may_divide_by_zero(a: Any) -> bool:
    """Whether a gradient is wanted, and two of the operands have an equal element."""
    tensors = tensors_of(a)
    pairs = combinations((tensor.values for tensor in tensors), 2)
    return any(t.requires_grad for t in tensors) and any((one == other).any() for one, other in pairs)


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
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.probe == "invalid axis",
            "there is no axis argument",
            source="the signature of F.batch_norm",
        ),
        Gap(
            "instance_norm",
            lambda a: a.running_mean is not None,
            "running statistics are obsolete",
            source="F.instance_norm: running_mean",
        ),
        Gap(
            "cosine_similarity",
            lambda a: a.x.ndim != a.other.ndim and not -min(a.x.ndim, a.other.ndim) <= a.dim < 0,
            "the axis is one of each operand",
            source="F.cosine_similarity: axis",
        ),
        Gap(
            "instance_norm",
            lambda a: a.x.dtype in HALVES and (a.weight or a.bias),
            "the parameters of a half x must be float32",
            devices="!cpu",
            source="F.instance_norm documents only float32 and float64",
        ),
        Gap(
            "pairwise_distance triplet_margin_loss",
            lambda a: a.eps == 0 and _may_divide_by_zero(a),
            "epsilon is what keeps backward from dividing by zero",
            source="F.pairwise_distance and F.triplet_margin_loss: epsilon",
        ),
        Gap("rms_norm", lambda a: a.eps is None, "eps must be a number", source="F.rms_norm: eps"),
        Gap(
            "softmax log_softmax",
            lambda a: not a.x.ndim and not math.isfinite(a.x.values),
            "a 0-d tensor has no axis, and its result is a constant",
            source="F.softmax and F.log_softmax: axis",
        ),
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.running_mean is None,
            "running statistics are required",
            source="the signature of F.batch_norm",
        ),
        Convention(
            "batch_norm batch_norm_relu",
            lambda _: {"biased_running_var": True},
            "the running variance follows the biased variance of the batch",
            lambda a: a.training,
            source="the formulas of paddle.nn.BatchNorm2D",
        ),
        Convention(
            "batch_norm batch_norm_relu instance_norm layer_norm normalize pairwise_distance",
            lambda _: {"float32_attributes": True},
            "epsilon, momentum and p are declared as float attributes",
            source="paddle/phi/api/include/api.h: batch_norm, instance_norm, layer_norm and p_norm",
        ),
        Convention(
            "cosine_similarity",
            lambda _: {"clamps_product": True},
            "eps is the least product of the two norms",
            source="F.cosine_similarity: eps guards the one division",
        ),
    ),
)
