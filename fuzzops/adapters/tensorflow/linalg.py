"""TensorFlow: linear algebra."""

from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX

# The eigensolvers read the lower triangle.
_LOWER = "tf.linalg.adjoint(x) if uplo == 'U' else x"
_TRANSPOSED = "tf.linalg.matrix_transpose(x) if transpose else x"

FAMILY = Family(
    spellings={
        **{op: f"tf.linalg.{op}(x)" for op in ("det", "inv")},
        **{op: f"tf.linalg.{op}({_LOWER})" for op in ("eigh", "eigvalsh")},
        "slogdet": "tuple(tf.linalg.slogdet(x))[::-1]",
        "cholesky": "tf.linalg.adjoint(tf.linalg.cholesky(x)) if upper else tf.linalg.cholesky(x)",
        "cholesky_solve": "tf.linalg.cholesky_solve(tf.linalg.adjoint(factor) if upper else factor, x)",
        "solve": "tf.linalg.solve(x, other)",
        "solve_triangular": f"tf.linalg.triangular_solve({_TRANSPOSED}, other, lower=upper == transpose)",
        "qr": "tf.linalg.qr(x).r if mode == 'r' else tuple(tf.linalg.qr(x, mode == 'complete'))",
        "svd": "(lambda s, u, v: (u, s, tf.linalg.adjoint(v)))(*tf.linalg.svd(x, full_matrices))",
        "svdvals": "tf.linalg.svd(x, compute_uv=False)",
        "pinv": "tf.linalg.pinv(x, rtol)",
        "lstsq": "tf.linalg.lstsq(x, other, fast=False)",
        "lu_factor": "(lambda lu, order: (lu, row_swaps(order)))(*tf.linalg.lu(x))",
    },
    exemptions=(
        Gap(
            "solve solve_triangular",
            lambda a: not a.left,
            "it solves only from the left",
            source="tf.linalg.solve and tf.linalg.triangular_solve",
        ),
        Gap(
            "solve",
            lambda a: a.x.shape[:-1] != a.other.shape[:-1],
            "the right-hand sides are matrices, and do not broadcast",
            source="tf.linalg.solve: rhs",
        ),
        Gap(
            "solve_triangular",
            lambda a: a.unitriangular,
            "the diagonal is always read",
            source="tf.linalg.triangular_solve",
        ),
        Gap(
            "slogdet eigh eigvalsh",
            dtypes=COMPLEX,
            reason="real results have the complex dtype of the input",
            source="tf.linalg.slogdet and tf.raw_ops.SelfAdjointEigV2",
        ),
        Gap("pinv", lambda a: a.hermitian, "there is no such option", source="tf.linalg.pinv"),
        Refusal(
            r"must have `float`-like `dtype`",
            "it takes only real matrices",
            "pinv",
            dtypes=COMPLEX,
            source="tf.linalg.pinv",
        ),
        Refusal(
            r"Gradient not defined for fast=False",
            "the stable method has no backward",
            "lstsq",
            source="tf.no_gradient: an op whose gradient is not implemented must raise",
        ),
        Refusal(
            r"svd gradient is not implemented",
            "full factors have no backward",
            "svd",
            lambda a: a.full_matrices and abs(a.x.shape[-2] - a.x.shape[-1]) > 1,
            source="two or more further singular vectors may be any basis of their space",
        ),
        Gap(
            "lu_factor",
            lambda a: len(set(a.x.shape[-2:])) > 1,
            "the matrices are square",
            source="tf.linalg.lu",
        ),
    ),
)
