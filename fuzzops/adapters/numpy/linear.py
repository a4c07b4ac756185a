"""NumPy: the linear family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "matmul": """(x.swapaxes(-1, -2) if transpose_x else x)
        @ (other.swapaxes(-1, -2) if transpose_other else other)""",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))"
        ),
    },
)
