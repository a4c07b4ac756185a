"""PaddlePaddle: double backward, and the inference of shapes."""

from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms
from fuzzops.core.probes import SECOND_DERIVATIVE

_VJP = "paddle_vjp(function, inputs, upstreams, create_graph=True)"

FAMILY = Family(
    runners=(
        "fuzzops.runners.paddle_autograd",
        "fuzzops.runners.paddle_metadata",
    ),
    exemptions=(
        Refusal(
            r"The Op \w+ doesn't have any grad op|grad grad only supports|double_grad only support",
            "the operator's backward has no derivative",
            when=probed_by(SECOND_DERIVATIVE),
            source="such an op declares itself once differentiable, and tells the caller to set "
            "create_graph=False",
        ),
    ),
    transforms=Transforms(
        vjp=_VJP,
        outer_vjp="paddle_vjp(function, inputs, upstreams)",
        of_kernels=Transforms(
            vjp=_VJP, outer_vjp="paddle_vjp(function, inputs, upstreams, allow_unused=False)"
        ),
    ),
    metadata=Metadata(
        descriptions=(
            Description("metadata by inference", "inferred_metadata(program, inputs, dynamic)", ("static",)),
        ),
    ),
)
