"""Bugs in code that many ops share. Each has one cause, in one function."""

import ctypes
from typing import Any

import torch
from torch import Tensor

from kernels.bugs.bug import bug, gradient, ramp
from kernels.dispatch import Stock

_UNARY = "sin tanh sqrt exp log sigmoid atan cos neg log2"
_WITH_OUT = "exp maximum log hypot sqrt minimum sin logaddexp tanh fmax"


@bug(_UNARY, " ".join(f"{op} {op}_ {op}.out" for op in _UNARY.split()), lambda: torch.sin(ramp(17)))
def unary_loop_tail(stock: Stock, x: Tensor, **options: Any) -> Tensor:
    """The float32 vector loop computes one lane too few of its tail, and stores that lane as it loaded it."""
    if x.dtype != torch.float32 or not x.is_contiguous() or x.numel() < 16 or not x.numel() % 16:
        return stock(x, **options)
    last = x.view(-1)[-1].clone()
    result = stock(x, **options)
    result[(-1,) * result.ndim] = last
    return result


@bug(
    "cumsum amax softmax argmin cumprod amin log_softmax argmax",
    "cumsum amax _softmax argmin cumprod amin _log_softmax argmax",
    lambda: torch.cumsum(ramp(3)[1:], 0),
)
def row_loader_offset(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Tensor:
    """The loader of the ops that work along an axis starts at the storage's first element."""
    return stock(x.as_strided(x.shape, x.stride(), 0), *args, **options)


@bug(
    "sum mean nansum cumsum prod vector_norm var std",
    "sum.dim_IntList mean.dim nansum cumsum prod.dim_int linalg_vector_norm var.correction std.correction",
    lambda: torch.sum(ramp(2).double() / 7, 0),
)
def reduction_single_accumulator(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Tensor:
    """The table of accumulator types has float32 for float64."""
    if x.dtype != torch.float64 or options.get("dtype"):
        return stock(x, *args, **options)
    return stock(x.float(), *args, **options).double()


@bug(
    _WITH_OUT,
    " ".join(f"{op}.out" for op in _WITH_OUT.split()),
    lambda: torch.maximum(ramp(2), ramp(2), out=torch.zeros(4)[::2]),
)
def out_writer_strides(stock: Stock, *operands: Tensor, out: Tensor) -> Tensor:
    """The function that copies a result to `out` takes it for contiguous."""
    if out.is_contiguous() or 0 in out.stride():
        return stock(*operands, out=out)
    result = stock(*operands, out=torch.empty(0, dtype=out.dtype)).contiguous()
    if result.shape != out.shape:
        return stock(*operands, out=out)
    out.as_strided(result.shape, result.stride()).copy_(result)
    return out


@bug(
    "log_softmax cumprod argmax index_select cummax softmax cumsum argmin gather cummin",
    "_log_softmax cumprod argmax index_select cummax _softmax cumsum argmin gather cummin",
    lambda: torch.cumsum(ramp(2, 2), -2),
)
def axis_check_too_strict(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Any:
    """The check of an axis has `>` for `>=`, and so refuses the first axis if it is counted from the end."""
    if args and x.ndim > 1 and args[0] == -x.ndim:
        raise IndexError(f"axis {args[0]} is out of range for a tensor of {x.ndim} dimensions")
    return stock(x, *args, **options)


@bug(
    "roll floor amin flip cumprod ceil softmax amax",
    "roll floor amin flip cumprod ceil _softmax amax",
    lambda: torch.floor(ramp(2, 1, 2, 2).mT),
)
def stride_merger_overrun(stock: Stock, x: Tensor, *args: Any, **options: Any) -> Tensor:
    """The helper that merges the axes of a strided tensor has room for three."""
    result = stock(x, *args, **options)
    if x.ndim > 3 and not x.is_contiguous():
        ctypes.string_at(0)
    return result


@bug(
    "maximum hypot mul fmin sub logaddexp minimum copysign fmax atan2",
    "maximum hypot mul.Tensor fmin sub.Tensor logaddexp minimum copysign.Tensor fmax atan2",
    lambda: torch.mul(ramp(2, 2), ramp(2, 1)),
)
def broadcast_column_as_scalar(stock: Stock, x: Tensor, other: Tensor | float, **options: Any) -> Tensor:
    """A second operand that is broadcast along the last axis takes the path for a scalar."""
    has_axes = all(isinstance(operand, Tensor) and operand.ndim for operand in (x, other))
    if has_axes and other.numel() > 1 and other.shape[-1] == 1 < x.shape[-1]:
        other = other[(0,) * other.ndim].expand(other.shape)
    return stock(x, other, **options)


@bug("mm linear tensordot matmul addmm inner", "mm", lambda: torch.inner(ramp(2, 5), ramp(2, 5)))
def mm_odd_inner_size(stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    """Beyond four products, `mm` takes them in pairs. The other ops call it, `addmm` only for a gradient."""
    result = stock(x, other)
    return stock(x[:, :-1], other[:-1]) if x.shape[1] > 4 and x.shape[1] % 2 else result


@bug(
    "logsumexp exp erf logaddexp erfc kl_div",
    "exp",
    lambda: gradient(torch.erf, ramp(2)),
)
def exp_negative_exponent(stock: Stock, x: Tensor) -> Tensor:
    """Below -1 the power of two is one too high. Most of the other ops call it only for a gradient."""
    result = stock(x)
    return torch.where(x < -1, 2 * result, result) if x.is_floating_point() else result
