"""Shapes and the arguments that are tied to them, changed together. Neither is valid if changed alone."""

import itertools
from collections.abc import Iterator
from itertools import product
from typing import Any

from fuzzops.core import catalogue
from fuzzops.core.case import Case, members
from fuzzops.core.edit import relaid
from fuzzops.core.op import REQUIRED
from fuzzops.shrink.arguments import defaults
from fuzzops.shrink.shapes import ordinary_shapes

# A step between a half and one, so that a long axis comes down in few runs when halving is too much.
_PARTS_OF_AN_AXIS = 8
# Each is tried with every argument's default, and the likeliest come first.
_MOST_SHAPES_FOR_A_DEFAULT = 8


def _sizes(case: Case) -> dict[str, Any]:
    """The required integers and tuples, such as a new shape, the sizes of parts or a kernel."""
    parameters = catalogue.op_of(case).parameters
    return {
        name: value
        for name, value in case.args.items()
        if parameters[name].default is REQUIRED and not parameters[name].role and type(value) in (int, tuple)
    }


def _counts(case: Case) -> dict[str, int]:
    return {name: value for name, value in members(_sizes(case)).items() if type(value) is int and value > 0}


def all_ones(case: Case) -> Iterator[Case]:
    """Every length and every size at one, with the optional numbers at their defaults."""
    lengths = [length for tensor in case.tensors.values() for length in tensor.shape]
    if max(lengths, default=1) == 1 and set(_counts(case).values()) <= {1}:
        return
    cut = {name: relaid(t, t.values[(slice(1),) * t.ndim]) for name, t in case.tensors.items()}
    numbers = {name: v for name, v in defaults(case).items() if type(case.args[name]) in (int, tuple)}
    ones = case.changed(cut | dict.fromkeys(_counts(case), 1))
    yield from (ones, ones.changed(numbers))


def _followers(case: Case, old: int, new: int) -> Iterator[dict[str, Any]]:
    for name, count in _counts(case).items():
        # A size may be a factor of the length, or a term of it.
        if count * new % old == 0:
            yield {name: count * new // old}
        if count > old - new:
            yield {name: count - (old - new)}
    for name, value in _sizes(case).items():
        if isinstance(value, tuple) and len(value) > 1:
            yield {name: (new,)}


def cut_with_sizes(case: Case) -> Iterator[Case]:
    if not _counts(case):
        return
    for name, tensor in case.tensors.items():
        for axis, old in enumerate(tensor.shape):
            for new in dict.fromkeys(
                size for size in (1, 2, old // 2, old - old // _PARTS_OF_AN_AXIS, old - 1) if 0 < size < old
            ):
                cut = {name: relaid(tensor, tensor.values.take(range(new), axis))}
                yield from (case.changed(cut | follower) for follower in _followers(case, old, new))


def fewer_coordinates(case: Case) -> Iterator[Case]:
    """An index whose last axis holds coordinates loses the first, and its operand loses that axis."""
    op = catalogue.op_of(case)
    indices = {name: t for name, t in case.tensors.items() if op.parameter(name).role == "selector"}
    for (name, index), (other, operand) in product(indices.items(), case.tensors.items()):
        if other not in indices and operand.size and index.ndim and 1 < index.shape[-1] <= operand.ndim:
            yield case.changed(
                {name: relaid(index, index.values[..., 1:]), other: relaid(operand, operand.values[0], (0,))}
            )


def grown(case: Case) -> Iterator[Case]:
    """Larger shapes that let a feature go: a 0-d tensor, or an argument that only a tiny shape needs."""
    empty = [name for name, value in case.args.items() if value == ()]
    for larger in ordinary_shapes(case):
        yield larger
        yield from (larger.changed({name: (entry,)}) for name in empty for entry in (0, 1))
    for name, default in defaults(case).items():
        plain = case.changed({name: default})
        if type(case.args[name]) in (int, tuple):
            yield from itertools.islice(ordinary_shapes(plain), _MOST_SHAPES_FOR_A_DEFAULT)
            for owner, tensor in case.tensors.items():
                for axis in (axis for axis, length in enumerate(tensor.shape) if length == 1):
                    yield plain.changed({owner: relaid(tensor, tensor.values.repeat(2, axis))})
