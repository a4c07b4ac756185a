"""Pointwise ops."""

import numpy as np
import torch
from torch import Tensor

from kernels.correct.implementation import has_floats, implements, load, store
from kernels.correct.methods import Method
from kernels.dispatch import Stock


def _alike(result: Tensor, *operands: Tensor | float) -> bool:
    """Python numbers and mixed dtypes are left to the stock kernel."""
    return has_floats(result) and all(getattr(operand, "dtype", None) == result.dtype for operand in operands)


@implements("add", "add.Tensor", lambda x: torch.add(x, x.T, alpha=0.3), whole=False)
def add(method: Method, stock: Stock, x: Tensor, other: Tensor | float, *, alpha: float = 1) -> Tensor:
    """With a fused multiply-add, or with two roundings."""
    result = stock(x, other, alpha=alpha)
    if alpha == 1 or not _alike(result, x, other):
        return result
    scaled = load(other)
    return store(method.multiply_add(scaled, np.asarray(alpha, scaled.dtype), load(x)), result)


@implements("div", "div.Tensor_mode", lambda x: torch.div(x, x.T, rounding_mode=None), whole=False)
def divide(
    method: Method, stock: Stock, x: Tensor, other: Tensor | float, *, rounding_mode: str | None
) -> Tensor:
    result = stock(x, other, rounding_mode=rounding_mode)
    if rounding_mode or not _alike(result, x, other):
        return result
    return store(method.divide(load(x), load(other)), result)


@implements("tanh", "tanh", torch.tanh)
def tanh(method: Method, stock: Stock, x: Tensor) -> Tensor:
    """From `expm1`, which does not cancel near zero."""
    result = stock(x)
    if not has_floats(x):
        return result
    values = load(x)
    below_one = np.expm1(-2 * np.abs(values))
    return store(np.copysign(below_one / (below_one + 2), values), result)


@implements("sigmoid", "sigmoid", torch.sigmoid)
def sigmoid(method: Method, stock: Stock, x: Tensor) -> Tensor:
    """With an exponential that cannot overflow."""
    result = stock(x)
    if not has_floats(x):
        return result
    values = load(x)
    small = np.exp(-np.abs(values))
    return store(method.divide(np.where(values < 0, small, 1), 1 + small), result)
