"""PaddlePaddle: double backward, and the inference of shapes."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms

FAMILY = Family(
    transforms=Transforms(
        vjp="paddle_vjp(function, inputs, upstreams, again=True)",
        outer_vjp="paddle_vjp(function, inputs, upstreams, again=False)",
        runners=("fuzzops.runners.paddle_autograd",),
    ),
    metadata=Metadata(
        descriptions=(
            Description(
                "metadata by inference", "inferred_metadata(program, inputs, stored, dynamic)", ("static",)
            ),
        ),
        runners=("fuzzops.runners.paddle_metadata",),
    ),
)
