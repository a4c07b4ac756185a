"""OneFlow: the shuffling family."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={"pixel_shuffle": "flow.nn.PixelShuffle(factor)(x)"},
    exemptions=(Refusal("Only Accept 4D Tensor", "x must have four axes", "pixel_shuffle"),),
)
