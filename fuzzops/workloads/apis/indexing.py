"""Paddle's subscripts, slices, gathers and scatters."""

from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import F, api, axis_number, each_axis, like
from fuzzops.workloads.plan import TENSOR_ARGUMENT, Plan, demand, plan

_REDUCTIONS = {"add": "sum", "mul": "prod", "multiply": "prod"}


def _item(item: Any) -> Any:
    """A list of indices stands for a tensor of its shape."""
    if isinstance(item, slice):
        bounds = item.start, item.stop, item.step
        demand(Blank not in map(type, bounds), TENSOR_ARGUMENT)
        return bounds
    if not isinstance(item, list):
        return "..." if item is ... else item
    indices = np.array(item, object)
    kinds = set(map(type, indices.flat))
    demand(kinds <= {int, bool}, "a list is covered as an index only if it is an array of integers or bools")
    return Blank(indices.shape, "bool" if kinds == {bool} else "int64")


def _key(key: Any) -> list[Any]:
    return list(map(_item, key if isinstance(key, tuple) else [key]))


def _strided_slice(x: Any, axes: Any, starts: Any, ends: Any, strides: Any, probe: str = "") -> Plan:
    axes = [axis_number(axis, x) for axis in axes]
    demand(len(set(axes)) == len(axes), "a slice is not covered with the same axis twice")
    bounds: list[Any] = [(None, None, 1)] * (max(axes) + 1)
    for axis, *triple in zip(axes, starts, ends, strides, strict=True):
        bounds[axis] = triple
    start, stop, step = zip(*bounds, strict=True)
    return plan("slice", probe, x=x, start=start, stop=stop, step=step)


def _slice(input: Any, axes: Any, starts: Any, ends: Any) -> Plan:
    return _strided_slice(input, axes, starts, ends, [1] * len(axes))


def _crop(x: Any, shape: Any = None, offsets: Any = None) -> Plan:
    starts = offsets or [0] * x.ndim
    ends = [None if n == -1 else start + n for start, n in zip(starts, shape or x.shape, strict=True)]
    return _slice(x, range(x.ndim), starts, ends)


def _gather(x: Any, index: Any, axis: Any = None, *, dim: Any = None) -> Plan:
    """A column of indices is taken for a vector. With torch's `dim` it is torch's gather."""
    demand(dim is None or axis is None, "gather is given both axis and dim")
    if type(index) is int:
        dim, index = index, axis
    if dim is not None:
        return plan("gather", x=x, dim=dim, index=index)
    index = index.reshaped(index.size) if index.shape[1:] == (1,) else index
    demand(index.ndim, "gather is not covered with a 0-d index")
    return plan("index_select", x=x, dim=axis or 0, index=index)


def _spread(index: Blank, x: Blank, axis: int) -> Blank:
    """Paddle broadcasts an index to x along the other axes, unless it is the longer."""
    pairs = list(zip(index.shape, x.shape, strict=True))
    others = [pair for place, pair in enumerate(pairs) if place != axis % x.ndim]
    demand(
        not any(length == 1 < own for own, length in others),
        "a tensor that broadcasts to its index is not covered",
    )
    if any(own > length for own, length in others):
        return index
    return index.reshaped(*(own if place == axis % x.ndim else n for place, (own, n) in enumerate(pairs)))


def _take_along_axis(arr: Any, indices: Any, axis: Any, broadcast: Any = True) -> Plan:
    return plan("gather", x=arr, dim=axis, index=_spread(indices, arr, axis) if broadcast else indices)


def _put_along_axis(
    arr: Any,
    indices: Any,
    values: Any,
    axis: Any,
    reduce: str = "assign",
    include_self: Any = True,
    broadcast: Any = True,
) -> Plan:
    index = _spread(indices, arr, axis) if broadcast else indices
    src = values
    if broadcast and isinstance(values, Blank):
        lengths = zip(values.shape[::-1], index.shape[::-1], strict=False)
        fits = values.ndim <= index.ndim and all(own in (1, length) for own, length in lengths)
        demand(fits, "values that do not broadcast to their index are not covered")
        src = values.reshaped(*index.shape)
    if reduce == "assign":
        return plan("scatter", x=arr, dim=axis, index=index, src=src)
    demand(isinstance(src, Blank), "put_along_axis is not covered with reduce and a number for its values")
    how = {"reduce": _REDUCTIONS.get(reduce, reduce), "include_self": include_self}
    return plan("scatter_reduce", x=arr, dim=axis, index=index, src=src, **how)


def _scatter(x: Any, index: Any, updates: Any, overwrite: Any = True) -> Plan:
    """Of rows. Without `overwrite`, a row that is named becomes the sum of its updates."""
    demand(index.shape[1:] in ((), (1,)) and index.ndim, "scatter is covered for a vector of indices")
    if overwrite:
        return plan("index_copy", x=x, dim=0, index=index.reshaped(index.size), source=updates)
    demand(updates.shape == (index.size, *x.shape[1:]), "scatter is covered with a row for each index")
    repeated = Blank(updates.shape, index.dtype, (1, *[0] * (x.ndim - 1)) if updates.size else None)
    return plan("scatter_reduce", x=x, dim=0, index=repeated, src=updates, include_self=False)


def _slice_scatter(x: Any, value: Any, axes: Any, starts: Any, ends: Any, strides: Any) -> Plan:
    if len(axes) == 1:
        return plan("slice_scatter", x=x, src=value, dim=axes, start=starts, end=ends, step=strides)
    bounds = _strided_slice(x, axes, starts, ends, strides).args
    key = list(zip(bounds["start"], bounds["stop"], bounds["step"], strict=True))
    return plan("setitem", x=x, key=key, value=value)


def _as_strided(x: Any, shape: Any, stride: Any, offset: Any = 0) -> Plan:
    """Paddle's offset is in bytes."""
    demand(x.strides is None and x.dtype in dtypes.ALL, "as_strided is covered for a contiguous tensor")
    start, rest = divmod(offset, dtypes.itemsize(x.dtype))
    demand(not rest, "an offset inside an element is not covered")
    return plan("as_strided", x=x, size=shape, stride=stride, storage_offset=start)


def _embedding(
    x: Any,
    weight: Any,
    padding_idx: Any = None,
    max_norm: Any = None,
    norm_type: Any = 2.0,
    sparse: Any = False,
    scale_grad_by_freq: Any = False,
) -> Plan:
    demand(not sparse, "sparse gradients are not covered")
    options = {"max_norm": max_norm, "norm_type": norm_type, "scale_grad_by_freq": scale_grad_by_freq}
    return plan("embedding", x=x, weight=weight, padding_idx=padding_idx, **options)


APIS = {
    "Tensor.__getitem__": api(lambda x, item: plan("getitem", x=x, key=_key(item))),
    "Tensor.__setitem__": api(lambda x, item, value: plan("setitem", x=x, key=_key(item), value=value)),
    "slice": api(_slice),
    "strided_slice": api(
        lambda x, axes, starts, ends, strides: _strided_slice(
            x,
            axes,
            starts,
            ends,
            strides,
            "as paddle.strided_slice" if min(each_axis(strides, 1)) > 0 else "",
        )
    ),
    "crop": api(_crop),
    "gather": api(_gather),
    "index_select": like("index_select", "x index axis:dim=0", "as paddle.index_select"),
    "gather_nd": like("gather_nd", "x index"),
    "take": like("take", "x index mode='raise'"),
    "take_along_axis": api(_take_along_axis),
    "index_sample": api(lambda x, index: plan("gather", x=x, dim=1, index=index)),
    "put_along_axis": api(_put_along_axis),
    "scatter": api(_scatter),
    "slice_scatter": api(_slice_scatter),
    "select_scatter": like("select_scatter", "x values:src axis:dim index"),
    "as_strided": api(_as_strided),
    "scatter_add": like("scatter_add", "input:x dim index src"),
    "scatter_reduce": like("scatter_reduce", "input:x dim index src reduce include_self=True"),
    "index_add": like("index_add", "x index axis:dim value:source alpha=1"),
    "index_fill": like("index_fill", "x index axis:dim value"),
    "index_put": like("index_put", "x indices value:values accumulate=False"),
    "scatter_nd_add": like("scatter_nd_add", "x index updates"),
    "masked_select": like("masked_select", "x mask"),
    "masked_scatter": like("masked_scatter", "x mask value:source"),
    "argwhere": like("argwhere", "input:x"),
    "nonzero": like("argwhere", "x as_tuple:=False"),
    f"{F}embedding": api(_embedding),
}
