"""OneFlow: the shuffling family."""

from fuzzops.adapters.adapter import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={"pixel_shuffle": "flow.nn.PixelShuffle(factor)(x)"},
    refusals=(Refusal("Only Accept 4D Tensor", "x must have four axes", "pixel_shuffle"),),
)
