"""PaddlePaddle: the shuffling family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_NUMBERS = {"pixel_shuffle": "factor", "pixel_unshuffle": "factor", "channel_shuffle": "groups"}

FAMILY = Family(
    spellings={op: f"F.{op}(x, {number})" for op, number in _NUMBERS.items()},
    variants={
        op: [
            Variant("as NHWC", f"F.{op}(x.transpose([0, 2, 3, 1]), {number}, 'NHWC').transpose([0, 3, 1, 2])")
        ]
        for op, number in _NUMBERS.items()
    },
    exemptions=(
        Gap(
            " ".join(_NUMBERS),
            lambda a: a.x.ndim != 4 and not is_invalid(a),
            "x is documented to have four axes",
            source="F.pixel_shuffle, pixel_unshuffle and channel_shuffle: x",
        ),
    ),
)
