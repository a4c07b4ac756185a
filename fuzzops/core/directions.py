"""The direction in which a case's inputs move, for their tangents and second derivatives.

Each element's tangent follows from its value, and has about its size. So equal elements move together: a tie
stays a tie, whichever of them a kernel has picked, and a Hermitian matrix stays Hermitian.
"""

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Tensor

# Few bits, so that every dtype holds them and a small step along them is exact. Their count is a prime.
_FACTORS = np.array([1, -0.5, 0.75, -1.25, 0.5, 1.5, -1, 0.625, -0.75, 1.25, -1.5])
_BITS = 24


def _odd(values: Array) -> Array:
    """An odd function, which is 1 at 1."""
    fractions, exponents = np.frexp(np.abs(np.nan_to_num(values, posinf=1, neginf=-1)))
    places = (np.ldexp(fractions, _BITS).astype(np.int64) - 2 ** (_BITS - 1) + exponents - 1) % len(_FACTORS)
    return np.asarray(np.sign(np.nan_to_num(values)) * np.ldexp(_FACTORS[places], exponents - 1))


def _moving_zeros(values: Array) -> Array:
    """All but those that make a matrix triangular."""
    zeros = np.asarray(values == 0)
    if values.ndim < 2 or values.shape[-1] != values.shape[-2] or not values.diagonal(0, -2, -1).all():
        return zeros
    upper = ~np.tri(values.shape[-1], dtype=bool)
    for triangle in (upper, upper.T):
        if (values[..., triangle] == 0).all():
            zeros = zeros & ~triangle
    return zeros


def direction(tensor: Tensor) -> Tensor:
    values = dtypes.wide(tensor.values)
    tangent = _odd(values.real) + _moving_zeros(values)
    if tensor.dtype in dtypes.COMPLEX:
        tangent = tangent + 1j * _odd(values.imag)
    return Tensor(tensor.dtype, dtypes.convert(tangent, tensor.dtype))


def directions(case: Case) -> dict[str, Tensor]:
    """For each input that asks for a gradient."""
    return {name: direction(tensor) for name, tensor in case.tensors.items() if tensor.requires_grad}
