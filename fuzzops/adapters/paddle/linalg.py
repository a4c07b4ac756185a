"""PaddlePaddle: linear algebra."""

import numpy as np

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX
from fuzzops.core.probes import OUT

FAMILY = Family(
    spellings={
        **{op: f"paddle.linalg.{op}(x)" for op in ("det", "inv", "svdvals")},
        **{op: f"paddle.linalg.{op}(x, uplo)" for op in ("eigh", "eigvalsh")},
        # Stacked with a complex sign, the logarithm would be complex too.
        "slogdet": """paddle.compat.slogdet(x)[::-1] if x.is_complex()
            else tuple(paddle.linalg.slogdet(x).unbind())[::-1]""",
        "solve": "paddle.linalg.solve(x, other, left)",
        "solve_triangular": "paddle.linalg.triangular_solve(x, other, upper, transpose, unitriangular)",
        "cholesky": "paddle.linalg.cholesky(x, upper)",
        "cholesky_solve": "paddle.linalg.cholesky_solve(x, factor, upper)",
        "cholesky_inverse": "paddle.linalg.cholesky_inverse(x, upper)",
        "lu_factor": "paddle.linalg.lu(x)",
        "matrix_power": "paddle.linalg.matrix_power(x, n)",
        "qr": "paddle.linalg.qr(x, mode)",
        "svd": "paddle.linalg.svd(x, full_matrices)",
        "pinv": """paddle.linalg.pinv(x, hermitian=hermitian) if rtol is None
            else paddle.linalg.pinv(x, rtol, hermitian)""",
        "lstsq": "paddle.linalg.lstsq(x, other)[0]",
    },
    out="solve svd",
    variants={
        "slogdet": [
            Variant("as paddle.compat.slogdet", "paddle.compat.slogdet(x)[::-1]"),
            Variant(OUT, "paddle.compat.slogdet(x, out=out[::-1])"),
        ]
    },
    exemptions=(
        Refusal(
            r"Input is not invertible",
            "a singular matrix has no derivative",
            "slogdet",
            lambda a: (np.linalg.cond(np.nan_to_num(a.x.values, posinf=0, neginf=0)) > 1e3).any(),
            source="log|det x| has a pole at a singular matrix",
        ),
        Refusal(
            r"Only support x and y have the same dtype",
            "lstsq is documented for real matrices",
            "lstsq",
            dtypes=COMPLEX,
            source="paddle.linalg.lstsq: x",
        ),
        Gap(
            "svd",
            lambda a: a.full_matrices and 0 in a.x.shape[-2:],
            "the sides are documented to be positive, so no basis is promised for an empty matrix",
            source="paddle.linalg.svd: x",
        ),
        Gap(
            "cholesky_inverse",
            lambda a: a.x.ndim > 2 or a.x.dtype in COMPLEX,
            "it is documented for one real matrix",
            source="paddle.linalg.cholesky_inverse: x",
        ),
        Gap(
            "cholesky_inverse",
            lambda a: a.x.ndim == 2 and bool(np.tril(a.x.values.T if not a.upper else a.x.values, -1).any()),
            "the factor is documented to be triangular",
            source="paddle.linalg.cholesky_inverse: x",
        ),
        Gap(
            "solve_triangular",
            lambda a: not a.left,
            "the matrix is always on the left",
            source="the signature of paddle.linalg.triangular_solve",
        ),
        Gap(
            "pinv",
            lambda a: a.x.dtype in COMPLEX and not a.hermitian,
            "a complex matrix is documented to be Hermitian",
            source="paddle.linalg.pinv: x",
        ),
    ),
)
