"""Paddle's functions that make tensors, or move their elements about."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.core.probes import IN_PLACE
from fuzzops.workloads.apis.api import F, alike, api, axes_or_all, channels_first, each_axis, like
from fuzzops.workloads.plan import Plan, demand, plan


def _whole(number: Any, dtype: Any) -> Any:
    """Paddle casts a number to the dtype that is asked for."""
    if dtype == "bool" and type(number) in (int, float):
        return bool(number)
    return (
        int(number) if "int" in (dtype or "") and type(number) is float and math.isfinite(number) else number
    )


def _made(op: str, shape: Any, dtype: Any = None) -> Plan:
    return plan(op, shape=shape, dtype=dtype or "float32")


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Plan:
    return plan("full", shape=shape, fill_value=_whole(fill_value, dtype), dtype=dtype)


def _full_like(x: Any, fill_value: Any, dtype: Any = None) -> Plan:
    return plan("full_like", x=x, fill_value=_whole(fill_value, dtype or x.dtype), dtype=dtype)


def _arange(start: Any = 0, end: Any = None, step: Any = 1, dtype: Any = None) -> Plan:
    start, end = (0, start) if end is None else (start, end)
    return plan("arange", start=start, end=end, step=step, dtype=dtype)


def _spaced(op: str, start: Any, stop: Any, num: Any, dtype: Any = None, **base: Any) -> Plan:
    return plan(op, start=start, end=stop, steps=num, dtype=dtype or "float32", **base)


def _reshape(x: Any, shape: Any) -> Plan:
    """To Paddle a 0 is the length that the axis has."""
    lengths = each_axis(shape, 1)
    copies = x.size > 0
    return plan("reshape", x=x, shape=[x.shape[i] if n == 0 and copies else n for i, n in enumerate(lengths)])


def _unsqueeze(x: Any, axis: Any) -> Plan:
    """Several axes are inserted one after the other."""
    if len(axes := each_axis(axis, 1)) == 1:
        return plan("unsqueeze", x=x, dim=axis)
    shape = list(x.shape)
    for place in axes:
        demand(-len(shape) - 1 <= place <= len(shape), "an axis that the tensor lacks is not covered")
        shape.insert(place % (len(shape) + 1), 1)
    return plan("reshape", x=x, shape=shape)


def _unstack(x: Any, axis: Any = 0, num: Any = None) -> Plan:
    demand(num in (None, x.shape[axis]), "unstack is not covered with a num that is not the axis's length")
    return plan("unbind", "as paddle.unstack", x=x, dim=axis)


def _view(x: Any, shape_or_dtype: Any) -> Plan:
    demand(not isinstance(shape_or_dtype, str), "a view in another dtype is not covered")
    return replace(_reshape(x, shape_or_dtype), probe="as Tensor.view")


def _zero_pad(x: Any, padding: Any, data_format: Any = "NCHW") -> Plan:
    demand(x.ndim == len(padding) == 4, "zeropad2d is covered for images, with a padding for each side")
    return _pad(x, padding, data_format=data_format)


def _new(op: str, x: Any, size: Any, *, dtype: Any = None) -> Plan:
    return _made(op, size, dtype or x.dtype)


def _transpose(x: Any, perm: Any) -> Plan:
    return plan("permute", x=x, dims=perm)


def _swapped(x: Any, perm: Any, dim1: Any = None) -> Plan:
    return _transpose(x, perm) if dim1 is None else plan("transpose", x=x, dim0=perm, dim1=dim1)


def _tile(x: Any, repeat_times: Any) -> Plan:
    counts = each_axis(repeat_times, 1)
    return plan("repeat", x=x, repeats=(1,) * (x.ndim - len(counts)) + counts)


def _split(x: Any, num_or_sections: Any, axis: Any = 0) -> Plan:
    if type(num_or_sections) is int:
        return plan("chunk", x=x, chunks=num_or_sections, dim=axis)
    rest = x.shape[axis] - sum(num_or_sections) - 1
    return plan("split", x=x, size=[rest if n == -1 else n for n in num_or_sections], dim=axis)


def _split_along(axis: int, x: Any, num_or_indices: Any) -> Plan:
    return plan("tensor_split", x=x, sections=num_or_indices, dim=0 if (axis, x.ndim) == (1, 1) else axis)


def _pad(
    x: Any,
    pad: Any,
    mode: str = "constant",
    value: Any = 0.0,
    data_format: Any = None,
    pad_from_left_axis: Any = True,
) -> Plan:
    """A list for every axis starts at the first, unless told otherwise. A shorter one starts at the last."""
    pairs = [tuple(pad[start : start + 2]) for start in range(0, len(pad), 2)]
    if len(pairs) == x.ndim and mode == "constant":
        pairs = pairs[::-1] if pad_from_left_axis else pairs
    else:
        x = channels_first(x, data_format)[0] if len(pairs) == x.ndim - 2 else x
    value = _whole(value, x.dtype) if mode == "constant" else 0
    return plan("pad", x=x, pad=[side for pair in pairs for side in pair], mode=mode, value=value)


def _shuffle(op: str, name: str, x: Any, factor: Any, data_format: str) -> Plan:
    image, probe = channels_first(x, data_format, "as NHWC")
    return plan(op, probe, x=image, **{name: factor})


def _roll(x: Any, shifts: Any, axis: Any = None) -> Plan:
    return plan("roll", x=x, shifts=shifts, dims=axes_or_all(axis))


_AXES = "offset=0 axis1:dim1=0 axis2:dim2=1"
APIS = {
    **{op: api(partial(_made, op)) for op in ("zeros", "ones", "empty")},
    **alike("zeros_like ones_like empty_like", "x dtype=None"),
    **alike("cast Tensor.astype:cast", "x dtype"),
    **alike("concat:cat stack", "x:tensors axis:dim=0"),
    **alike("hstack vstack dstack row_stack:vstack", "x:tensors"),
    **alike("tril triu", "x diagonal=0"),
    **alike("flip reverse:flip", "x axis:dims"),
    **{name: like("expand", "x shape:size", variadic=2) for name in ("expand", "broadcast_to")},
    **{f"{name}split": api(partial(_split_along, axis)) for axis, name in enumerate("vhd")},
    **{f"Tensor.new_{op}": api(partial(_new, op), variadic=2) for op in ("zeros", "ones", "empty")},
    "Tensor.new_full": api(
        lambda x, size, fill_value, *, dtype=None: _full(size, fill_value, dtype or x.dtype)
    ),
    "Tensor.type_as": api(lambda x, other: plan("cast", x=x, dtype=other.dtype)),
    "Tensor.repeat": like("repeat", "input:x repeats", variadic=2),
    "Tensor.split_with_sizes": like("split", "x split_sizes:size dim=0"),
    "view": api(_view, variadic=2),
    "view_as": api(lambda x, other: plan("reshape", "as Tensor.view", x=x, shape=other.shape)),
    "ravel": like("flatten", "input:x"),
    "permute": like("permute", "input:x dims", variadic=2),
    "matrix_transpose": api(lambda x: plan("transpose", x=x, dim0=-2, dim1=-1)),
    f"{F}zeropad2d": api(_zero_pad),
    f"compat.{F}pad": like("pad", "input:x pad mode='constant' value=0"),
    "full": api(_full),
    "full_like": api(_full_like),
    "Tensor.zero_": like("zeros_like", "x", IN_PLACE),
    "Tensor.fill_": like("full_like", "x value:fill_value", IN_PLACE),
    "arange": api(_arange),
    "linspace": api(lambda start, stop, num, dtype=None: _spaced("linspace", start, stop, num, dtype)),
    "logspace": api(
        lambda start, stop, num, base=10.0, dtype=None: _spaced(
            "logspace", start, stop, num, dtype, base=base
        )
    ),
    "eye": api(
        lambda num_rows, num_columns=None, dtype=None: plan(
            "eye", n=num_rows, m=num_columns, dtype=dtype or "float32"
        )
    ),
    "assign": like("assign", "x output:out=None"),
    "clone": like("assign", "x", "as Tensor.clone"),
    "reshape": api(_reshape, variadic=2),
    "flatten": like("flatten", "x start_axis:start_dim=0 stop_axis:end_dim=-1"),
    "unflatten": like("unflatten", "x axis:dim shape:sizes"),
    "squeeze": api(lambda x, axis=None: plan("squeeze", x=x, dim=axes_or_all(axis))),
    "unsqueeze": api(_unsqueeze),
    "transpose": api(_swapped),
    "t": api(lambda input: _transpose(input, list(range(input.ndim))[::-1])),
    "moveaxis": like("movedim", "x source destination"),
    "expand_as": api(lambda x, y: plan("expand", "as expand_as", x=x, size=y.shape)),
    "tile": api(_tile, variadic=2),
    "repeat_interleave": like("repeat_interleave", "x repeats axis:dim=None * output_size:=None"),
    "broadcast_tensors": like("broadcast_tensors", "input:tensors"),
    "meshgrid": like("meshgrid", "args:tensors indexing='ij'", variadic=1),
    "split": api(_split),
    "compat.split": like("split", "tensor:x split_size_or_sections:size dim=0"),
    "chunk": like("chunk", "x chunks axis:dim=0"),
    "tensor_split": like("tensor_split", "x num_or_indices:sections axis:dim=0"),
    "unbind": like("unbind", "input:x axis:dim=0"),
    "unstack": api(_unstack),
    "narrow": like("narrow", "input:x dim start length"),
    "unfold": like("unfold", "x axis:dim size step"),
    "roll": api(_roll),
    "rot90": like("rot90", "x k=1 axes:dims=[0,1]"),
    "diag": like("diag", "x offset:diagonal=0 padding_value:=0"),
    "diagflat": like("diagflat", "x offset=0"),
    "diag_embed": like("diag_embed", "input:x offset=0 dim1=-2 dim2=-1"),
    "diagonal": like("diagonal", f"x {_AXES}"),
    "trace": like("trace", f"x {_AXES}"),
    "diagonal_scatter": like("diagonal_scatter", f"x y:src {_AXES}"),
    "Tensor.fill_diagonal_tensor": like("diagonal_scatter", "x y:src offset=0 dim1=0 dim2=1"),
    "Tensor.fill_diagonal_": like("fill_diagonal", "x value offset=0 wrap=False"),
    f"{F}one_hot": like("one_hot", "x num_classes=-1"),
    f"{F}pad": api(_pad),
    f"{F}pixel_shuffle": api(
        lambda x, upscale_factor, data_format="NCHW": _shuffle(
            "pixel_shuffle", "factor", x, upscale_factor, data_format
        )
    ),
    f"{F}pixel_unshuffle": api(
        lambda x, downscale_factor, data_format="NCHW": _shuffle(
            "pixel_unshuffle", "factor", x, downscale_factor, data_format
        )
    ),
    f"{F}channel_shuffle": api(
        lambda x, groups, data_format="NCHW": _shuffle("channel_shuffle", "groups", x, groups, data_format)
    ),
}
