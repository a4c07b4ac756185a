"""ONNX Runtime: the normalisation family."""

from typing import Any

from fuzzops.adapters.exemptions import Convention, Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.norms import norm_is_floored
from fuzzops.adapters.onnxruntime._broadcasting import broadcasts_to


def _given(name: str, default: int, shape: str = "x.shape[1:2]", dtype: str = "x.dtype") -> str:
    return f"filled({shape}, {default}, {dtype}) if {name} is None else {name}"


# Unless told otherwise, these operators are specified to compute in float32.
_STASH = "stash_type=type_code(accumulator(x))"
_ROWS = f"axis=-len(normalized_shape), epsilon=float(eps), {_STASH}"
_ROW_WEIGHT = _given("weight", 1, "normalized_shape")
_AFFINE = f"{_given('weight', 1)}, {_given('bias', 0)}"
_STATISTICS = ", ".join(
    _given(name, default, dtype="accumulator(x)")
    for name, default in (("weight", 1), ("bias", 0), ("running_mean", 0), ("running_var", 1))
)
_BATCH_NORM = f"op.BatchNormalization(x, {_STATISTICS}, epsilon=float(eps)"
_TRAINING = f"{_BATCH_NORM}, momentum=1.0 - momentum, training_mode=1, outputs=3)"
_WITH_STATISTICS = f"""({_BATCH_NORM}), running_mean, running_var) if not training
    else {_TRAINING}[0] if running_mean is None else {_TRAINING}"""


def _weights_broadcast(a: Any) -> bool:
    shapes = [a.weight.shape if a.weight else a.normalized_shape]
    shapes += [bias.shape] if (bias := getattr(a, "bias", None)) else []
    return len(a.normalized_shape) <= a.x.ndim and all(broadcasts_to(shape, a.x.shape) for shape in shapes)


FAMILY = Family(
    spellings={
        "softmax": "op.Softmax(cast_to(x, dtype) if dtype else x, axis=dim)",
        "log_softmax": "op.LogSoftmax(cast_to(x, dtype) if dtype else x, axis=dim)",
        "layer_norm": f"op.LayerNormalization(x, {_ROW_WEIGHT}, bias, {_ROWS})",
        "rms_norm": f"op.RMSNormalization(x, {_ROW_WEIGHT}, {_ROWS})",
        "group_norm": f"""op.GroupNormalization(
        x, {_AFFINE}, num_groups=num_groups, epsilon=float(eps), {_STASH})""",
        "instance_norm": f"op.InstanceNormalization(x, {_AFFINE}, epsilon=float(eps))",
        "batch_norm": _WITH_STATISTICS,
        "batch_norm_relu": f"rectified_first({_WITH_STATISTICS})",
        "local_response_norm": "op.LRN(x, size=size, alpha=float(alpha), beta=float(beta), bias=float(k))",
        "normalize": "op.LpNormalization(x, axis=dim, p=int(p))",
    },
    exemptions=(
        Gap(
            "softmax log_softmax",
            lambda a: not a.x.ndim,
            "a 0-d tensor has no axis",
            source="ONNX Softmax and LogSoftmax: axis",
        ),
        Gap(
            "rms_norm",
            lambda a: a.eps is None,
            "epsilon does not follow the dtype",
            source="ONNX RMSNormalization: epsilon",
        ),
        Gap(
            "instance_norm",
            lambda a: a.running_mean is not None,
            "there are no running statistics",
            source="ONNX InstanceNormalization",
        ),
        Gap(
            "batch_norm batch_norm_relu",
            lambda a: a.axis not in (1, 1 - a.x.ndim),
            "channels are axis 1",
            source="ONNX BatchNormalization: X",
        ),
        Gap(
            "local_response_norm",
            lambda a: a.size % 2 == 0,
            "an even window lies on the other side",
            source="ONNX LRN: its region",
        ),
        Convention(
            "layer_norm rms_norm group_norm instance_norm batch_norm batch_norm_relu local_response_norm",
            lambda _: {"float32_attributes": True},
            "epsilon, momentum, scales and exponents are float attributes",
            source="ONNX LayerNormalization, BatchNormalization, LRN and the like: their attributes",
        ),
        Convention(
            "batch_norm batch_norm_relu",
            lambda _: {"biased_running_var": True},
            "the running variance follows the population variance of the batch",
            source="ONNX BatchNormalization: running_var",
        ),
        Leniency(
            "invalid",
            "layer_norm rms_norm",
            "only an axis is given, and weights broadcast",
            _weights_broadcast,
            source="ONNX LayerNormalization and RMSNormalization",
        ),
        Refusal(
            r"must be at least 1, got 0",
            "a row must not be empty",
            "layer_norm rms_norm",
            lambda a: 0 in a.normalized_shape,
            source="ONNX ReduceMean, by which both are defined: the mean of nothing is undefined",
        ),
        Gap(
            "normalize", lambda a: a.p not in (1, 2), "the order is 1 or 2", source="ONNX LpNormalization: p"
        ),
        Gap("normalize", norm_is_floored, "there is no eps", source="ONNX LpNormalization"),
    ),
)
