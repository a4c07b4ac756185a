"""OneFlow: the normalisation family."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import Convention, Fused, Gap, Refusal
from fuzzops.adapters.family import Family

_NORMALIZATION = """moving_mean=running_mean, moving_variance=running_var,
    gamma=weight, beta=bias, axis=axis % x.ndim, epsilon=eps, momentum=momentum, is_training=training"""
_STATISTICS = "running_mean, running_var, weight, bias, training, momentum, eps"
# The CPU kernels implement axis 1 only. Elsewhere a missing weight or bias is made up for axis 1 only.
_BATCH_NORM = f"""(F.batch_norm(x, {_STATISTICS}) if axis % x.ndim == 1
    else F.batch_norm(x.transpose(axis, 1), {_STATISTICS}).transpose(axis, 1)
        if device == 'cpu' or weight is None or bias is None
    else flow._C.normalization(x, {_NORMALIZATION}))"""


def _with_statistics(result: str) -> str:
    return f"{result} if running_mean is None else ({result}, running_mean, running_var)"


FAMILY = Family(
    spellings={
        "softmax": "flow.softmax(x, dim)",
        "log_softmax": "flow.log_softmax(x, dim)",
        "layer_norm": "F.layer_norm(x, normalized_shape, weight, bias, eps)",
        "batch_norm": _with_statistics(_BATCH_NORM),
        "batch_norm_relu": Fused(
            _with_statistics(f"flow.relu({_BATCH_NORM})"),
            kernel=_with_statistics(f"flow._C.normalization_add_relu(x, {_NORMALIZATION})"),
            when=lambda a: None not in (a.weight, a.bias) and (a.axis % a.x.ndim == 1 or a.device != "cpu"),
        ),
    },
    gaps=(Gap("softmax log_softmax", lambda a: a.dtype, "there is no dtype argument"),),
    conventions=(
        Convention(
            "batch_norm batch_norm_relu",
            lambda _: {"float32_attributes": True},
            "epsilon and momentum are declared as float attributes",
        ),
    ),
    refusals=(
        Refusal(
            r"Input tensor dim must greater than normalized dim", "x must have a batch axis", "layer_norm"
        ),
        Refusal(
            r"InferDataType Failed",
            "half inputs do not take float32 parameters here",
            "batch_norm batch_norm_relu",
            lambda a: a.x.dtype in dtypes.HALVES,
        ),
    ),
)
