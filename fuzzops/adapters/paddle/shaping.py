"""PaddlePaddle: the shaping family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Leniency
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "reshape": "paddle.reshape(x, list(shape))",
        "flatten": "paddle.flatten(x, start_dim, end_dim)",
        "unflatten": "paddle.unflatten(x, dim, sizes)",
        "squeeze": "paddle.squeeze(x, dim)",
        "unsqueeze": "paddle.unsqueeze(x, dim)",
        "transpose": "paddle.transpose(x, dim0, dim1)",
        "permute": "paddle.transpose(x, list(dims))",
        "movedim": "paddle.moveaxis(x, source, destination)",
    },
    variants={
        "reshape": [
            Variant("as Tensor.view", "x.view(list(shape))", lambda a: a.x.strides is None),
            Variant("as Tensor.reshape_", "x.reshape_(list(shape))"),
        ],
        "flatten": [Variant("as Tensor.flatten_", "x.flatten_(start_dim, end_dim)")],
        "squeeze": [Variant("as Tensor.squeeze_", "x.squeeze_(dim)")],
        "unsqueeze": [Variant("as Tensor.unsqueeze_", "x.unsqueeze_(dim)")],
        "permute": [Variant("as Tensor.transpose_", "x.transpose_(list(dims))")],
    },
    exemptions=(
        Leniency(
            "invalid",
            "reshape",
            "a size of 0 is documented to copy that of x",
            lambda a: 0 in a.shape,
            source="paddle.reshape",
        ),
    ),
)
