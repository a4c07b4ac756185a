"""PaddlePaddle: the reduction family."""

from fuzzops import dtypes
from fuzzops.adapters.adapter import Convention, Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{name: f"paddle.{name}(x, dim, keepdim=keepdim, dtype=dtype)" for name in ("sum", "mean", "prod")},
        "amax": "paddle.amax(x, dim, keepdim)",
        "argmax": "paddle.argmax(x, dim, keepdim)",
        "cumsum": "paddle.cumsum(x, dim, dtype)",
    },
    gaps=(
        Gap(
            "sum",
            lambda a: a.dtype == "float64" and a.x.dtype in dtypes.HALVES,
            "dtype is that of the result, and half types are summed in float32 all the same",
        ),
    ),
    conventions=(
        Convention(
            "sum",
            lambda a: {} if a.x.dtype in ("bool", "int32") else {"dtype": a.dtype or a.x.dtype},
            "only bool and int32 are summed in int64",
        ),
        Convention(
            "prod", lambda a: {"dtype": a.dtype or a.x.dtype}, "the result has the dtype of the input"
        ),
        Convention(
            "argmax", lambda _: {"any_tie": True}, "it is not documented which of several maxima wins"
        ),
    ),
)
