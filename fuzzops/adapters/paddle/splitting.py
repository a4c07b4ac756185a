"""PaddlePaddle: the splitting family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Leniency, Refusal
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
    exemptions=(
        Refusal(
            "split_size_or_sections must be greater than 0",
            "the size must be positive",
            "split",
            lambda a: a.size == 0,
            source="any number of parts of size 0 make up an empty axis, so there is no one answer",
        ),
        Leniency(
            "invalid",
            "split",
            "one size may be -1, and is then inferred",
            lambda a: isinstance(a.size, tuple) and min(a.size) == -1,
            source="the example of paddle.split",
        ),
        Refusal(
            "must be evenly divisible|less than or equal to the size",
            "the chunks must be of one size",
            "chunk",
            lambda a: a.x.shape[a.dim] % a.chunks,
            source="paddle.chunk and paddle.split: the parts are equal",
        ),
    ),
)
