"""PaddlePaddle: the creation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "empty": """(new := paddle.empty(list(shape), dtype, requires_grad=requires_grad)),
            not new.stop_gradient""",
        "cast": "paddle.cast(x, dtype)",
        "cast_scale": Fused("paddle.cast(x, dtype) * scale"),
    },
)
