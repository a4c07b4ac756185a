"""PyTorch: recurrent layers and cells."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.recurrent import recurrent_spellings

FAMILY = Family(spellings=recurrent_spellings("torch"))
