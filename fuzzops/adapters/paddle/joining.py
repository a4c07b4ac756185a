"""PaddlePaddle: the joining family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "cat": "paddle.concat(list(tensors), dim)",
        "stack": "paddle.stack(list(tensors), dim)",
        "hstack": "paddle.hstack(list(tensors))",
        "vstack": "paddle.vstack(list(tensors))",
        "dstack": "paddle.dstack(list(tensors))",
    },
    out="cat stack",
)
