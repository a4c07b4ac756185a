"""Makes invalid cases from valid ones. Nothing here knows an op: its reference says what is broken."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case, Tensor, members
from fuzzops.core.dtypes import INTEGERS
from fuzzops.core.op import Invalid, size_limit
from fuzzops.reference.expectation import Expectation, is_well_typed

T = TypeVar("T")
Change = Callable[[Any, Case, Generator], Any]

_ATTEMPTS = 3
_HIGHEST_RANK = 5
# A change may leave the call valid, and make a column broadcast against a row. Its reference stops at a
# result of so many times the inputs' elements, since the whole of one would take a second and a gigabyte.
_MOST_GROWTH = 64


def _one_of(choices: Sequence[T], rng: Generator) -> T:
    return choices[int(rng.random() * len(choices))]


def _past_an_end(case: Case, rng: Generator) -> int:
    """Just outside one of the case's lengths, on either side."""
    lengths = [size for tensor in case.tensors.values() for size in tensor.shape]
    length = _one_of([*lengths, *(tensor.size for tensor in case.tensors.values())] or [1], rng)
    return _one_of((length, length + 1, -length - 1), rng)


def _axis(_: int, case: Case, rng: Generator) -> int:
    rank = max((tensor.ndim for tensor in case.tensors.values()), default=1)
    beyond = _one_of((0, 0, 0, 1, 1, 2, 100), rng)
    return _one_of((rank + beyond, -rank - 1 - beyond), rng)


def _count(number: int, case: Case, rng: Generator) -> int:
    return _one_of((-1, -1, 0, -2, -7, _past_an_end(case, rng), min(abs(number), 64) + 1), rng)


def _with_element(tensor: Tensor, value: int, rng: Generator) -> Tensor:
    values = tensor.values.copy()
    values.flat[rng.integers(tensor.size)] = np.array(value).astype(values.dtype)
    return tensor.with_values(values)


def _index(tensor: Tensor, case: Case, rng: Generator) -> Tensor:
    near = _past_an_end(case, rng)
    return _with_element(tensor, _one_of((near, near, near, -1, 10**4, -(10**4), 2**30), rng), rng)


def _zero(tensor: Tensor, _: Case, rng: Generator) -> Tensor:
    return _with_element(tensor, 0, rng)


def _rank(tensor: Tensor, _: Case, rng: Generator) -> Tensor:
    axis = _one_of((0, -1), rng)
    if tensor.ndim > 1 and rng.random() < 0.5:
        return Tensor(tensor.dtype, tensor.values.take(0, axis))
    return Tensor(tensor.dtype, np.stack([tensor.values] * _one_of((1, 2), rng), axis).copy())


def _length(tensor: Tensor, _: Case, rng: Generator) -> Tensor:
    axis = int(rng.integers(tensor.ndim))
    old = tensor.shape[axis]
    new = _one_of([size for size in (old - 1, old + 1, old + 1, old // 2, old * 2) if size], rng)
    return Tensor(tensor.dtype, tensor.values.take(np.arange(new) % old, axis))


def _changes(role: str, value: Any) -> list[Change]:
    if type(value) is int:
        return [_axis] * 3 if role == "axis" else [] if role == "scalar" else [_count] * 2
    if not isinstance(value, Tensor):
        return []
    changes: list[Change] = [_rank, _length] if value.ndim else [_rank]
    if value.dtype in INTEGERS:
        changes += [_index] * 3 if role == "selector" else [_zero]
    return changes


def broken(case: Case, rng: Generator) -> Case | None:
    """`case` with one constraint broken that a framework must enforce, if one is hit in a few attempts.

    Empty and 0-d tensors are left alone: frameworks return early for them, by design.
    """
    shapes = [tensor.shape for tensor in case.tensors.values()]
    if any(0 in shape or len(shape) > _HIGHEST_RANK for shape in shapes) or shapes[:1] == [()]:
        return None
    op = catalogue.op_of(case)
    plain = case.forward_only()
    given = members(plain.args)
    choices = [
        (name, change) for name, value in given.items() for change in _changes(op.parameter(name).role, value)
    ]
    takes_any_shape = len(shapes) == 1 and catalogue.grammar().stackings.get(op.name) == "pointwise"
    for _ in range(_ATTEMPTS if choices else 0):
        name, change = _one_of(choices, rng)
        if takes_any_shape and change in (_rank, _length):
            continue
        candidate = plain.changed({name: change(given[name], plain, rng)})
        try:
            with size_limit(_MOST_GROWTH * max(candidate.elements, _MOST_GROWTH)):
                if is_well_typed(candidate):
                    Expectation(candidate, {})
        except Invalid as error:
            if error.breach:
                return candidate.with_probe(f"{probes.INVALID} {error.breach}", candidate.guard)
    return None
