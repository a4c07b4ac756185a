"""Makes invalid cases from valid ones. Nothing here knows an op: its reference says what is broken."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, probes
from fuzzops.core.case import Case, members
from fuzzops.core.dtypes import FLOATS, INTEGERS, convert
from fuzzops.core.op import Invalid, Parameter, size_limit
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation, is_well_typed

T = TypeVar("T")
Change = Callable[[Any, Case, Generator], Any]

_ATTEMPTS = 3
_HIGHEST_RANK = 5
# A change may leave the call valid, and make a column broadcast against a row. Its reference stops at a
# result of so many times the inputs' elements, since the whole of one would take a second and a gigabyte.
_MOST_GROWTH = 64
# Of the cases that have something of each kind to change, those in which it is a range or an agreement.
_RANGE_OR_AGREEMENT_SHARE = 0.4
# On either side of the usual ranges: not negative, positive, from 0 to 1, and from -1 to 1.
_OUTSIDE = (-2.0, -1.0, -0.5, 0.0, 1.5, 2.0, 10.0)
# On either side of a tensor: in other memory of the process, and in none.
_FAR_INDICES = (10**4, -(10**4), 2**30, -(2**30))
_OTHER_DTYPES = ("float32", "float64", "float16", "int64", "int32", "bool")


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


def _with_element(tensor: Tensor, value: float, rng: Generator) -> Tensor:
    values = tensor.values.copy()
    values.flat[rng.integers(tensor.size)] = np.array(value).astype(values.dtype)
    return tensor.with_values(values)


def _index(tensor: Tensor, case: Case, rng: Generator) -> Tensor:
    near = _past_an_end(case, rng)
    return _with_element(tensor, _one_of((near, near, near, -1, *_FAR_INDICES), rng), rng)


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


def _outside(value: Tensor | float, _: Case, rng: Generator) -> Tensor | float:
    number = _one_of(_OUTSIDE, rng)
    return _with_element(value, number, rng) if isinstance(value, Tensor) else number


def _dtype(tensor: Tensor, _: Case, rng: Generator) -> Tensor:
    dtype = _one_of([dtype for dtype in _OTHER_DTYPES if dtype != tensor.dtype], rng)
    with np.errstate(all="ignore"):
        return Tensor(dtype, convert(np.nan_to_num(tensor.values.real).clip(-100, 100), dtype))


def _number_of_members(items: tuple[Any, ...], _: Case, rng: Generator) -> tuple[Any, ...]:
    return _one_of((items[:-1], (*items, items[-1])), rng)


def _absent(*_: Any) -> None:
    return None


def _opposite(flag: bool, *_: Any) -> bool:
    return not flag


def _changes(role: str, value: Any) -> list[Change]:
    """Of axes, counts, indices and shapes."""
    if type(value) is int:
        return [_axis] * 3 if role == "axis" else [] if role == "scalar" else [_count] * 2
    if not isinstance(value, Tensor):
        return []
    changes: list[Change] = [_rank, _length] if value.ndim else [_rank]
    if value.dtype in INTEGERS:
        changes += [_index] * 3 if role == "selector" else [_zero]
    return changes


def _ranges_and_agreements(parameter: Parameter, value: Any) -> list[Change]:
    """The changes that take a value out of its range, or make it not suit the other arguments."""
    changes: list[Change] = [_absent] if parameter.default is None and value is not None else []
    if isinstance(value, Tensor):
        return [*changes, _dtype, *([_outside] * 2 if value.dtype in FLOATS else [])]
    if type(value) is float or (type(value) is int and parameter.role == "scalar"):
        return changes + [_outside] * 3
    if type(value) is tuple and value and all(type(item) is int for item in value):
        return [*changes, _number_of_members]
    return [_opposite] if type(value) is bool else changes


def _choices(case: Case, given: dict[str, Any], rng: Generator) -> list[tuple[str, Change]]:
    op = catalogue.op_of(case)
    usual = [
        (name, change) for name, value in given.items() for change in _changes(op.parameter(name).role, value)
    ]
    if not op.in_balls or (usual and rng.random() >= _RANGE_OR_AGREEMENT_SHARE):
        return usual
    return [
        (name, change)
        for name, value in given.items()
        for change in _ranges_and_agreements(op.parameter(name), value)
    ]


def _probe(candidate: Case) -> str | None:
    """None if it is valid, or no call of its op at all."""
    try:
        with size_limit(_MOST_GROWTH * max(candidate.elements, _MOST_GROWTH)):
            if is_well_typed(candidate):
                Expectation(candidate, {})
    except Invalid as error:
        # A NumPy reference may raise for any reason.
        return error.probe if error.breach or catalogue.op_of(candidate).in_balls else None
    return None


def broken(case: Case, rng: Generator) -> Case | None:
    """`case` with a constraint broken, if one is hit in a few attempts.

    Empty and 0-d tensors are left alone: frameworks return early for them, by design.
    """
    shapes = [tensor.shape for tensor in case.tensors.values()]
    if any(0 in shape or len(shape) > _HIGHEST_RANK for shape in shapes) or shapes[:1] == [()]:
        return None
    plain = case.forward_only()
    given = plain.args | members(plain.args)
    choices = _choices(plain, given, rng)
    takes_any_shape = len(shapes) == 1 and catalogue.grammar().stackings.get(case.op) == "pointwise"
    uncovered = None
    for _ in range(_ATTEMPTS if choices else 0):
        name, change = _one_of(choices, rng)
        if takes_any_shape and change in (_rank, _length):
            continue
        candidate = plain.changed({name: change(given[name], plain, rng)})
        if (probe := _probe(candidate)) == probes.UNCOVERED:
            # One that every framework must reject can show more.
            uncovered = uncovered or candidate.with_probe(probes.UNCOVERED, candidate.guard)
        elif probe:
            return candidate.with_probe(probe, candidate.guard)
    return uncovered
