"""PyTorch: the functions of linear algebra from before `torch.linalg`."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.aliases import alias

FAMILY = Family(
    variants={
        "cholesky": [alias("torch.cholesky", "x, upper")],
        "qr": [alias("torch.qr", "x, mode == 'reduced'", lambda a: a.mode != "r")],
        "svd": [alias("torch.svd", "x, not full_matrices", within="(lambda u, s, v: (u, s, v.mH))(*{})")],
        "lu_factor": [alias("torch.lu", "x")],
        "lu_solve": [alias("torch.lu_solve", "other, x, pivots", lambda a: a.left and not a.adjoint)],
        "matrix_exp": [alias("torch.matrix_exp", "x")],
    }
)
