"""Finds out whether it matters which input has a NaN or is a view. If so, the trigger names that input.

Otherwise a bug in the handling of one operand would stand for any later bug in that of another.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.features import PLACED, features, placed
from fuzzops.core.probes import DETERMINISM
from fuzzops.core.tensor import Tensor, every_other
from fuzzops.reference.expectation import is_valid


def _exchanged(name: str, holder: Tensor, other: Tensor) -> tuple[Tensor, Tensor] | None:
    """The two, with that feature moved to `other`. None if `other` is too small to show it."""
    if name == "NaN":
        values = other.values.copy()
        values.flat[:1] = np.nan
        cured = holder.with_values(np.nan_to_num(holder.values, nan=2, posinf=np.inf, neginf=-np.inf))
        return (cured, other.with_values(values)) if other.size else None
    if other.size < 2:
        return None
    view = replace(other, strides=every_other(other.shape), offset=holder.offset)
    return replace(holder, strides=None, offset=0), view


def moved(case: Case, name: str) -> tuple[str, list[Case]]:
    """The one input that has the feature, if there is one, and the case with it in each other that can."""
    found = features(case)
    holders = [own for own in case.tensors if placed(name, own) in found]
    if len(holders) != 1:
        return "", []
    (holder,), cases = holders, []
    for own, tensor in case.tensors.items():
        if own == holder or (name == "NaN" and tensor.dtype not in FORMATS):
            continue
        pair = _exchanged(name, case.tensors[holder], tensor)
        if pair and is_valid(other := case.changed(dict(zip((holder, own), pair, strict=True)))):
            cases.append(other)
    return holder, cases


def places(small: Result, trigger: frozenset[str], run: Callable[[Case], Result]) -> frozenset[str]:
    """The features to add to the trigger of a shrunk failure."""
    if not small.failure.is_of_a_result or small.case.probe == DETERMINISM:
        return frozenset()
    moves = {name: moved(small.case, name) for name in trigger & PLACED}
    return frozenset(
        placed(name, holder)
        for name, (holder, cases) in moves.items()
        if holder and (cases or name != "NaN") and all(run(case).verdict.status == "passed" for case in cases)
    )
