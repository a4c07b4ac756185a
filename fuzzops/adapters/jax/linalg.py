"""JAX: linear algebra."""

from typing import Any

from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.tensor import Tensor


def _may_be_vectors(matrices: Tensor, sides: Tensor) -> bool:
    return matrices.ndim == sides.ndim + 1 > 2 and matrices.shape[-1] == sides.shape[-1]


def _has_no_solver(a: Any) -> bool:
    return _may_be_vectors(a.x, a.other) if a.left else a.x.shape[:-2] != a.other.shape[:-2]


FAMILY = Family(
    spellings={
        **{op: f"jnp.linalg.{op}(x)" for op in ("det", "inv", "svdvals")},
        **{op: f"jnp.linalg.{op}(x, uplo, symmetrize_input=False)" for op in ("eigh", "eigvalsh")},
        "slogdet": "jnp.linalg.slogdet(x)[::-1]",
        "solve": "jnp.linalg.solve(x, other)",
        "solve_triangular": """jax.scipy.linalg.solve_triangular(
            x, other, int(transpose), not upper, unitriangular)
        if left else lax.linalg.triangular_solve(
            x, other, lower=not upper, transpose_a=transpose, unit_diagonal=unitriangular)""",
        "cholesky": "jnp.linalg.cholesky(x, upper=upper)",
        "cholesky_solve": "jax.scipy.linalg.cho_solve((factor, not upper), x)",
        "lu_factor": "(lambda lu, pivots: (lu, pivots + 1))(*jax.scipy.linalg.lu_factor(x))",
        "matrix_power": "jnp.linalg.matrix_power(x, n)",
        "qr": "jnp.linalg.qr(x, mode)",
        "svd": "jnp.linalg.svd(x, full_matrices)",
        # JAX's own default is ten times as large.
        "pinv": """jnp.linalg.pinv(
        x, max(x.shape[-2:]) * jnp.finfo(x.dtype).eps if rtol is None else rtol, hermitian)""",
        "lstsq": "jnp.linalg.lstsq(x, other)[0]",
    },
    exemptions=(
        Gap(
            "solve",
            lambda a: not a.left or (a.other.ndim > 1 and a.other.shape == a.x.shape[:-1]),
            "it solves from the left, and for no batch of vectors",
            source="jax.numpy.linalg.solve",
        ),
        Gap(
            "solve_triangular",
            _has_no_solver,
            "the batches would be read otherwise",
            source="jax.scipy.linalg.solve_triangular, jax.lax.linalg.triangular_solve",
        ),
        Gap(
            "cholesky_solve",
            lambda a: _may_be_vectors(a.factor, a.x),
            "the batches would be read otherwise",
            source="jax.scipy.linalg.cho_solve",
        ),
        Gap(
            "lstsq",
            lambda a: max(a.x.ndim, a.other.ndim) > 2,
            "it takes no batches",
            source="jax.numpy.linalg.lstsq",
        ),
        Leniency(
            "invalid",
            "solve_triangular cholesky_solve",
            "the right-hand side may be a vector",
            lambda a: a.probe == "invalid rank",
            source="jax.scipy.linalg.solve_triangular, cho_solve: b",
        ),
        Refusal(
            "JVP not implemented for full matrices",
            "full matrices have no derivative",
            "svd",
            when=lambda a: a.full_matrices and abs(a.x.shape[-2] - a.x.shape[-1]) > 1,
            source="two or more further singular vectors may be any basis of their space",
        ),
    ),
)
