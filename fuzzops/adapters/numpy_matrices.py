"""The functions of matrices that NumPy has, and JAX under the same names."""

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Leniency


def spellings(module: str) -> dict[str, str]:
    calls = {
        "vdot": "vdot(x, other)",
        "multi_dot": "linalg.multi_dot(tensors)",
        "vander": "vander(x, n, increasing).astype(x.dtype)",
        "matrix_norm": "linalg.norm(x, ord, dim, keepdim)",
        "cond": "linalg.cond(x, p)",
        "matrix_rank": "linalg.matrix_rank(x, tol=atol, rtol=rtol, hermitian=hermitian)",
        "tensorinv": "linalg.tensorinv(x, ind)",
        "tensorsolve": "linalg.tensorsolve(x, other, dims and tuple(d + x.ndim * (d < 0) for d in dims))",
        "cov": "cov(x, ddof=correction, fweights=fweights, aweights=aweights, dtype=x.dtype)",
        "corrcoef": "corrcoef(x, dtype=x.dtype)",
    }
    raw = f"(lambda packed, tau: (packed.swapaxes(-1, -2), tau))(*{module}.linalg.qr(x, 'raw'))"
    return {op: f"{module}.{call}" for op, call in calls.items()} | {"geqrf": raw}


EXEMPTIONS = (Leniency("invalid", "vdot", "the operands are flattened", breaks("rank"), source="numpy.vdot"),)
