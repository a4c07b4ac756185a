"""PaddlePaddle: general eigenproblems, packed factorisations, and the norms and statistics of matrices."""

from fuzzops.adapters import eigenvalues
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX

FAMILY = Family(
    spellings={
        **{op: f"paddle.linalg.{op}(x)" for op in ("eig", "eigvals", "matrix_exp", "corrcoef")},
        "block_diag": "paddle.block_diag(list(tensors))",
        "vander": "paddle.vander(x, n, increasing)",
        "multi_dot": "paddle.linalg.multi_dot(list(tensors))",
        "householder_product": "paddle.linalg.householder_product(x, tau)",
        "ormqr": "paddle.linalg.ormqr(x, tau, other, left, transpose)",
        "lu_unpack": "paddle.linalg.lu_unpack(x, pivots)",
        "lu_solve": "paddle.linalg.lu_solve(other, x, pivots, 'C' if adjoint else 'N')",
        "matrix_norm": "paddle.linalg.matrix_norm(x, ord, list(dim), keepdim)",
        "cond": "paddle.linalg.cond(x, p)",
        "matrix_rank": "paddle.linalg.matrix_rank(x, hermitian=hermitian, atol=atol, rtol=rtol)",
        "cov": "paddle.linalg.cov(x, True, bool(correction), fweights, aweights)",
        "dist": "paddle.dist(x, other, p)",
        "pdist": "paddle.pdist(x, p)",
        "renorm": "paddle.renorm(x, p, dim, maxnorm)",
    },
    in_place="renorm",
    variants={
        "matrix_norm": [Variant("as paddle.linalg.norm", "paddle.linalg.norm(x, ord, list(dim), keepdim)")],
        "matrix_rank": [
            Variant(
                "with tol",
                "paddle.linalg.matrix_rank(x, atol, hermitian)",
                lambda a: a.atol and a.rtol is None,
            )
        ],
    },
    exemptions=(
        Gap(
            "lu_solve",
            lambda a: not a.left,
            "the factors are always on the left",
            source="the signature of paddle.linalg.lu_solve",
        ),
        Gap(
            "cov",
            lambda a: a.correction not in (0, 1),
            "the correction is a flag",
            source="paddle.linalg.cov: ddof",
        ),
        Gap(
            "matrix_exp matrix_norm cond",
            dtypes=COMPLEX,
            reason="it is documented for real matrices",
            source="paddle.linalg.matrix_exp, matrix_norm and cond: x",
        ),
        Gap(
            "eigvals",
            lambda a: a.x.requires_grad,
            "it is documented to have no gradient",
            source="paddle.linalg.eigvals: Warning",
        ),
        eigenvalues.no_derivative_if_repeated(r"Something's wrong with SolveLinearSystem"),
        Convention(
            "renorm",
            lambda _: {"float32_attributes": True},
            "p and max_norm are float32 attributes",
            source="the declaration of renorm in paddle/phi/api/include/api.h",
        ),
    ),
)
