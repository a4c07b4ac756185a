"""Edits of a case's layouts, shapes and dtypes, for the sources that mutate cases and for shrinking.

Nothing here knows an op, so the result may not be valid. The reference decides that.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, RANGES, Array
from fuzzops.core.tensor import Tensor, dense_strides, strides_for

Group = tuple[tuple[str, int], ...]
"""Axes of one length that change together, each as (tensor, axis)."""


def data_tensors(case: Case) -> dict[str, Tensor]:
    """Those that hold values, as against indices and masks."""
    op = catalogue.op_of(case)
    return {name: tensor for name, tensor in case.tensors.items() if op.parameter(name).role != "selector"}


def _index_tensors(case: Case) -> dict[str, Tensor]:
    op = catalogue.op_of(case)
    return {n: t for n, t in case.tensors.items() if op.parameter(n).role == "selector" and t.dtype != "bool"}


def relaid(tensor: Tensor, values: Array, dropped: tuple[int, ...] = ()) -> Tensor:
    """`values` in the same kind of layout as `tensor`, whose axes `dropped` they lack."""
    values = np.array(values, order="C")
    if tensor.strides is None or not values.ndim or not values.size:
        return replace(tensor, values=values, strides=None, offset=0)
    kept = [axis for axis in range(tensor.ndim) if axis not in dropped]
    strides, sizes = [tensor.strides[axis] for axis in kept], [tensor.shape[axis] for axis in kept]
    order = sorted(range(len(kept)), key=lambda axis: (-strides[axis], sizes[axis] == 1))
    steps, extent = [0] * len(kept), 1
    for axis in reversed(order):
        if strides[axis]:
            steps[axis] = 1 if strides[axis] <= extent else 2
            extent = strides[axis] * sizes[axis]
    laid = strides_for(values.shape, order, steps)
    plain = not tensor.offset and laid == dense_strides(values.shape)
    return replace(tensor, values=values, strides=None if plain else laid)


def axis_groups(case: Case, wanted: Callable[[int], bool]) -> Iterator[tuple[int, Group]]:
    """Each length that is `wanted`, with sets of axes that have it: the likeliest to be tied first."""
    tensors = case.tensors
    for length in sorted({n for tensor in tensors.values() for n in tensor.shape if wanted(n)}, reverse=True):
        axes = tuple((name, i) for name, t in tensors.items() for i, n in enumerate(t.shape) if n == length)
        found: list[Group] = [axes]
        for name, axis in axes:
            back = tensors[name].ndim - axis
            found.append(tuple((other, i) for other, i in axes if tensors[other].ndim - i == back))
            found.append(tuple((other, i) for other, i in axes if i == axis))
            # An axis and the vectors that go with it, such as channels and their parameters.
            found.append(
                tuple(place for place in axes if place == (name, axis) or tensors[place[0]].ndim == 1)
            )
        found += [(axis,) for axis in axes]
        if length > 1:
            found += [pair for pair in itertools.combinations(axes, 2) if pair[0][0] != pair[1][0]]
        yield from ((length, group) for group in dict.fromkeys(found))


def resized(case: Case, group: Group, cut: Callable[[Array, int], Array]) -> dict[str, Any]:
    """The tensors of `group`, with `cut` applied along each of its axes."""
    values = {name: case.tensors[name].values for name, _ in group}
    for name, axis in group:
        values[name] = cut(values[name], axis)
    return {name: relaid(case.tensors[name], array) for name, array in values.items()}


def mended(case: Case, lengths: Mapping[int, int], shift: int = 0) -> Iterator[Case]:
    """`case`, and then with its indices and arguments following the `lengths` that changed."""
    yield case
    if indices := _index_tensors(case):
        most = max(min(lengths.values(), default=1) - 1, 0)
        yield case.changed(
            {n: t.with_values(np.clip(t.values - shift, -most - 1, most)) for n, t in indices.items()}
        )
    followed: dict[str, Any] = {}
    for name, value in case.args.items():
        if catalogue.op_of(case).parameters[name].role:
            continue
        if type(value) is int and value in lengths:
            followed[name] = lengths[value]
        elif isinstance(value, tuple) and any(item in lengths for item in value):
            followed[name] = tuple(lengths.get(item, item) for item in value)
            for place in (place for place, item in enumerate(value) if item in lengths and len(value) > 1):
                yield case.changed({name: (*value[:place], lengths[value[place]], *value[place + 1 :])})
    yield from (case.changed({name: value}) for name, value in followed.items())


def _rescaled(values: Array, old: str, new: str) -> Array:
    """The values in `new`, with those that are extreme for `old` as extreme for it."""
    if old not in FORMATS:
        if old == "bool":
            # Zero would be a new feature.
            return dtypes.convert(2 - values, new)
        if new in FORMATS or new == "bool":
            return dtypes.convert(values, new)
        (low, high), (new_low, new_high) = RANGES[old], RANGES[new]
        exact = values.astype(object)
        scaled = np.where(exact == high, new_high, np.where((exact == low) & (low < 0), new_low, exact))
        return np.array(np.clip(scaled, new_low, new_high), dtypes.NUMPY_DTYPES[new])
    if old in dtypes.COMPLEX:
        return dtypes.convert(np.abs(values) if new not in dtypes.COMPLEX else values, new)
    wide = values.astype(np.float64)
    extreme = np.abs(np.log(np.abs(wide))) > math.log(FORMATS[old].max) / 2
    power = math.log(FORMATS[new].max) / math.log(FORMATS[old].max)
    scaled = np.sign(wide) * np.minimum(
        np.abs(wide) ** power, np.where(np.isinf(wide), np.inf, FORMATS[new].max)
    )
    return dtypes.convert(np.where(extreme, scaled, wide), new)


def _holding(tensor: Tensor, values: Array, dtype: str) -> Tensor:
    return replace(
        tensor, dtype=dtype, values=values, requires_grad=tensor.requires_grad and dtype in FORMATS
    )


def retyped(case: Case, old: str, new: str, rescale: bool) -> Case:
    """With the data of dtype `old` in `new`. With `rescale`, an extreme value stays extreme."""
    changes: dict[str, Any] = {}
    for name, tensor in data_tensors(case).items():
        if tensor.dtype == old:
            values = _rescaled(tensor.values, old, new) if rescale else dtypes.convert(tensor.values, new)
            changes[name] = _holding(tensor, values, new)
    for name, value in case.args.items():
        if (
            catalogue.op_of(case).parameter(name).role == "scalar"
            and isinstance(value, (int, float))
            and dtypes.fits(value, old)
            and old not in dtypes.COMPLEX
        ):
            number = np.array(value, dtypes.NUMPY_DTYPES[old])
            changes[name] = _rescaled(number, old, new).item() if rescale else value + 0
    return case.changed(changes)


def typed_like(case: Case, model: Case) -> Case:
    """`case` with the dtypes of `model`, which is of the same op."""
    changes: dict[str, Any] = {}
    for name, tensor in data_tensors(case).items():
        new = model.tensors[name].dtype if name in model.tensors else tensor.dtype
        if new != tensor.dtype:
            scalable = tensor.dtype not in FORMATS or new in FORMATS
            values = (
                _rescaled(tensor.values, tensor.dtype, new)
                if scalable
                else dtypes.convert(tensor.values, new)
            )
            changes[name] = _holding(tensor, values, new)
    parameters = catalogue.op_of(case).parameters
    return case.changed(
        changes | {name: model.args[name] for name, p in parameters.items() if p.role == "dtype"}
    )
