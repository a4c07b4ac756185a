"""The declaration of a correct kernel, and its way from tensors to arrays and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kernels.correct.methods import Array
from kernels.dispatch import Kernel


@dataclass(frozen=True)
class Implementation:
    ops: tuple[str, ...]
    """The ops of the catalogue that reach it."""
    operator: str
    kernel: Kernel
    """It takes the method before the stock kernel."""
    witness: Callable[[Tensor], Tensor]
    """A call that reaches it, given a square matrix."""
    whole: bool
    """False if it leaves some calls on real floats to the stock kernel."""


def implements(
    ops: str, operator: str, witness: Callable[[Tensor], Tensor], *, whole: bool = True
) -> Callable[[Kernel], Implementation]:
    quiet = np.errstate(all="ignore")
    return lambda kernel: Implementation(tuple(ops.split()), operator, quiet(kernel), witness, whole)


def has_floats(*tensors: Tensor) -> bool:
    return all(tensor.is_floating_point() and tensor.numel() for tensor in tensors)


def load(x: Tensor, dtype: torch.dtype | None = None) -> Array:
    """In the accumulator's type, after a cast to `dtype`."""
    x = x.to(dtype or x.dtype)
    return (x if x.dtype == torch.float64 else x.float()).numpy(force=True)


def store(values: Array, result: Tensor) -> Tensor:
    return result.copy_(torch.from_numpy(np.array(values).reshape(result.shape)))


def terms(values: Array, dim: int | Sequence[int] | None) -> Array:
    """The axes of a reduction as one, in front of the others."""
    axes = [dim] if isinstance(dim, int) else dim
    if not axes or not values.ndim:
        return values.reshape(-1)
    moved = np.moveaxis(values, axes, range(len(axes)))
    return moved.reshape(-1, *moved.shape[len(axes) :])


def store_along(values: Array, dim: int, result: Tensor) -> Tensor:
    """The inverse of `terms` for one axis."""
    return store(np.moveaxis(values, 0, dim), result)


def gradient(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """For the witnesses of backward kernels."""
    x = x.clone().requires_grad_()
    return torch.autograd.grad(function(x), x, x.detach().T)[0]
