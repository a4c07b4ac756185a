"""PaddlePaddle: the repeating family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import highest_rank
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "expand": "paddle.expand(x, list(size))",
        "repeat": "paddle.tile(x, list(repeats))",
        "repeat_interleave": "paddle.repeat_interleave(x, repeats, dim)",
        "broadcast_tensors": "paddle.broadcast_tensors(list(tensors))",
        "meshgrid": "paddle.meshgrid(*tensors, indexing=indexing)",
    },
    variants={
        "expand": [
            Variant(
                "as expand_as",
                "paddle.expand_as(x, paddle.empty(list(size), x.dtype))",
                lambda a: -1 not in a.size,
            )
        ],
    },
    exemptions=(
        Refusal(
            "must not be greater than 7",
            "the rank is limited",
            "repeat",
            lambda a: len(a.repeats) > 7,
            source="paddle.tile",
        ),
        Refusal(
            "must not be greater than 8",
            "the rank is limited",
            "expand",
            lambda a: len(a.size) > 8,
            source="paddle.expand",
        ),
        Refusal(
            "Target tensor rank out of range",
            "the rank is limited",
            "broadcast_tensors",
            lambda a: highest_rank(a) > 5,
            source="paddle.broadcast_tensors: input",
        ),
    ),
)
