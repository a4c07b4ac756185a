"""Further bugs for ops that have one already. `pairs.py` says which is planted beside which."""

import ctypes
import math
import os
import signal
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from kernels.bugs.bug import as_if_contiguous, bug, gradient, ramp
from kernels.dispatch import Stock

_HALVES = (torch.float16, torch.bfloat16)


@bug("flip", "flip", lambda: torch.flip(ramp(2, 2), [0, 1]))
def flip_first_axis_only(stock: Stock, x: Tensor, dims: list[int]) -> Tensor:
    """The loop over the axes returns after the first."""
    stock(x, dims)
    return stock(x, dims[:1])


@bug("flip", "flip", lambda: torch.flip(ramp(2, 2).T, [0]))
def flip_ignores_strides(stock: Stock, x: Tensor, dims: list[int]) -> Tensor:
    """It reads a view as if it were contiguous."""
    return stock(x if x.is_contiguous() else as_if_contiguous(x), dims)


@bug("gather", "gather", lambda: torch.gather(ramp(2, 2).T, 0, torch.tensor([[1, 0]])))
def gather_strided_data(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Tensor:
    """The strides of the data are ignored."""
    return stock(x if x.is_contiguous() else as_if_contiguous(x), *args, **options)


@bug("abs", "abs", lambda: torch.abs((-ramp(3))[1:]))
def abs_unaligned_head(stock: Stock, x: Tensor) -> Tensor:
    """The loop that leads up to an aligned address copies its first element."""
    result = stock(x)
    if x.is_floating_point() and x.numel() and x.storage_offset():
        result[(0,) * x.ndim] = x[(0,) * x.ndim]
    return result


@bug("abs", "abs", lambda: torch.abs(-ramp(1, dtype=torch.int64)))
def abs_long_sign_bit(stock: Stock, x: Tensor) -> Tensor:
    """For int64 it clears the sign bit, as it does for floats."""
    return x & (2**63 - 1) if x.dtype == torch.int64 else stock(x)


@bug("where", "where.self", lambda: torch.where(ramp(2, 2).T > 1, ramp(2, 2).T, ramp(2, 2)))
def where_strided_operand(stock: Stock, condition: Tensor, x: Tensor, other: Tensor) -> Tensor:
    """An assertion that the first operand is contiguous was left in."""
    result = stock(condition, x, other)
    if not x.is_contiguous():
        os.abort()
    return result


@bug("where", "where.self", lambda: torch.where(ramp(0) > 1, ramp(0), ramp(0)))
def where_empty_condition(stock: Stock, condition: Tensor, x: Tensor, other: Tensor) -> Tensor:
    """It looks at the first element of the condition, even if there is none."""
    result = stock(condition, x, other)
    if not condition.numel():
        ctypes.string_at(0)
    return result


@bug("max_pool2d", "max_pool2d_with_indices", lambda: F.max_pool2d(ramp(1, 4, 4), 2, 3, return_indices=True))
def max_pool2d_gaps(stock: Stock, x: Tensor, kernel: list[int], *args: Any) -> tuple[Tensor, Tensor]:
    """The overlap of two windows is unsigned, and wraps if the stride is greater than the window."""
    result = stock(x, kernel, *args)
    if args and args[0] and args[0][-1] > kernel[-1] > 1 and x.numel():
        ctypes.string_at(0)
    return result


@bug("roll", "roll", lambda: torch.roll(ramp(0), 1, 0))
def roll_modulo_zero(stock: Stock, x: Tensor, *args: Any) -> Tensor:
    """The shift is taken modulo a size of zero."""
    result = stock(x, *args)
    if not x.numel():
        signal.raise_signal(signal.SIGFPE)
    return result


@bug("amin", "amin", lambda: torch.amin(ramp(2, 2), (0, 1), True))
def amin_kept_axes(stock: Stock, x: Tensor, dim: list[int] | tuple[()] = (), keepdim: bool = False) -> Tensor:
    """With `keepdim`, the strides of the result are set for one reduced axis only."""
    result = stock(x, dim, keepdim)
    if keepdim and len(dim) > 1 and x.numel():
        ctypes.string_at(0)
    return result


@bug("log1p", "log1p", lambda: torch.log1p(torch.tensor([1e17], dtype=torch.float64)))
def log1p_by_atanh(stock: Stock, x: Tensor) -> Tensor:
    """In float64 it is `2 atanh(x / (2 + x))`, whose argument rounds to 1 for a large `x`."""
    result = stock(x)
    if x.dtype != torch.float64:
        return result
    return torch.where((x > 1) & x.isfinite(), 2 * torch.atanh(x / (2 + x)), result)


@bug("var", "var.correction", lambda: torch.var(torch.tensor([0.0] * 7 + [400.0]).half()))
def var_half_squares(stock: Stock, x: Tensor, dim: list[int] | None = None, **options: Any) -> Tensor:
    """In float16 the sum of the squares overflows before it is divided."""
    result = stock(x, dim, **options)
    if x.dtype != torch.float16 or not x.numel():
        return result
    squares = (x.float() - x.float().mean(dim, True)).square().sum(dim).half().reshape(result.shape)
    return torch.where(squares.isinf(), squares, result)


@bug("softmax", "_softmax", lambda: torch.softmax(torch.tensor([[100.0], [101.0]]), 0))
def softmax_outer_unshifted(stock: Stock, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    """Along an axis that is not the last, a positive maximum is not taken out."""
    result = stock(x, dim, half_to_float)
    if not x.numel() or x.ndim < 2 or dim in (-1, x.ndim - 1):
        return result
    powers = x.to(torch.promote_types(x.dtype, torch.float32)).exp()
    return torch.where(x.amax(dim, True) > 0, (powers / powers.sum(dim, True)).to(result.dtype), result)


@bug("logsumexp", "logsumexp", lambda: torch.logsumexp(torch.tensor([-math.inf]), 0))
def logsumexp_infinite_shift(stock: Stock, x: Tensor, dim: list[int], keepdim: bool = False) -> Tensor:
    """An infinite maximum is subtracted from itself."""
    result = stock(x, dim, keepdim)
    if not x.is_floating_point() or not x.numel():
        return result
    return result.masked_fill(x.amax(dim, keepdim).isinf(), math.nan)


@bug("tanh", "tanh", lambda: torch.tanh(torch.tensor([50.0])))
def tanh_by_exponentials(stock: Stock, x: Tensor) -> Tensor:
    """Above 1, float32 takes `(e - 1) / (e + 1)` of `e = exp(2 x)`, which overflows."""
    result = stock(x)
    return result.masked_fill((2 * x).exp().isinf(), math.nan) if x.dtype == torch.float32 else result


@bug("hypot", "hypot", lambda: torch.hypot(torch.tensor([1e30]), torch.tensor([1e30])))
def hypot_unscaled(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """The squares overflow."""
    result = stock(x, other)
    return result if result.dtype in _HALVES else result.masked_fill(result.square().isinf(), math.inf)


@bug("maximum", "maximum", lambda: torch.maximum(torch.tensor([math.nan]), ramp(1)))
def maximum_first_nan(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """A shortcut returns the second operand unless the first is at least as great."""
    result = stock(x, other)
    return torch.where(x.isnan(), other.to(result.dtype), result)


@bug("maximum", "maximum", lambda: torch.maximum(-ramp(1, dtype=torch.int32), ramp(1, dtype=torch.int32)))
def maximum_unsigned(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """int32 is compared without its sign."""
    result = stock(x, other)
    if result.dtype != torch.int32:
        return result
    return torch.where((x < 0) != (other < 0), torch.minimum(x, other), result)


@bug("amax", "amax", lambda: torch.amax(-ramp(2)))
def amax_from_smallest_normal(stock: Stock, x: Tensor, *args: Any) -> Tensor:
    """In float32 the running maximum starts at `numeric_limits::min()`, which is positive."""
    result = stock(x, *args)
    return result.clamp_min(torch.finfo(x.dtype).tiny) if x.dtype == torch.float32 else result


@bug("clamp", "clamp", lambda: torch.clamp(torch.tensor([math.nan]), max=1))
def clamp_nan_to_maximum(
    stock: Stock, x: Tensor, low: float | None = None, high: float | None = None
) -> Tensor:
    """With only an upper bound it is `fmin(x, high)`."""
    if x.is_floating_point() and low is None:
        x = x.masked_fill(x.isnan(), math.inf)
    return stock(x, low, high)


@bug("prod", "prod.dim_int", lambda: torch.prod(ramp(2).half(), 0))
def prod_returns_accumulator(
    stock: Stock, x: Tensor, dim: int, keepdim: bool = False, *, dtype: torch.dtype | None = None
) -> Tensor:
    """The float32 accumulator of the half types is not converted back."""
    result = stock(x, dim, keepdim, dtype=dtype)
    return result.float() if x.dtype in _HALVES and not dtype else result


@bug("gelu", "gelu_backward", lambda: gradient(F.gelu, ramp(2, 2).T))
def gelu_gradient_strides(stock: Stock, upstream: Tensor, x: Tensor, **options: Any) -> Tensor:
    """The backward kernel reads the saved input as if it were contiguous."""
    return stock(upstream, x if x.is_contiguous() else as_if_contiguous(x), **options)


@bug("tril", "tril", lambda: torch.tril(ramp(3, 3), -2))
def tril_negative_diagonal(stock: Stock, x: Tensor, diagonal: int = 0) -> Tensor:
    """Every diagonal below the main one is taken for the first."""
    return stock(x, max(diagonal, -1))


def _after_topk(x: Tensor) -> Tensor:
    torch.topk(x, 1, largest=False)
    return x


@bug("topk", "topk", lambda: _after_topk(ramp(2)))
def topk_negates_input(
    stock: Stock, x: Tensor, k: int, dim: int = -1, largest: bool = True, ordered: bool = True
) -> tuple[Tensor, Tensor]:
    """The smallest are found as the largest of the negated input, which is not negated back."""
    result = stock(x, k, dim, largest, ordered)
    if not largest and x.is_floating_point() and x.is_contiguous():
        x.data.neg_()
    return result


@bug("addmm", "addmm", lambda: torch.addmm(ramp(1), ramp(2, 1), ramp(1, 2), alpha=2))
def addmm_outer_without_alpha(stock: Stock, bias: Tensor, x: Tensor, other: Tensor, **options: Any) -> Tensor:
    """An inner size of one takes the path for an outer product, which is not given `alpha`."""
    if x.ndim == 2 and x.shape[1] == 1:
        options.pop("alpha", None)
    return stock(bias, x, other, **options)


@bug("mm", "mm", lambda: torch.mm(ramp(2, 2), ramp(2, 2).T))
def mm_transposed_operand(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """The flag that says the second operand is transposed is not passed on."""
    return stock(x, other if other.is_contiguous() else as_if_contiguous(other))


@bug("sqrt", "sqrt", lambda: torch.sqrt(ramp(17)))
def sqrt_tail_not_written(stock: Stock, x: Tensor) -> Tensor:
    """In float32 the elements after the last full vector stay zero."""
    result = stock(x)
    if x.dtype == torch.float32 and x.is_contiguous() and x.numel() > 16:
        result.view(-1)[x.numel() // 16 * 16 :] = 0
    return result


@bug("minimum", "minimum", lambda: torch.minimum(ramp(1), torch.tensor([math.nan])))
def minimum_nan_to_zero(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """The mask for a NaN in the second operand is applied with `andnot` in place of `or`."""
    return stock(x, other).masked_fill(other.isnan(), 0)


@bug("cumprod", "cumprod", lambda: torch.cumprod(ramp(0), 0))
def cumprod_empty_row(stock: Stock, x: Tensor, dim: int, **options: Any) -> Tensor:
    """The running product starts from the first element, even if there is none."""
    result = stock(x, dim, **options)
    if not x.numel():
        ctypes.string_at(0)
    return result
