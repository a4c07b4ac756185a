"""NumPy: chains of products, and the norms and statistics of matrices."""

from fuzzops.adapters import numpy_matrices
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings=numpy_matrices.spellings("np"),
    exemptions=(
        *numpy_matrices.EXEMPTIONS,
        Gap(
            "matrix_rank",
            lambda a: a.atol is not None and (a.rtol is not None or not a.atol),
            "there is one tolerance, and an absolute one of zero replaces the default",
            source="numpy.linalg.matrix_rank: tol and rtol",
        ),
    ),
)
