"""NumPy: chains of products, and the norms and statistics of matrices."""

from fuzzops.adapters import numpy_matrices
from fuzzops.adapters.family import Family

FAMILY = Family(spellings=numpy_matrices.spellings("np"), exemptions=numpy_matrices.EXEMPTIONS)
