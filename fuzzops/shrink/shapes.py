"""Smaller shapes for a case. Nothing here knows an op: the reference rejects what is not valid."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case, Tensor, dense_strides, strides_for
from fuzzops.core.dtypes import Array

Group = tuple[tuple[str, int], ...]
"""Axes of one length that change together, each as (tensor, axis)."""


def relaid(tensor: Tensor, values: Array, dropped: tuple[int, ...] = ()) -> Tensor:
    """`values` in the same kind of layout as `tensor`, whose axes `dropped` they lack."""
    values = np.array(values, order="C")
    if tensor.strides is None or not values.ndim or not values.size:
        return Tensor(tensor.dtype, values, requires_grad=tensor.requires_grad)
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
    values = {name: case.tensors[name].values for name, _ in group}
    for name, axis in group:
        values[name] = cut(values[name], axis)
    return {name: relaid(case.tensors[name], array) for name, array in values.items()}


def _index_tensors(case: Case) -> dict[str, Tensor]:
    op = catalogue.op_of(case)
    return {n: t for n, t in case.tensors.items() if op.parameter(n).role == "selector" and t.dtype != "bool"}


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


def all_cut(case: Case) -> Iterator[Case]:
    """Every axis cut down at once, which saves many steps when the bug is easy to reach."""
    for most in (1, 2, 3):
        lengths = {n: most for tensor in case.tensors.values() for n in tensor.shape if n > most}
        if lengths:
            cut = {n: relaid(t, t.values[(slice(most),) * t.ndim]) for n, t in case.tensors.items()}
            yield from mended(case.changed(cut), lengths)


def _parts(length: int) -> Iterator[range]:
    """Parts of an axis: the small ones first, then ever less taken off either end."""
    shortened = [length - (length >> power) for power in range(1, length.bit_length())]
    # For a kernel that takes only whole blocks: one block, and one block less.
    block = length & -length
    for size in dict.fromkeys(
        [1, 2, length // 2, *shortened, *([block, length - block] if block >= 8 else [])]
    ):
        if 0 < size < length:
            yield from (range(size), range(length - size, length))


def one_cut(case: Case) -> Iterator[Case]:
    for length, group in axis_groups(case, lambda n: n > 1):
        for part in _parts(length):
            changes = resized(case, group, lambda array, axis: array.take(part, axis))  # noqa: B023
            yield from mended(case.changed(changes), {length: len(part)}, part.start)


def _renumbered(value: Any, axis: int, rank: int) -> Any:
    """An axis argument once `axis` is gone."""
    if isinstance(value, tuple):
        return tuple(_renumbered(item, axis, rank) for item in value)
    if not isinstance(value, int):
        return value
    return (
        value - (value >= axis and value > 0) if value >= 0 else value + (value + rank <= axis and value < -1)
    )


def _shortened(case: Case, names: list[str], place: int, width: int) -> dict[str, Any]:
    return {name: case.args[name][:place] + case.args[name][place + width :] for name in names}


def shorter_tuples(case: Case) -> Iterator[Case]:
    """One entry, or one pair, taken from the tuples that have the same length."""
    tuples = {name: len(value) for name, value in case.args.items() if isinstance(value, tuple)}
    for length in set(tuples.values()):
        names = [name for name in tuples if tuples[name] == length]
        for width in (1, 2):
            for place in range(0, length - width + 1, width):
                yield case.changed(_shortened(case, names, place, width))


def fewer_axes(case: Case) -> Iterator[Case]:
    parameters = catalogue.op_of(case).parameters
    for _, group in axis_groups(case, lambda n: n == 1):
        changes: dict[str, Any] = {}
        for name in dict(group):
            tensor = case.tensors[name]
            axes = tuple(axis for owner, axis in group if owner == name)[: tensor.ndim - 1]
            changes[name] = relaid(tensor, tensor.values.squeeze(axes), axes)
        if all(tensor.ndim == case.tensors[name].ndim for name, tensor in changes.items()):
            continue
        (name, axis), rank = group[0], case.tensors[group[0][0]].ndim
        several = rank - changes[name].ndim > 1
        for argument, value in case.args.items():
            if parameters[argument].role == "axis":
                changes[argument] = 0 if several and type(value) is int else _renumbered(value, axis, rank)
        yield (squeezed := case.changed(changes))
        yield from shorter_tuples(squeezed)


def merged_axes(case: Case) -> Iterator[Case]:
    """Vectors in place of tensors, or two neighbouring axes as one."""
    parameters = catalogue.op_of(case).parameters

    def reshaped(shape_of: Callable[[Tensor], tuple[int, ...]]) -> dict[str, Any]:
        return {
            name: Tensor(
                tensor.dtype, tensor.values.reshape(shape_of(tensor)), requires_grad=tensor.requires_grad
            )
            for name, tensor in case.tensors.items()
            if shape_of(tensor) != tensor.shape
        }

    if flat := reshaped(lambda tensor: (tensor.size,) if tensor.ndim else ()):
        yield case.changed(flat)
    rank = max((tensor.ndim for tensor in case.tensors.values()), default=0)
    for axis in range(rank - 1):

        def merged(tensor: Tensor, axis: int = axis) -> tuple[int, ...]:
            shape = tensor.shape
            return (
                (*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :])
                if len(shape) == rank
                else shape
            )

        axes = {
            n: _renumbered(v, axis + 1, rank) for n, v in case.args.items() if parameters[n].role == "axis"
        }
        yield from (case.changed(reshaped(merged) | renumbered) for renumbered in (axes, {}))


def _ones(array: Array, axis: int, length: int) -> Array:
    return np.ones((*array.shape[:axis], length, *array.shape[axis + 1 :]), array.dtype)


def ordinary_shapes(case: Case) -> Iterator[Case]:
    """Larger shapes, to see whether a bug needs an empty or 0-d tensor, or broadcasting."""
    for _, group in axis_groups(case, lambda n: n == 0):
        for length in (1, 2):
            grown = case.changed(resized(case, group, lambda array, axis: _ones(array, axis, length)))  # noqa: B023
            yield from mended(grown, {0: length})
    scalars = {name: relaid(t, t.values.reshape(1)) for name, t in case.tensors.items() if not t.ndim}
    for count in range(len(scalars), 0, -1):
        yield case.changed(dict(list(scalars.items())[:count]))
    if catalogue.op_of(case).broadcasts:
        shape = np.broadcast_shapes(*(tensor.shape for tensor in case.tensors.values()))
        spread = {
            name: Tensor(t.dtype, np.broadcast_to(t.values, shape).copy(), requires_grad=t.requires_grad)
            for name, t in case.tensors.items()
            if t.shape != shape
        }
        # Some operands must stay 0-d, so only the first of those is spread too.
        for kept in (list(scalars), list(scalars)[1:]):
            yield case.changed({name: tensor for name, tensor in spread.items() if name not in kept})
