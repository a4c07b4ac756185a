"""PaddlePaddle: the splitting family."""

from fuzzops.adapters.adapter import Leniency, Variant
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "narrow": "paddle.narrow(x, dim, start, length)",
        "unfold": "paddle.unfold(x, dim, size, step)",
        "split": """paddle.compat.split(x, size, dim) if isinstance(size, int)
        else paddle.split(x, list(size), dim)""",
        "chunk": "paddle.chunk(x, chunks, dim)",
        "tensor_split": "paddle.tensor_split(x, sections, dim)",
        "unbind": "paddle.unbind(x, dim)",
    },
    variants={
        "narrow": [
            Variant(
                "as paddle.slice", "paddle.slice(x, [dim], [start], [start + length])", lambda a: a.start >= 0
            )
        ],
        "unbind": [Variant("as paddle.unstack", "paddle.unstack(x, dim)")],
    },
    leniencies=(
        Leniency(
            "invalid",
            "split",
            "one size may be -1, and is then inferred",
            lambda a: isinstance(a.size, tuple) and min(a.size) == -1,
        ),
    ),
)
