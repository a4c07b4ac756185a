"""Smaller cases within a kernel's stated inputs: one named axis is cut in every tensor that has it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from fuzzops.core.case import Case
from fuzzops.core.conformance import Sizes, conforms, sizes_of
from fuzzops.core.dtypes import Array
from fuzzops.core.edit import relaid
from fuzzops.core.inputs import ROW, Input, Inputs, Values
from fuzzops.core.tensor import Shape, Tensor


def _shorter(length: int, choices: Sequence[int] | None) -> Iterator[int]:
    """The least first, then ever less taken off."""
    if choices is not None and len(choices) <= length.bit_length():
        return (size for size in choices if size < length)
    sizes = [1, 2, *(length - (length >> power) for power in range(1, length.bit_length()))]
    if choices is not None:
        sizes = [choices[max(int(np.searchsorted(choices, size, "right")) - 1, 0)] for size in sizes]
    return (size for size in dict.fromkeys(sizes) if 0 < size < length)


def _within(stated: Values, values: Array, given: Mapping[str, Any], shift: int) -> Array:
    """Indices follow the elements that they point to, as far as those are left."""
    (low, high), is_ignored = stated.ends(given), values == stated.ignored(given)
    if stated.is_rising:
        steps = low * np.arange(values.shape[-1])
        moved = np.maximum.accumulate(np.clip(values - steps, 0, high - steps[-1]), -1) + steps
        moved[..., 0], moved[..., -1] = 0, high
        return np.asarray(moved)
    moved = np.clip(values - shift, low, high)
    if stated.distinct and len(np.unique(moved[~is_ignored])) < len(np.unique(values[~is_ignored])):
        width = values.shape[-1] if stated.distinct == "row" else values.size
        moved = high - np.arange(values.size).reshape(values.shape) % width
    return np.where(is_ignored, values, moved)


def _cut(
    stated: Input, tensor: Tensor, old: Sizes, new: Sizes, args: Mapping[str, Any], from_end: bool
) -> Tensor:
    shape: Shape = tuple(map(min, new.shape_of(stated), tensor.shape))
    values = tensor.values[
        tuple(slice(n - k, n) if from_end else slice(k) for n, k in zip(tensor.shape, shape, strict=True))
    ]
    if stated.values and stated.values.is_whole and np.size(values):
        shift = stated.values.ends(old.lengths)[1] - stated.values.ends(new.lengths)[1] if from_end else 0
        values = _within(stated.values, values, {**new.lengths, **args}, shift).astype(tensor.values.dtype)
    return relaid(tensor, values)


def _changes(inputs: Inputs, case: Case, old: Sizes) -> Iterator[tuple[dict[str, int], dict[str, Any]]]:
    """Each is of lengths, and of arguments."""
    if inputs.rows:
        for label, row in inputs.rows[: [label for label, _ in inputs.rows].index(case.args[ROW])]:
            yield dict(row), {ROW: label}
        return
    choices = {
        **inputs.choices,
        **{name: sorted(own) for name, own in inputs.args if name in inputs.names(old.ranks)},
    }
    names = [name for name in inputs.names(old.ranks) if name in old.lengths]
    changes = [
        {name: next(_shorter(old.lengths[name], choices.get(name)), old.lengths[name]) for name in names}
    ]
    for name in sorted(names, key=lambda name: -old.lengths[name]):
        changes += ({name: size} for size in _shorter(old.lengths[name], choices.get(name)))
    for lengths in changes:
        yield lengths, {name: length for name, length in lengths.items() if name in dict(inputs.args)}


def named_cuts(inputs: Inputs, case: Case) -> Iterator[Case]:
    if not (inputs.tensors and not case.is_graph and (old := sizes_of(inputs, case.args))):
        return
    present = [stated for stated in inputs.tensors if case.args[stated.name] is not None]
    for lengths, args in _changes(inputs, case, old):
        new, given = Sizes({**old.lengths, **lengths}, old.ranks), {**case.args, **args}
        for from_end in (False, True) if new != old else ():
            with suppress(ArithmeticError, NameError):
                tensors = {t.name: _cut(t, case.args[t.name], old, new, given, from_end) for t in present}
                if conforms(inputs, given | tensors):
                    yield case.changed(args | tensors)


def earlier_choices(inputs: Inputs, case: Case) -> Iterator[Case]:
    """An argument gets a value that is listed before its own."""
    for name, choices in () if inputs.rows else inputs.args:
        if case.args.get(name) in choices:
            yield from (case.changed({name: value}) for value in choices[: choices.index(case.args[name])])
