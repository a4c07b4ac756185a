"""PyTorch: the shuffling family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "pixel_shuffle": "F.pixel_shuffle(x, factor)",
        "pixel_unshuffle": "F.pixel_unshuffle(x, factor)",
        "channel_shuffle": "F.channel_shuffle(x, groups)",
    },
)
