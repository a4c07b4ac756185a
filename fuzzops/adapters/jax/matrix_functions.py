"""JAX: general eigenproblems, packed factorisations, and the norms and statistics of matrices."""

from fuzzops.adapters import numpy_matrices
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **numpy_matrices.spellings("jnp"),
        "eig": "tuple(jnp.linalg.eig(x))",
        "eigvals": "jnp.linalg.eigvals(x)",
        "block_diag": "jax.scipy.linalg.block_diag(*tensors)",
        "matrix_exp": "jax.scipy.linalg.expm(x)",
        "householder_product": "lax.linalg.householder_product(x, tau)",
        "ormqr": "lax.linalg.ormqr(x, tau, other, left=left, transpose=transpose)",
        # As in SciPy, the permutation of a complex matrix is real.
        "lu": "(lambda p, lower, upper: (p.astype(upper.dtype), lower, upper))(*jax.scipy.linalg.lu(x))",
        "lu_solve": "jax.scipy.linalg.lu_solve((x, pivots - 1), other, 2 if adjoint else 0)",
    },
    exemptions=(
        *numpy_matrices.EXEMPTIONS,
        Refusal(
            r"Derivatives of non-symmetric eigenvectors",
            "eigenvectors have no derivative, and so eigenvalues no second one",
            "eig eigvals",
            source="jax.numpy.linalg.eig: Notes",
        ),
        Gap(
            "matrix_rank",
            lambda a: a.atol is not None,
            "there is no absolute tolerance",
            source="jax.numpy.linalg.matrix_rank: tol is an alias of rtol",
        ),
        Leniency(
            "invalid",
            "matrix_rank",
            "a vector has a rank too",
            breaks("rank"),
            source="numpy.linalg.matrix_rank, which jax.numpy implements: A",
        ),
        Leniency(
            "invalid",
            "lu_solve",
            "compiled code cannot raise, so the pivots are not checked",
            breaks("index"),
            source="jax.experimental.checkify.check: a check of values cannot be staged",
        ),
        Leniency(
            "invalid",
            "lu_solve",
            "the right-hand side may be a vector",
            lambda a: a.probe == "invalid rank" and a.other.ndim == 1,
            source="jax.scipy.linalg.lu_solve: b",
        ),
        Gap(
            "lu_solve",
            lambda a: not a.left,
            "the factors are always on the left",
            source="the signature of jax.scipy.linalg.lu_solve",
        ),
    ),
)
