"""PaddlePaddle: the normalisation family."""

import math

from fuzzops.adapters.adapter import Convention, Fused, Gap, Refusal
from fuzzops.adapters.family import Family

# Paddle's momentum weighs the old value.
_STATISTICS = "running_mean, running_var, weight, bias, training, 1 - momentum, eps"
_BATCH_NORM = f"""F.batch_norm(x, {_STATISTICS}) if axis % x.ndim == 1
    else F.batch_norm(x, {_STATISTICS}, 'NHWC') if axis % x.ndim == x.ndim - 1
    else F.batch_norm(x.moveaxis(axis, 1), {_STATISTICS}).moveaxis(1, axis)"""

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
    },
    gaps=(
        Gap(
            "softmax log_softmax",
            lambda a: not a.x.ndim and not math.isfinite(a.x.values),
            "the result for a 0-d tensor is a constant by definition",
        ),
        Gap(
            "batch_norm batch_norm_relu", lambda a: a.running_mean is None, "running statistics are required"
        ),
    ),
    conventions=(
        Convention(
            "batch_norm batch_norm_relu",
            lambda _: {"biased_running_var": True},
            "the running variance follows the biased variance of the batch",
        ),
        Convention(
            "batch_norm batch_norm_relu layer_norm",
            lambda _: {"float32_attributes": True},
            "epsilon and momentum are declared as float attributes",
        ),
    ),
    refusals=(
        Refusal(
            r"'begin_norm_axis' .* should be greater than zero", "x must have a batch axis", "layer_norm"
        ),
        Refusal(r"'epsilon' .* should be between", "epsilon is at most 0.001", "layer_norm"),
    ),
)
