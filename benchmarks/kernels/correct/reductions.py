"""Reductions and scans."""

from typing import Any

import numpy as np
from torch import Tensor

from kernels.correct.implementation import has_floats, implements, load, store, store_along, terms
from kernels.correct.methods import Array, Method
from kernels.dispatch import Stock

Axes = list[int] | None


@implements("sum", "sum.dim_IntList", lambda x: x.sum(1))
def total(method: Method, stock: Stock, x: Tensor, dim: Axes, *args: Any, **options: Any) -> Tensor:
    result = stock(x, dim, *args, **options)
    if not has_floats(x, result):
        return result
    return store(method.total(terms(load(x, result.dtype), dim)), result)


@implements("mean", "mean.dim", lambda x: x.mean(1))
def mean(method: Method, stock: Stock, x: Tensor, dim: Axes, *args: Any, **options: Any) -> Tensor:
    result = stock(x, dim, *args, **options)
    if not has_floats(x, result):
        return result
    rows = terms(load(x, result.dtype), dim)
    return store(method.divide(method.total(rows), len(rows)), result)


@implements("prod", "prod.dim_int", lambda x: x.prod(1), whole=False)
def product(method: Method, stock: Stock, x: Tensor, dim: int, *args: Any, **options: Any) -> Tensor:
    result = stock(x, dim, *args, **options)
    if not has_floats(x, result):
        return result
    return store(method.total(terms(load(x, result.dtype), dim), np.multiply), result)


@implements("cumsum", "cumsum", lambda x: x.cumsum(1))
def running_sums(method: Method, stock: Stock, x: Tensor, dim: int, **options: Any) -> Tensor:
    result = stock(x, dim, **options)
    if not has_floats(x, result):
        return result
    return store_along(method.scan(terms(load(x, result.dtype), dim)), dim, result)


def _variance(method: Method, x: Tensor, dim: Axes, correction: float | None) -> Array:
    rows = terms(load(x), dim)
    freedom = max(len(rows) - (1 if correction is None else correction), 0)
    return method.divide(method.moments(rows, method.total)[1], freedom)


@implements("var", "var.correction", lambda x: x.var(1))
def variance(method: Method, stock: Stock, x: Tensor, dim: Axes = None, **options: Any) -> Tensor:
    result = stock(x, dim, **options)
    return store(_variance(method, x, dim, options.get("correction")), result) if has_floats(x) else result


@implements("std", "std.correction", lambda x: x.std(1))
def deviation(method: Method, stock: Stock, x: Tensor, dim: Axes = None, **options: Any) -> Tensor:
    result = stock(x, dim, **options)
    if not has_floats(x):
        return result
    return store(np.sqrt(_variance(method, x, dim, options.get("correction"))), result)


@implements("logsumexp", "logsumexp", lambda x: x.logsumexp(1))
def logsumexp(method: Method, stock: Stock, x: Tensor, dim: Axes, *args: Any) -> Tensor:
    result = stock(x, dim, *args)
    if not has_floats(x):
        return result
    shift, powers = method.exponentials(terms(load(x), dim), method.total)
    return store(shift + np.log(powers), result)
