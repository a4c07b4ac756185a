"""PaddlePaddle: the splitting family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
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
        Leniency(
            "invalid",
            "split",
            "one size may be -1, and is then inferred",
            lambda a: isinstance(a.size, tuple) and min(a.size) == -1,
        ),
        Gap(
            "split",
            lambda a: isinstance(a.size, int) and not a.x.size and not a.x.shape[a.dim],
            "the number of parts of an empty axis is left open",
        ),
        Gap(
            "narrow",
            lambda a: a.x.requires_grad and a.x.overlaps,
            "it is built on as_strided, whose gradient may go to any of the elements that share a place",
        ),
        Refusal(
            "must be evenly divisible|less than or equal to the size",
            "the chunks must be of one size",
            "chunk",
            lambda a: a.x.shape[a.dim] % a.chunks,
        ),
    ),
)
