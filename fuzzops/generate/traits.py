"""Gives a case some traits of another, of a related op: its dtype, values, layouts or arguments."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.edit import data_tensors, relaid, retyped
from fuzzops.reference.expectation import is_well_typed


def _with_values(other: Case, case: Case) -> Case:
    changes = {}
    for (name, tensor), source in zip(data_tensors(case).items(), data_tensors(other).values(), strict=False):
        if source.size:
            changes[name] = tensor.with_values(
                dtypes.convert(np.resize(source.values, tensor.shape), tensor.dtype)
            )
    return case.changed(changes)


def _with_dtype(other: Case, case: Case) -> Case:
    old, new = (catalogue.op_of(either).dtype_of(either.args) for either in (case, other))
    return retyped(case, old, new, False) if (old in dtypes.FLOATS) == (new in dtypes.FLOATS) else case


def _with_layouts(other: Case, case: Case) -> Case:
    changes = {}
    for (name, tensor), source in zip(case.tensors.items(), other.tensors.values(), strict=False):
        if source.ndim == tensor.ndim and source.size and not catalogue.op_of(case).parameter(name).role:
            like = replace(source, dtype=tensor.dtype, requires_grad=tensor.requires_grad)
            laid = relaid(like, tensor.values)
            changes[name] = laid.with_values(laid.values)
    return case.changed(changes)


def _with_arguments(other: Case, case: Case) -> Case:
    given = other.calls[0].operands.keys() | case.calls[0].operands.keys()
    owners = {name.rpartition("_")[0] for name in given} | given
    return case.changed(
        {name: value for name, value in other.args.items() if name in case.args.keys() - owners}
    )


_TRAITS: tuple[Callable[[Case, Case], Case], ...] = (
    _with_dtype,
    _with_values,
    _with_layouts,
    _with_arguments,
)


def with_traits_of(other: Case, case: Case, rng: Generator, share: float) -> Case:
    """`case` with about that share of the traits of `other`. It need not be valid."""
    for with_trait, chance in zip(_TRAITS, rng.random(len(_TRAITS)), strict=True):
        if chance < share and is_well_typed(case):
            case = with_trait(other, case)
    return case


def is_sound(case: Case) -> bool:
    """Whether its reference may be asked if it is valid."""
    op = catalogue.op_of(case)
    written = (tensor for name, tensor in case.tensors.items() if op.parameter(name).role == "written")
    return is_well_typed(case) and not any(tensor.overlaps or tensor.requires_grad for tensor in written)
