"""PaddlePaddle: fractional pooling."""

from typing import Any

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import needs_batch
from fuzzops.core.tensor import Tensor

_RANKS = {"fractional_max_pool2d": 2, "fractional_max_pool3d": 3}


def _has_a_lone_window(a: Any) -> bool:
    axes = zip(a.x.shape[-len(a.kernel_size) :], a.kernel_size, a.output_size, strict=True)
    return any(count == 1 and size > kernel for size, kernel, count in axes)


FAMILY = Family(
    spellings={op: f"F.{op}(x, output_size, kernel_size, samples, return_indices)" for op in _RANKS},
    exemptions=(
        *(needs_batch(op, rank) for op, rank in _RANKS.items()),
        Gap(
            _RANKS,
            lambda a: isinstance(a.samples, Tensor) or not a.samples,
            "there is one sample for all planes, which must be above zero",
            source="F.fractional_max_pool2d: random_u",
        ),
        Gap(
            _RANKS,
            _has_a_lone_window,
            "a single window may lie anywhere in a longer axis",
            source="mathematics: the step is the room over one less than the number of windows",
        ),
        Convention(
            _RANKS,
            lambda _: {"index_dtype": "int32", "float32_steps": True},
            "the mask is int32, and the sample a float32",
            source="F.max_unpool2d: indices; the C++ API declares random_u as float, in "
            "paddle/phi/api/include/api.h",
        ),
    ),
)
