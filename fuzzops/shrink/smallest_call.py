"""The smallest call at once, for ops whose lengths and sizes are so tied that no single cut is valid."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.edit import relaid
from fuzzops.core.op import REQUIRED
from fuzzops.core.tensor import Tensor
from fuzzops.shrink.arguments import defaults

# An axis may have to hold a pair, the gates of a cell, or a box with its score and class.
_FIXED_LENGTHS = (2, 3, 4, 6)
# Of the ways to make each size one or zero.
_MOST_CHOICES = 32
# A layer's weights begin with those of its input and of its state.
_FEWEST_MEMBERS = 2


def _ones(value: Any, axis: int = -1, length: int = 1) -> Any:
    """A tensor, or the first members of a tuple, with one element; or with `length` of them along `axis`."""
    if isinstance(value, tuple):
        return tuple(_ones(member, axis, length) for member in value[:_FEWEST_MEMBERS])
    shape = [length if place == axis else 1 for place in range(value.ndim)]
    return relaid(value, np.resize(value.values, shape) if value.size else np.ones(shape, value.values.dtype))


def _filled(value: Any, number: int) -> Any:
    if isinstance(value, Tensor):
        return value.with_values(np.full_like(value.values, number))
    return tuple(_filled(item, number) for item in value) if isinstance(value, tuple) else number


def _emptied(tensor: Tensor, like: Tensor) -> Tensor:
    return relaid(tensor, tensor.values[tuple(slice(length) for length in like.shape)])


def _kind(value: Any) -> type:
    kinds = {type(item) for item in (value if isinstance(value, tuple) else (value,))}
    return kinds.pop() if len(kinds) == 1 else object


def _calls(case: Case) -> Iterator[Case]:
    parameters, args = catalogue.op_of(case).parameters, case.args
    tensors = {name: _ones(value) for name, value in args.items() if _kind(value) is Tensor}
    plain = {name: value for name, value in defaults(case).items() if _kind(args[name]) in (int, bool)}
    sizes = [
        name
        for name, value in args.items()
        if _kind(value) is int and parameters[name].default is REQUIRED and parameters[name].role != "axis"
    ]
    indices = [name for name in tensors if parameters[name].role == "selector"]

    def call(numbers: tuple[int, ...], index: int, longer: dict[str, Any]) -> Case:
        changes = tensors | longer | plain
        changes |= {name: _filled(args[name], number) for name, number in zip(sizes, numbers, strict=True)}
        return case.changed(changes | {name: _filled(changes[name], index) for name in indices})

    for numbers in islice(product((1, 0), repeat=len(sizes)), _MOST_CHOICES):
        yield call(numbers, 0, {})
    for name, value in tensors.items():
        first = args[name][0] if isinstance(value, tuple) else args[name]
        for (axis, old), length, index in product(enumerate(first.shape), _FIXED_LENGTHS, (0, 1)):
            if (length <= old or not old) and (indices or not index):
                longer = {name: _ones(args[name], axis, length)}
                # The axis may be half of a spectrum.
                yield from (call((size,) * len(sizes), index, longer) for size in (1, 2 * length - 1))


def smallest_calls(case: Case) -> Iterator[Case]:
    if case.is_graph:
        return
    empty = {name: tensor for name, tensor in case.tensors.items() if not tensor.size}
    for call in _calls(case):
        if empty or call.elements < case.elements:
            yield call
        # The bug may need the axes that are empty.
        if empty and call.elements < case.elements + len(empty):
            yield call.changed(
                {
                    name: _emptied(call.tensors[name], empty[name])
                    for name in empty.keys() & call.tensors.keys()
                }
            )
