"""PaddlePaddle: the shaping family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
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
        Gap(
            "reshape",
            lambda a: any(
                size == 0 and a.x.shape[axis : axis + 1] != (0,) for axis, size in enumerate(a.shape)
            ),
            "a size of 0 is documented to copy that of x",
        ),
        Gap("unflatten", lambda a: 0 in a.sizes, "a size of 0 means to copy one of x, as in reshape"),
        Refusal("list index out of range", "x must have an axis", "transpose", lambda a: not a.x.ndim),
        Refusal(
            "can not be viewed|cannot reshape tensor of 0 elements",
            "0-d and empty tensors have no views",
            "reshape",
            lambda a: a.probe == "as Tensor.view" and not (a.x.ndim and a.x.size),
        ),
        Leniency(
            "invalid",
            "permute",
            "trailing axes may be left out, and stay where they are",
            lambda a: len(a.dims) < a.x.ndim,
        ),
    ),
)
