"""ONNX Runtime: reductions and scans."""

from functools import partial
from typing import Any

import numpy as np

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FLOATS, RANGES

_OVER = "[dim] if isinstance(dim, int) else dim, keepdims=int(keepdim)"
_CAST = "cast_to(x, dtype) if dtype else x"
_WIDE = "cast_to(x, dtype) if dtype else widened(x)"
_UNFIT = "an integer result that does not fit is not specified"


def _index(name: str) -> str:
    return f"""op.Arg{name}(op.Reshape(x, [-1]), keepdims=0) if dim is None
        else op.Arg{name}(x, axis=dim, keepdims=int(keepdim))"""


def _reduces_nothing(a: Any) -> bool:
    return not a.x.size and bool(np.ones(a.x.shape).sum(a.dim).size)


def _overflows(combine: np.ufunc, a: Any) -> bool:
    if a.x.dtype in FLOATS or a.dtype in FLOATS:
        return False
    dtype = a.dtype or "int64"
    with np.errstate(over="ignore", invalid="ignore"):
        result = combine.reduce(a.x.values.astype(dtype).astype(float), a.dim)
    low, high = RANGES[dtype]
    return bool(((result <= low - 1.0) | (result >= high + 1.0)).any())


_SPELLINGS = {
    "sum": f"op.ReduceSum({_WIDE}, {_OVER})",
    "prod": f"op.ReduceProd({_WIDE}, {_OVER})",
    "mean": f"op.ReduceMean({_CAST}, {_OVER})",
    "all": f"op.ReduceMin(as_dtype(x, 'bool'), {_OVER})",
    "any": f"op.ReduceMax(as_dtype(x, 'bool'), {_OVER})",
    "logsumexp": f"op.ReduceLogSumExp(x, {_OVER})",
    "vector_norm": f"op.ReduceL1({_CAST}, {_OVER}) if ord == 1 else op.ReduceL2({_CAST}, {_OVER})",
    "cumsum": f"op.CumSum({_WIDE}, dim)",
    "cumprod": f"op.CumProd({_WIDE}, dim)",
    **{f"a{name.lower()}": f"op.Reduce{name}(x, {_OVER})" for name in ("Max", "Min")},
    **{f"arg{name.lower()}": _index(name) for name in ("Max", "Min")},
    **{
        name.lower(): f"""op.Reduce{name}(x, keepdims=0) if dim is None
        else (op.Reduce{name}(x, {_OVER}), {_index(name)})"""
        for name in ("Max", "Min")
    },
}

FAMILY = Family(
    spellings={**_SPELLINGS, "squared_l2_norm": "op.Reshape(op.ReduceSumSquare(x), [1])"},
    exemptions=(
        Gap(
            " ".join(_SPELLINGS),
            lambda a: a.dim is not None and not a.x.ndim,
            "a 0-d tensor has no axis",
            source="ONNX ReduceSum, ArgMax, CumSum and the like: an axis is in [-r, r-1]",
        ),
        Gap(
            "argmax argmin",
            lambda a: a.dim is None and a.keepdim,
            "keepdims needs an axis",
            source="ONNX ArgMax and ArgMin: axis",
        ),
        Gap(
            "mean",
            _reduces_nothing,
            "the mean of nothing is specified as undefined",
            source="ONNX ReduceMean",
        ),
        Gap(
            "sum",
            partial(_overflows, np.add),
            _UNFIT,
            source="ONNX ReduceSum: the result has type T, and is not said to wrap",
        ),
        Gap(
            "prod",
            partial(_overflows, np.multiply),
            _UNFIT,
            source="ONNX ReduceProd: the result has type T, and is not said to wrap",
        ),
        Gap(
            "vector_norm",
            lambda a: a.ord not in (1, 2),
            "there are only the norms L1 and L2",
            source="ONNX ReduceL1 and ReduceL2",
        ),
    ),
)
