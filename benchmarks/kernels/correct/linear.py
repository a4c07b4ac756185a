"""Matrix products, convolutions and pooling."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor

from kernels.correct.implementation import has_floats, implements, load, store, terms
from kernels.correct.methods import Array, Method
from kernels.dispatch import Stock


def _matmul(method: Method, a: Array, b: Array) -> Array:
    return method.dot(np.moveaxis(a, -1, 0)[..., None], np.moveaxis(b, -2, 0)[..., None, :], method.total)


def _product(method: Method, stock: Stock, x: Tensor, other: Tensor) -> Tensor:
    result = stock(x, other)
    if not has_floats(x, other):
        return result
    columns = load(other) if other.ndim > 1 else load(other)[:, None]
    return store(_matmul(method, np.atleast_2d(load(x)), columns), result)


mm = implements("matmul", "mm", lambda x: x @ x)(_product)
bmm = implements("matmul bmm", "bmm", lambda x: torch.bmm(x[None], x[None]))(_product)
mv = implements("matmul", "mv", lambda x: x @ x[0])(_product)
dot = implements("matmul", "dot", lambda x: torch.stack([row @ x[0] for row in x]))(_product)


@implements("addmm linear", "addmm", lambda x: torch.addmm(x, x, x))
def addmm(
    method: Method, stock: Stock, bias: Tensor, x: Tensor, other: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor:
    result = stock(bias, x, other, beta=beta, alpha=alpha)
    # BLAS does not read an operand whose factor is zero.
    if not has_floats(x, other) or not alpha:
        return result
    products = _matmul(method, load(x), load(other))
    start = beta * load(bias) if beta else np.zeros((), products.dtype)
    return store(method.multiply_add(products, np.asarray(alpha, products.dtype), start), result)


def _windows(
    x: Array, kernel: Array, stride: Array, padding: Array, dilation: Array, counts: torch.Size
) -> Array:
    """The last axes of `x` become those of the windows' positions, and then those within a window."""
    rank = len(counts)
    span = (kernel - 1) * dilation + 1
    after = np.maximum((np.array(counts) - 1) * stride + span - padding - x.shape[-rank:], 0)
    padded = np.pad(x, [(0, 0)] * (x.ndim - rank) + list(zip(padding, after, strict=True)))
    positions = [slice(0, count * step, step) for count, step in zip(counts, stride, strict=True)]
    within = [slice(None, None, step) for step in dilation]
    return sliding_window_view(padded, span, tuple(range(-rank, 0)))[(..., *positions, *within)]


@implements("conv1d conv2d conv3d", "convolution", lambda x: F.conv2d(x[None], x[None, None, :5, :5]))
def convolution(
    method: Method, stock: Stock, x: Tensor, weight: Tensor, bias: Tensor | None, *args: Any
) -> Tensor:
    """As a product with the matrix of all windows."""
    result = stock(x, weight, bias, *args)
    *steps, transposed, _, groups = args
    if transposed or not has_floats(x, weight, result):
        return result
    rank, counts = x.ndim - 2, result.shape[2:]
    geometry = [np.broadcast_to(step, rank) for step in (weight.shape[2:], *steps)]
    windows = _windows(load(x), *geometry, counts).reshape(
        len(x), groups, weight.shape[1], counts.numel(), -1
    )
    columns = windows.swapaxes(-1, -2).reshape(len(x), groups, -1, counts.numel())
    values = _matmul(method, load(weight).reshape(1, groups, len(weight) // groups, -1), columns)
    return store(values if bias is None else values + load(bias).reshape(groups, -1, 1), result)


@implements("avg_pool2d", "avg_pool2d", lambda x: F.avg_pool2d(x[None], 5, 1))
def avg_pool2d(
    method: Method,
    stock: Stock,
    x: Tensor,
    kernel: list[int],
    stride: list[int] | tuple[()] = (),
    padding: list[int] | int = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor: int | None = None,
) -> Tensor:
    result = stock(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor)
    if not has_floats(x, result):
        return result
    geometry = [np.broadcast_to(step, 2) for step in (kernel, stride or kernel, padding, 1)]
    sizes = []
    for length, count, size, step, pad, _ in zip(x.shape[-2:], result.shape[-2:], *geometry, strict=True):
        starts, margin = np.arange(count) * step - pad, pad * count_include_pad
        sizes.append(np.minimum(starts + size, length + margin) - np.maximum(starts, -margin))
    sums = method.total(terms(_windows(load(x), *geometry, result.shape[-2:]), [-2, -1]))
    return store(method.divide(sums, divisor or np.outer(*sizes)), result)
