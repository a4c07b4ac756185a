"""OneFlow: the shuffling family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={"pixel_shuffle": "flow.nn.PixelShuffle(factor)(x)"},
)
