"""NumPy: linear algebra."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{op: f"np.linalg.{op}(x)" for op in ("det", "inv")},
        **{op: f"np.linalg.{op}(x, uplo)" for op in ("eigh", "eigvalsh")},
        "slogdet": "np.linalg.slogdet(x)[::-1]",
        "matrix_power": "np.linalg.matrix_power(x, n)",
        "qr": "np.linalg.qr(x, mode)",
        "svd": "np.linalg.svd(x, full_matrices)",
        "svdvals": "np.linalg.svd(x, compute_uv=False)",
    },
)
