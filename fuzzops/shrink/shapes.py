"""Smaller shapes for a case. Nothing here knows an op: the reference rejects what is not valid."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.edit import axis_groups, mended, relaid, resized
from fuzzops.core.tensor import Tensor

# Smaller blocks are reached by the other cuts.
_SMALLEST_BLOCK = 8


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
    blocks = [block, length - block] if block >= _SMALLEST_BLOCK else []
    for size in dict.fromkeys([1, 2, length // 2, *shortened, *blocks]):
        if 0 < size < length:
            yield from (range(size), range(length - size, length))


def one_cut(case: Case) -> Iterator[Case]:
    for length, group in axis_groups(case, lambda n: n > 1):
        for part in _parts(length):
            changes = resized(case, group, lambda array, axis: array.take(part, axis))  # noqa: B023
            yield from mended(case.changed(changes), {length: len(part)}, part.start)


def proportional_cut(case: Case) -> Iterator[Case]:
    """An axis cut together with the axes and counts that are multiples of it, and offsets that end at it."""
    op, lengths = catalogue.op_of(case), {n for tensor in case.tensors.values() for n in tensor.shape if n}
    counts = {value for value in case.args.values() if type(value) is int and value > 0}
    for length in sorted(lengths - {1}, reverse=True):
        multiples = {n for n in lengths | counts if n % length == 0}
        ends = [
            name
            for name, tensor in case.tensors.items()
            if op.parameter(name).role == "selector" and (tensor.values == length).any()
        ]
        for size in range(1, min(length, 3)) if len(multiples) > 1 or ends else ():
            new = {n: n // length * size for n in multiples}
            cut = {
                name: relaid(tensor, tensor.values[tuple(slice(new.get(n)) for n in tensor.shape)])
                for name, tensor in case.tensors.items()
                if multiples & {*tensor.shape}
            }
            for name in ends:
                tensor = cut.get(name, case.tensors[name])
                cut[name] = tensor.with_values(np.asarray(np.minimum(tensor.values, size)))
            yield from mended(case.changed(cut), new)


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
            name: replace(tensor, values=tensor.values.reshape(shape_of(tensor)), strides=None, offset=0)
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
        try:
            shape = np.broadcast_shapes(*(tensor.shape for tensor in case.tensors.values()))
        except ValueError:
            # The call is invalid on purpose.
            return
        spread = {
            name: replace(t, values=np.broadcast_to(t.values, shape).copy(), strides=None, offset=0)
            for name, t in case.tensors.items()
            if t.shape != shape
        }
        # Some operands must stay 0-d, so only the first of those is spread too.
        for kept in (list(scalars), list(scalars)[1:]):
            yield case.changed({name: tensor for name, tensor in spread.items() if name not in kept})
