"""OneFlow: the normalisation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core import dtypes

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


def _module(constructor: str) -> str:
    """A module's result with the case's own tensors for parameters, so that gradients reach them."""
    return f"[m := flow.nn.{constructor}, vars(m).update(weight=weight, bias=bias), m(x)][-1]"


_INSTANCE_NORM = " else ".join(
    _module(f"InstanceNorm{rank - 2}d(x.shape[1], eps)") + (f" if x.ndim == {rank}" if rank < 5 else "")
    for rank in (3, 4, 5)
)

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
        "instance_norm": _INSTANCE_NORM,
        "group_norm": _module("GroupNorm(num_groups, x.shape[1], eps, affine=weight is not None)"),
        "rms_norm": """flow._C.rms_layer_norm(x, weight, eps)
        if device == 'cpu' and weight is not None and len(normalized_shape) == 1
        else flow._C.rms_norm(x, weight, normalized_shape, eps)""",
        "normalize": "F.normalize(x, p, dim, eps)",
        "cosine_similarity": "F.cosine_similarity(x, other, dim, eps)",
        "pairwise_distance": "F.pairwise_distance(x, other, p=p, eps=eps, keepdim=keepdim)",
    },
    exemptions=(
        Gap(
            "softmax log_softmax",
            lambda a: a.dtype,
            "there is no dtype argument",
            source="the signatures of flow.softmax and flow.log_softmax",
        ),
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.probe == "invalid axis",
            "there is no axis argument",
            source="the signature of F.batch_norm",
        ),
        Gap(
            "rms_norm",
            lambda a: a.probe == "invalid shape",
            "the form for the CPU takes no shape",
            devices="cpu",
            source="oneflow/core/functional/functional_api.yaml.h: RMSLayerNormalization",
        ),
        Gap(
            "rms_norm",
            lambda a: a.eps is None,
            "eps must be a number",
            source="oneflow/core/functional/functional_api.yaml.h: RMSNorm",
        ),
        Gap(
            "group_norm instance_norm",
            lambda a: (a.weight is None) != (a.bias is None) or a.probe == "invalid shape",
            "the module makes its own weight and bias, both or neither",
            source="the signatures of flow.nn.GroupNorm and InstanceNorm2d",
        ),
        Gap(
            "instance_norm",
            lambda a: a.running_mean is not None,
            "the module is given no running statistics",
            source="the signature of flow.nn.InstanceNorm2d",
        ),
        Convention(
            "batch_norm batch_norm_relu rms_norm normalize pairwise_distance",
            lambda _: {"float32_attributes": True},
            "epsilon, momentum and p are declared as float attributes",
            source="oneflow/core/functional/functional_api.yaml.h",
        ),
        Convention(
            "cosine_similarity",
            lambda _: {"clamps_product": True},
            "eps is the least product of the two norms",
            source="the formula of F.cosine_similarity",
        ),
        Refusal(
            "only supports the float, double|expected common dtype to be floating point",
            "norms take float32 and float64",
            "normalize cosine_similarity pairwise_distance",
            dtypes=dtypes.HALVES,
            source="flow.linalg.vector_norm, the norm in their formulas: float and double",
        ),
        Refusal(
            r"Input tensor dim must greater than normalized dim",
            "x must have a batch axis",
            "layer_norm",
            lambda a: a.x.ndim == len(a.normalized_shape),
            source="flow.nn.LayerNorm: Shape",
        ),
    ),
)
