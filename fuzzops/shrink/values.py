"""Simpler values for a case: ones wherever a value does not matter, and round numbers where it does."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, RANGES, Array
from fuzzops.core.edit import data_tensors

Attempt = Callable[[Case], bool]

# Tries at filling a part of a tensor with ones. They find a few elements that matter among thousands.
_MOST_SPLITS = 64
# Up to so many distinct values are simplified one by one. With more, one value is tried for them all.
_MOST_DISTINCT = 12
# Those tries end here, since an extreme value everywhere would be a new feature.
_MOST_FILL_VALUES = 20


@cache
def _preferred(dtype: str) -> tuple[Any, ...]:
    """Values from the plainest to the most special. One bug's cases all end on the same ones."""
    if dtype == "bool":
        return (True, False)
    if dtype in dtypes.COMPLEX:
        real = _preferred(dtypes.PARTS[dtype])
        return (*real[:2], 1j, 1 + 1j, 1 + 2j, *real[2:])
    tiers: list[tuple[float, ...]]
    if dtype in FORMATS:
        form = FORMATS[dtype]
        tiers = [(1, 2, 3, 10, 0.5, 0.1), (0,), (100, 1e3, 1e4, 1e6, 1e8), (0.01, 1e-3, 1e-5, 1e-8)]
        tiers += [
            (1e20, 1e30, 1e200, form.max),
            (1e-20, 1e-30, 1e-200, form.tiny, form.subnormal),
            (math.inf,),
        ]
        listed = [
            sign * size for tier in tiers for sign in (1, -1) for size in tier if dtypes.fits(size, dtype)
        ]
        return (*dict.fromkeys((dtypes.convert(listed, dtype) + 0.0).tolist()), math.nan)
    low, high = RANGES[dtype]
    tiers = [(1, 2, 3, 10), (0,), (100, 1000), (2**24 + 1, 2**31, 2**53 + 1)]
    listed = [
        sign * size for tier in tiers for sign in (1, -1) for size in tier if low <= sign * size <= high
    ]
    return tuple(dict.fromkeys([*listed, high, low]))


def _simpler(value: float, dtype: str) -> Iterator[float]:
    for candidate in _preferred(dtype):
        if candidate == value or candidate != candidate:
            return
        yield candidate
    if dtype in FORMATS:
        return
    for digits in (1, 2, 3):
        if abs(rounded := int(float(f"{value:.{digits}g}"))) < abs(value):
            yield rounded


def _rounded(value: Any, dtype: str) -> Iterator[Any]:
    yield from _simpler(value, dtype)
    if dtype in dtypes.COMPLEX:
        if value not in _preferred(dtype):
            yield complex(float(f"{value.real:.1g}"), float(f"{value.imag:.1g}"))
    elif dtype in FORMATS and math.isfinite(value) and value not in _preferred(dtype):
        for digits in (1, 2, 3, 4):
            rounded = float(dtypes.convert(float(f"{value:.{digits}g}"), dtype))
            if rounded == value:
                return
            yield rounded


def _plainest(case: Case, name: str) -> int:
    return int(name in data_tensors(case) or case.tensors[name].dtype == "bool")


def all_plain(case: Case) -> Iterator[Case]:
    """Every tensor at once, and then each one, filled with ones (indices with zeros)."""
    filled = {
        name: tensor.with_values(np.full_like(tensor.values, _plainest(case, name)))
        for name, tensor in case.tensors.items()
        if (tensor.values != _plainest(case, name)).any()
    }
    if len(filled) > 1:
        yield case.changed(filled)
    yield from (case.changed({name: tensor}) for name, tensor in filled.items())


def generic(case: Case) -> Case:
    """The same structure with values that hide no mistake: varied, positive and ordinary."""
    changes = {}
    for number, (name, tensor) in enumerate(data_tensors(case).items()):
        values = 2 + (np.arange(tensor.size) * 3 + number * 5) % 11
        if tensor.dtype in dtypes.COMPLEX:
            values = values + 1j * (1 + values % 3)
        if tensor.dtype != "bool":
            changes[name] = tensor.with_values(dtypes.convert(values.reshape(tensor.shape), tensor.dtype))
    return case.changed(changes)


class _Values:
    """The values of one tensor of the case that is being shrunk."""

    def __init__(self, case: Case, name: str, attempt: Attempt) -> None:
        self.case, self._name, self._attempt = case, name, attempt

    @property
    def flat(self) -> Array:
        return self.case.tensors[self._name].values.reshape(-1)

    def put(self, where: Array | slice, value: float | Array) -> bool:
        tensor, flat = self.case.tensors[self._name], self.flat.copy()
        flat[where] = value
        changed = tensor.with_values(flat.reshape(tensor.shape))
        if changed.values.tobytes() == tensor.values.tobytes():
            return False
        candidate = self.case.changed({self._name: changed})
        if accepted := self._attempt(candidate):
            self.case = candidate
        return accepted

    def fill_by_halves(self, value: float) -> None:
        parts = [np.flatnonzero(self.flat != value)]
        for _ in range(_MOST_SPLITS):
            if not parts:
                return
            part = parts.pop(0)
            if not self.put(part, value) and len(part) > 1:
                parts += np.array_split(part, 2)


def _simpler_tensor(case: Case, name: str, attempt: Attempt) -> Case:
    values, dtype = _Values(case, name, attempt), case.tensors[name].dtype
    is_data = name in data_tensors(case) and dtype != "bool"
    if is_data and len(np.unique(values.flat)) > _MOST_DISTINCT:
        counting = 1 + np.arange(values.flat.size) % 7
        any(
            values.put(slice(None), value)
            for value in (*_preferred(dtype)[:_MOST_FILL_VALUES], values.flat[0], counting)
        )
    values.fill_by_halves(_plainest(case, name))
    distinct = np.unique(values.flat)
    for value in distinct.tolist() if is_data and len(distinct) <= _MOST_DISTINCT else ():
        where = (values.flat == value) if value == value else np.isnan(values.flat)
        any(values.put(where, simpler) for simpler in _rounded(value, dtype))
    return values.case


def simpler_values(case: Case, attempt: Attempt) -> None:
    """`attempt` says whether a candidate still fails, and then it is the one to go on from."""
    op = catalogue.op_of(case)
    for name in case.tensors:
        case = _simpler_tensor(case, name, attempt)
    for name, value in case.args.items():
        parameter = op.parameters[name]
        if parameter.role == "scalar" and isinstance(value, (int, float)) and value != parameter.default:
            dtype = "float64" if isinstance(value, float) else "bool" if isinstance(value, bool) else "int64"
            candidates = (case.changed({name: simpler}) for simpler in _rounded(value, dtype))
            case = next(filter(attempt, candidates), case)
