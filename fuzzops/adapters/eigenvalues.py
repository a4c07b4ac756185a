"""What a backward may say of repeated eigenvalues."""

from typing import Any

import numpy as np

from fuzzops.adapters.exemptions import Refusal

# As a share of the largest element. Rounding splits a repeated eigenvalue by a root of eps.
_NEAR = 1e-2


@np.errstate(all="ignore")
def _repeats_an_eigenvalue(a: Any) -> bool:
    matrices = np.nan_to_num(a.x.values, posinf=0, neginf=0).astype(np.complex128)
    values = np.linalg.eigvals(matrices)
    near = np.abs(values[..., None] - values[..., None, :]) <= _NEAR * np.abs(matrices).max(initial=0)
    return bool((near.sum(-1) > 1).any())


def no_derivative_if_repeated(pattern: str) -> Refusal:
    """`pattern` is that of the error for eigenvectors that cannot be inverted."""
    return Refusal(
        pattern,
        "a repeated eigenvalue has no derivative",
        "eig eigvals",
        _repeats_an_eigenvalue,
        source="mathematics: eigenvalues are differentiable only where they are distinct",
    )
