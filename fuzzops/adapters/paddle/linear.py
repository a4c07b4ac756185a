"""PaddlePaddle: the linear family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "matmul": "paddle.matmul(x, other, transpose_x, transpose_other)",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape([*bias.shape] + [1] * (x.ndim - 2)))"
        ),
    },
)
