"""ONNX Runtime: losses."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_ARGUMENTS = "x, target, weight, ignore_index=ignore_index, reduction=reduction"

FAMILY = Family(
    spellings={
        "nll_loss": f"op.NegativeLogLikelihoodLoss({_ARGUMENTS})",
        "cross_entropy": f"op.SoftmaxCrossEntropyLoss({_ARGUMENTS})",
    },
    exemptions=(
        Gap(
            "nll_loss cross_entropy",
            lambda a: a.x.ndim < 2,
            "x must have a batch axis",
            source="ONNX NegativeLogLikelihoodLoss: input, and SoftmaxCrossEntropyLoss: scores",
        ),
        Gap(
            "cross_entropy",
            lambda a: a.target is None or a.label_smoothing,
            "labels are single classes",
            source="ONNX SoftmaxCrossEntropyLoss: labels",
        ),
    ),
)
