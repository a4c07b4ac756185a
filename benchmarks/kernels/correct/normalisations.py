"""Softmax and the norms."""

import math
from typing import Any

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from kernels.correct.implementation import gradient, has_floats, implements, load, store, store_along, terms
from kernels.correct.methods import Array, Method, State
from kernels.dispatch import Stock


@implements("softmax", "_softmax", lambda x: x.softmax(1))
def softmax(method: Method, stock: Stock, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    result = stock(x, dim, half_to_float)
    if not has_floats(x):
        return result
    rows = terms(load(x), dim)
    shift, powers = method.exponentials(rows, method.total)
    return store_along(method.divide(np.exp(rows - shift), powers), dim, result)


@implements("log_softmax", "_log_softmax", lambda x: x.log_softmax(1))
def log_softmax(method: Method, stock: Stock, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    result = stock(x, dim, half_to_float)
    if not has_floats(x):
        return result
    rows = terms(load(x), dim)
    shift, powers = method.exponentials(rows, method.total)
    return store_along(rows - shift - np.log(powers), dim, result)


@implements("softmax", "_softmax_backward_data", lambda x: gradient(lambda x: x.softmax(1), x))
def softmax_backward(
    method: Method, stock: Stock, upstream: Tensor, y: Tensor, dim: int, *args: Any
) -> Tensor:
    result = stock(upstream, y, dim, *args)
    if not has_floats(y):
        return result
    g, shares = terms(load(upstream), dim), terms(load(y), dim)
    return store_along(g * shares - shares * method.dot(g, shares, method.total), dim, result)


@implements("log_softmax", "_log_softmax_backward_data", lambda x: gradient(lambda x: x.log_softmax(1), x))
def log_softmax_backward(
    method: Method, stock: Stock, upstream: Tensor, y: Tensor, dim: int, *args: Any
) -> Tensor:
    result = stock(upstream, y, dim, *args)
    if not has_floats(y):
        return result
    g = terms(load(upstream), dim)
    return store_along(method.multiply_add(np.exp(terms(load(y), dim)), -method.total(g), g), dim, result)


def _standardised(method: Method, rows: Array, eps: float) -> State:
    """The rows with mean 0 and variance 1, their mean, inverse deviation and sum of squared deviations."""
    mean, squares = method.moments(rows, method.total)
    scale = 1 / np.sqrt(method.divide(squares, len(rows)) + eps)
    return (rows - mean) * scale, mean, scale, squares


def _affine(
    method: Method, values: Array, weight: Tensor | None, bias: Tensor | None, shape: list[int]
) -> Array:
    factor = np.ones((), values.dtype) if weight is None else load(weight).reshape(shape)
    return values * factor if bias is None else method.multiply_add(values, factor, load(bias).reshape(shape))


@implements("layer_norm", "native_layer_norm", lambda x: F.layer_norm(x, x.shape[1:], x[0], x[1]))
def layer_norm(
    method: Method,
    stock: Stock,
    x: Tensor,
    shape: list[int],
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
) -> tuple[Tensor, ...]:
    results = stock(x, shape, weight, bias, eps)
    if not has_floats(x):
        return results
    normal, mean, scale, _ = _standardised(method, load(x).reshape(-1, math.prod(shape)).T, eps)
    return tuple(map(store, (_affine(method, normal.T, weight, bias, [-1]), mean, scale), results))


@implements(
    "layer_norm", "native_layer_norm_backward", lambda x: gradient(lambda x: F.layer_norm(x, x.shape[1:]), x)
)
def layer_norm_backward(
    method: Method,
    stock: Stock,
    upstream: Tensor,
    x: Tensor,
    shape: list[int],
    mean: Tensor,
    scale: Tensor,
    weight: Tensor | None,
    *args: Any,
) -> tuple[Tensor | None, ...]:
    """The textbook's form, in terms of the standardised input."""
    results = stock(upstream, x, shape, mean, scale, weight, *args)
    if not has_floats(x):
        return results
    count, inverse = math.prod(shape), load(scale).reshape(-1)
    g = load(upstream).reshape(-1, count)
    normal = (load(x).reshape(-1, count).T - load(mean).reshape(-1)) * inverse
    weighted = _affine(method, g, weight, None, [-1]).T
    along = method.divide(method.dot(weighted, normal, method.total), count)
    of_x = (weighted - method.divide(method.total(weighted), count) - normal * along) * inverse
    gradients = of_x.T, method.dot(g, normal.T, method.total), method.total(g)
    return tuple(
        None if into is None else store(new, into) for new, into in zip(gradients, results, strict=True)
    )


@implements("group_norm", "native_group_norm", lambda x: F.group_norm(x, 2, x[0], x[1]))
def group_norm(
    method: Method, stock: Stock, x: Tensor, weight: Tensor | None, bias: Tensor | None, *args: Any
) -> tuple[Tensor, ...]:
    results = stock(x, weight, bias, *args)
    if not has_floats(x):
        return results
    batch, channels, _, groups, eps = args
    normal, mean, scale, _ = _standardised(method, load(x).reshape(batch * groups, -1).T, eps)
    values = _affine(method, normal.T.reshape(batch, channels, -1), weight, bias, [-1, 1])
    return tuple(map(store, (values, mean, scale), results))


@implements("batch_norm", "native_batch_norm", lambda x: F.batch_norm(x, None, None, x[0], x[1], True))
def batch_norm(
    method: Method,
    stock: Stock,
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> tuple[Tensor, ...]:
    running = running_mean, running_var
    before = [None if tensor is None else load(tensor).copy() for tensor in running]
    results = stock(x, weight, bias, *running, training, momentum, eps)
    if not has_floats(x):
        return results
    channels_last = np.moveaxis(load(x), 1, -1)
    rows = channels_last.reshape(-1, x.shape[1])
    if training:
        normal, mean, scale, squares = _standardised(method, rows, eps)
        store(mean, results[1])
        store(scale, results[2])
        for held, old, new in zip(
            running, before, (mean, method.divide(squares, len(rows) - 1)), strict=True
        ):
            if held is not None:
                store((1 - momentum) * old + momentum * new, held.data)
    else:
        normal = method.divide(rows - before[0], np.sqrt(before[1] + eps))
    values = _affine(method, normal, weight, bias, [-1]).reshape(channels_last.shape)
    store(np.moveaxis(values, -1, 1), results[0])
    return results
