"""OneFlow: the linear family."""

from fuzzops.adapters.adapter import Fused, Gap, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "matmul": """flow.matmul(x, other, transpose_a=transpose_x, transpose_b=transpose_other)
        if transpose_x or transpose_other else flow.matmul(x, other)""",
        "bias_add": Fused(
            "x + (bias if data_format == 'NHWC' else bias.reshape(bias.shape + (1,) * (x.ndim - 2)))",
            kernel="flow._C.bias_add(x, bias, axis=1 if data_format == 'NCHW' else x.ndim - 1)",
        ),
    },
    gaps=(
        Gap(
            "matmul",
            lambda a: (a.transpose_x or a.transpose_other) and 1 in (a.x.ndim, a.other.ndim),
            "the transpose flags are for two matrices",
        ),
    ),
    refusals=(
        Refusal(
            r"\(1 vs 2\)", "two vectors are not multiplied", "matmul", lambda a: a.x.ndim == a.other.ndim == 1
        ),
    ),
)
