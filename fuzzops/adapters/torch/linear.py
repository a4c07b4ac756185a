"""PyTorch: the linear family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "matmul": "torch.matmul(x.mT if transpose_x else x, other.mT if transpose_other else other)",
        "bias_add": Fused("x + (bias if data_format == 'NHWC' else bias.view((-1,) + (1,) * (x.ndim - 2)))"),
    },
)
