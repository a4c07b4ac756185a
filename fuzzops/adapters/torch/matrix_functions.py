"""PyTorch: general eigenproblems, packed factorisations, and the norms and statistics of matrices."""

from fuzzops.adapters import eigenvalues
from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention
from fuzzops.adapters.family import Family

_ADDED = ("addmv", "addbmm", "addr")

FAMILY = Family(
    spellings={
        **{op: f"torch.{op}(x, left, right, beta=beta, alpha=alpha)" for op in _ADDED},
        **{op: f"torch.linalg.{op}(x)" for op in ("eig", "eigvals", "matrix_exp", "lu")},
        **{op: f"torch.{op}(x)" for op in ("geqrf", "logdet", "corrcoef")},
        "block_diag": "torch.block_diag(*tensors)",
        "vander": """torch.linalg.vander(x, N=n)
            if increasing and x.ndim == 1 and (len(x) if n is None else n) > 1
            else torch.vander(x, n, increasing)""",
        "vdot": "torch.vdot(x, other)",
        "multi_dot": "torch.linalg.multi_dot(tensors)",
        "householder_product": "torch.linalg.householder_product(x, tau)",
        "ormqr": "torch.ormqr(x, tau, other, left, transpose)",
        "lu_unpack": "torch.lu_unpack(x, pivots)",
        "lu_solve": "torch.linalg.lu_solve(x, pivots, other, left=left, adjoint=adjoint)",
        "ldl_factor": "torch.linalg.ldl_factor(x, hermitian=hermitian)",
        "ldl_solve": "torch.linalg.ldl_solve(x, pivots, other, hermitian=hermitian)",
        "matrix_norm": "torch.linalg.matrix_norm(x, ord, dim, keepdim)",
        "cond": "torch.linalg.cond(x, p)",
        "matrix_rank": "torch.linalg.matrix_rank(x, atol=atol, rtol=rtol, hermitian=hermitian)",
        "tensorinv": "torch.linalg.tensorinv(x, ind)",
        "tensorsolve": "torch.linalg.tensorsolve(x, other, dims)",
        "cov": "torch.cov(x, correction=correction, fweights=fweights, aweights=aweights)",
        "dist": "torch.dist(x, other, p)",
        "pdist": "F.pdist(x, p)",
        "renorm": "torch.renorm(x, p, dim, maxnorm)",
    },
    in_place="addmv addbmm addr renorm",
    out="""addmv addbmm addr vdot multi_dot eig eigvals lu geqrf householder_product ormqr lu_unpack lu_solve
        ldl_factor ldl_solve matrix_norm cond matrix_rank tensorinv tensorsolve renorm""",
    variants={
        **{
            op: [Variant(f"as {op}_ex", f"torch.linalg.{op}_ex({args})[{part}]")]
            for op, args, part in (
                ("cholesky", "x, upper=upper", "0"),
                ("inv", "x", "0"),
                ("solve", "x, other, left=left", "0"),
                ("lu_factor", "x", ":2"),
                ("ldl_factor", "x, hermitian=hermitian", ":2"),
            )
        },
        "solve_triangular": [
            Variant(
                "as torch.triangular_solve",
                "torch.triangular_solve(other, x, upper, transpose, unitriangular).solution",
                lambda a: a.left,
            )
        ],
        "pinv": [Variant("as torch.pinverse", "torch.pinverse(x, rtol)", lambda a: a.rtol is not None)],
        "vector_norm": [
            Variant("as torch.norm", "torch.norm(x, ord, dim, keepdim)", lambda a: a.dtype is None),
            Variant(
                "as torch.linalg.norm",
                "torch.linalg.norm(x, ord, dim, keepdim)",
                lambda a: a.dtype is None and isinstance(a.dim, int),
            ),
        ],
        "matrix_norm": [
            Variant("as torch.linalg.norm", "torch.linalg.norm(x, ord, dim, keepdim)"),
            Variant("as torch.norm", "torch.norm(x, ord, dim, keepdim)", lambda a: isinstance(a.ord, str)),
        ],
        "multi_dot": [
            Variant(
                "as torch.chain_matmul",
                "torch.chain_matmul(*tensors)",
                lambda a: all(tensor.ndim == 2 for tensor in a.tensors),
            )
        ],
        "vander": [Variant("as torch.vander", "torch.vander(x, n, increasing)", lambda a: a.increasing)],
    },
    exemptions=(
        eigenvalues.no_derivative_if_repeated(
            r"linalg\.solve: The solver failed because the input matrix is"
        ),
        Convention(
            "renorm",
            lambda _: {"margin": 1e-7},
            "a slice is scaled to a norm just below maxnorm",
            source="torch.renorm: the norm is made lower than maxnorm",
        ),
    ),
)
