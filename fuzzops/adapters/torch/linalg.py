"""PyTorch: linear algebra."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT

FAMILY = Family(
    spellings={
        **{op: f"torch.linalg.{op}(x)" for op in ("det", "inv", "svdvals")},
        **{op: f"torch.linalg.{op}(x, uplo)" for op in ("eigh", "eigvalsh")},
        "slogdet": "torch.linalg.slogdet(x)[::-1]",
        "solve": "torch.linalg.solve(x, other, left=left)",
        "solve_triangular": """torch.linalg.solve_triangular(x.mT if transpose else x, other,
            upper=upper != transpose, left=left, unitriangular=unitriangular)""",
        "cholesky": "torch.linalg.cholesky(x, upper=upper)",
        "cholesky_solve": "torch.cholesky_solve(x, factor, upper)",
        "cholesky_inverse": "torch.cholesky_inverse(x, upper)",
        "lu_factor": "torch.linalg.lu_factor(x)",
        "matrix_power": "torch.linalg.matrix_power(x, n)",
        "qr": "torch.linalg.qr(x, mode).R if mode == 'r' else torch.linalg.qr(x, mode)",
        "svd": "torch.linalg.svd(x, full_matrices)",
        "pinv": "torch.linalg.pinv(x, rtol=rtol, hermitian=hermitian)",
        "lstsq": "torch.linalg.lstsq(x, other).solution",
    },
    out="""det inv svdvals eigh eigvalsh solve solve_triangular cholesky cholesky_solve cholesky_inverse
        lu_factor matrix_power svd pinv""",
    variants={
        "slogdet": [Variant(OUT, "torch.linalg.slogdet(x, out=out[::-1])")],
        "qr": [Variant(OUT, "torch.linalg.qr(x, mode, out=out)", lambda a: a.mode != "r")],
        "solve": [
            Variant(
                "as torch.linalg.lu_solve",
                "torch.linalg.lu_solve(*torch.linalg.lu_factor(x), other, left=left)",
                lambda a: a.other.ndim > 1 and a.other.shape != a.x.shape[:-1],
            )
        ],
        "lstsq": [
            Variant(f"with {driver}", f"torch.linalg.lstsq(x, other, driver='{driver}').solution")
            for driver in ("gels", "gelsd", "gelss")
        ],
    },
    exemptions=(
        Refusal(
            r"`driver` other than `gels` is not supported",
            "a GPU has one driver",
            "lstsq",
            devices="!cpu",
            source="torch.linalg.lstsq",
        ),
    ),
)
