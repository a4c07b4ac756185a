"""TensorFlow: general eigenproblems, and the exponential, norms and rank of matrices."""

from fuzzops.adapters import eigenvalues
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX

FAMILY = Family(
    spellings={
        "eig": "tuple(tf.linalg.eig(x))",
        "eigvals": "tf.linalg.eigvals(x)",
        "matrix_exp": "tf.linalg.expm(x)",
        "matrix_norm": "tf.norm(x, ord, dim, keepdim)",
        "matrix_rank": "tf.cast(tf.linalg.matrix_rank(x, atol), tf.int64)",
    },
    exemptions=(
        eigenvalues.no_derivative_if_repeated(r"Input matrix is not invertible"),
        Gap(
            "matrix_norm",
            lambda a: a.ord not in ("fro", 1, 2, float("inf")) or a.x.dtype in COMPLEX,
            "there are four norms of matrices, and the result has the dtype of the input",
            source="tf.norm: ord and Returns",
        ),
        Gap(
            "matrix_rank",
            lambda a: a.rtol is not None or a.atol == 0 or a.x.dtype in COMPLEX,
            "it takes real matrices, and an absolute tolerance that replaces the default",
            source="tf.linalg.matrix_rank: a and tol",
        ),
    ),
)
