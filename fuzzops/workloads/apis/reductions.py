"""Paddle's reductions, scans, sorts and searches."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.workloads.apis.api import alike, api, axes_or_all, like
from fuzzops.workloads.plan import Plan, demand, plan


def _reduction(op: str, x: Any, axis: Any = None, keepdim: Any = False) -> Plan:
    return plan(op, x=x, dim=axes_or_all(axis), keepdim=keepdim)


def _total(op: str, x: Any, axis: Any = None, dtype: Any = None, keepdim: Any = False) -> Plan:
    return plan(op, x=x, dim=axes_or_all(axis), keepdim=keepdim, dtype=dtype)


def _product(x: Any, axis: Any = None, keepdim: Any = False, dtype: Any = None) -> Plan:
    return _total("prod", x, axis, dtype, keepdim)


def _mean(x: Any, axis: Any = None, keepdim: Any = False, *, dtype: Any = None) -> Plan:
    return _total("mean", x, axis, dtype, keepdim)


def _extreme(op: str, x: Any, axis: Any = None, keepdim: Any = False) -> Plan:
    if axes_or_all(axis) is None and not keepdim:
        return plan(op, x=x)
    return plan(f"a{op}", f"as paddle.{op}", x=x, dim=axes_or_all(axis), keepdim=keepdim)


def _place(op: str, x: Any, axis: Any = None, keepdim: Any = False, dtype: Any = "int64") -> Plan:
    demand(dtype in ("int32", "int64"), f"{op} is not covered with another dtype")
    return plan(op, "with int32 indices" if dtype == "int32" else "", x=x, dim=axis, keepdim=keepdim)


def _spread(
    op: str, x: Any, axis: Any = None, unbiased: Any = None, keepdim: Any = False, *, correction: Any = 1
) -> Plan:
    demand(unbiased is None or correction == 1, f"{op} is given both unbiased and correction")
    correction = correction if unbiased is None else int(unbiased)
    return plan(op, x=x, dim=axes_or_all(axis), correction=correction, keepdim=keepdim)


def _norm(
    x: Any, p: Any = None, axis: Any = None, keepdim: Any = False, out: Any = None, dtype: Any = None
) -> Plan:
    demand(out is None, "the argument out of paddle.linalg.norm is covered only as None")
    count = len(axis) if isinstance(axis, (list, tuple)) else 1
    is_matrix = count == 2
    demand(p != "fro" or count in (1, 2), "the Frobenius norm is covered for up to two axes")
    demand(p != "nuc" or is_matrix, "the nuclear norm is covered for two axes that are named")
    if is_matrix and p not in (None, "fro"):
        demand(dtype is None, "a matrix norm is not covered with a dtype")
        return plan("matrix_norm", "as paddle.linalg.norm", x=x, ord=p, dim=axis, keepdim=keepdim)
    return plan(
        "vector_norm", x=x, ord=2 if p in (None, "fro") else p, dim=axis, keepdim=keepdim, dtype=dtype
    )


def _scan(op: str, x: Any, axis: Any = None, dtype: Any = None) -> Plan:
    """Without an axis Paddle flattens."""
    x = x.reshaped(math.prod(x.shape)) if axis is None else x
    if op in ("cumsum", "cumprod"):
        return plan(op, x=x, dim=axis or 0, dtype=dtype)
    demand(dtype in (None, x.dtype if op == "logcumsumexp" else "int64"), f"{op} is not covered with a dtype")
    return plan(op, x=x, dim=axis or 0)


def _median(nan: str, x: Any, axis: Any = None, keepdim: Any = False, mode: str = "avg") -> Plan:
    """`nan` is that prefix, or empty."""
    demand(mode in ("avg", "min"), "median is not covered with another mode")
    if mode == "min":
        return plan(f"{nan}median", x=x, dim=axis, keepdim=keepdim)
    return plan(f"{nan}quantile", f"as paddle.{nan}median", x=x, q=0.5, dim=axis, keepdim=keepdim)


def _topk(x: Any, k: Any, axis: Any = None, largest: Any = True, sorted: Any = True) -> Plan:
    return plan("topk", x=x, k=k, dim=-1 if axis is None else axis, largest=largest, sorted=sorted)


def _kthvalue(x: Any, k: Any, axis: Any = None, keepdim: Any = False) -> Plan:
    return plan("kthvalue", x=x, k=k, dim=-1 if axis is None else axis, keepdim=keepdim)


_PLAIN = "all any amax amin nanmean logsumexp count_nonzero"
_COUNTS = "return_inverse=False return_counts=False axis:dim=None dtype:='int64'"
APIS = {
    **{op: api(partial(_reduction, op)) for op in _PLAIN.split()},
    **{op: api(partial(_total, op)) for op in ("sum", "nansum")},
    **{op: api(partial(_extreme, op)) for op in ("max", "min")},
    **{op: api(partial(_place, op)) for op in ("argmax", "argmin")},
    **{op: api(partial(_spread, op)) for op in ("var", "std")},
    **{op: api(partial(_scan, op)) for op in ("cumsum", "cumprod", "cummax", "cummin", "logcumsumexp")},
    **alike("sort argsort", "x axis:dim=-1 descending=False stable=False"),
    **alike("compat.sort:sort", "input:x dim=-1 descending=False stable=False"),
    **alike("compat.max:max compat.min:min", "input:x dim=None keepdim=False"),
    "reduce_as": api(lambda x, target: plan("sum_to_size", x=x, size=target.shape)),
    "msort": api(lambda input: plan("sort", x=input, dim=0)),
    **alike("median nanmedian", "input:x dim=None keepdim=False", "compat."),
    "compat.unique": like("unique", "input:x sorted:=True return_inverse=False return_counts=False dim=None"),
    "mean": api(_mean),
    "prod": api(_product),
    "linalg.norm": api(_norm),
    "linalg.vector_norm": like("vector_norm", "x p:ord=2.0 axis:dim=None keepdim=False * dtype=None"),
    "diff": like("diff", "x n=1 axis:dim=-1 prepend=None append=None"),
    "median": replace(
        api(partial(_median, "")), torch_names=("input", "dim"), torch_defaults={"mode": "min"}
    ),
    "nanmedian": api(partial(_median, "nan")),
    **alike("quantile nanquantile", "x q axis:dim=None keepdim=False interpolation='linear'"),
    "topk": api(_topk),
    "kthvalue": api(_kthvalue),
    "mode": like("mode", "x axis:dim=-1 keepdim=False"),
    "searchsorted": like(
        "searchsorted", "sorted_sequence:x values out_int32=False right=False * side:=None sorter:=None"
    ),
    "bucketize": like(
        "searchsorted", "x:values sorted_sequence:x out_int32=False right=False", "as paddle.bucketize"
    ),
    "unique": like("unique", f"x return_index:=False {_COUNTS} sorted:=True"),
    "unique_consecutive": like("unique_consecutive", f"x {_COUNTS}"),
    "isin": like("isin", "x test_x:test_elements assume_unique=False invert=False"),
    "bincount": like("bincount", "x weights=None minlength=0"),
}
