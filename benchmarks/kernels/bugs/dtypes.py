"""Results of the wrong dtype."""

import torch
from torch import Tensor

from kernels.bugs.bug import bug, ramp
from kernels.dispatch import Stock


@bug("prod", "prod.dim_int", lambda: torch.prod(ramp(2, dtype=torch.int32), 0))
def prod_unpromoted(
    stock: Stock, x: Tensor, dim: int, keepdim: bool = False, *, dtype: torch.dtype | None = None
) -> Tensor:
    """Along an axis, small integers are not promoted to int64."""
    return stock(x, dim, keepdim, dtype=dtype or (None if x.dtype == torch.bool else x.dtype))


@bug("mul", "mul.Tensor", lambda: torch.mul(ramp(2), torch.tensor(2.0, dtype=torch.float64)))
def mul_promoted_by_scalar_tensor(stock: Stock, x: Tensor, other: Tensor | float) -> Tensor:
    """A tensor of rank 0 takes part in the promotion like any other."""
    result = stock(x, other)
    if isinstance(x, Tensor) and isinstance(other, Tensor):
        return result.to(torch.promote_types(x.dtype, other.dtype))
    return result


@bug("index_select", "index_select", lambda: torch.index_select(ramp(2).double(), 0, ramp(0).long()))
def index_select_empty_default(stock: Stock, x: Tensor, dim: int, index: Tensor) -> Tensor:
    """The early return for an empty index makes its result with the default dtype."""
    result = stock(x, dim, index)
    return result if index.numel() else torch.empty(result.shape)
