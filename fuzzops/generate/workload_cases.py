"""Turns a call without values into a valid case of a size that can be judged, and fits that to a target."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator as Rng

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.op import Invalid, TooLarge
from fuzzops.core.probes import INVALID, is_invalid
from fuzzops.core.tensor import MAX_ELEMENTS, storage_size
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.cases import Generator
from fuzzops.generate.seeding import seeded_by
from fuzzops.workloads import scaling, values
from fuzzops.workloads.plan import Plan

# A result, or what a reference unfolds its input into, may be many times larger than any input.
_DIVISORS = (1, 8, 64)
# Drawn to see which parameters get a gradient. Enough that each optional tensor turns up.
_SAMPLE_STRUCTURES, _SAMPLE_FILLS = 24, 2


class Fit(NamedTuple):
    plan: Plan
    case: Case


@cache
def differentiable(op: str) -> frozenset[str]:
    """The parameters that the op's own strategy ever asks the gradient of."""
    declared = catalogue.ops()[op]
    floats = [dtype for dtype in declared.dtypes if dtype in dtypes.FORMATS][:1]
    cases = Generator(declared, floats, np.random.default_rng(0), 1).cases(
        _SAMPLE_STRUCTURES, fills=_SAMPLE_FILLS
    )
    tracked = (name for case in cases for name, tensor in case.tensors.items() if tensor.requires_grad)
    return frozenset(declared.parameter(name).name for name in tracked)


def _valid(plan: Plan, executor: Executor, rng: Rng, backward: bool, style: int) -> Case:
    """Raises `Invalid`. A call that has no gradient with its arguments goes forward only."""
    for blank in plan.blanks.values():
        if (storage_size(blank.shape, blank.strides, 0) if blank.strides else blank.size) > MAX_ELEMENTS:
            raise TooLarge
    case = values.filled(plan, rng, differentiable(plan.op) if backward else (), style)
    try:
        return seeded_by(case, executor.expected(case, {}))
    except Invalid as error:
        if error.breach or isinstance(error, TooLarge) or not case.upstream:
            raise
        executor.expected(case := case.forward_only(), {})
    return case


def fit(plan: Plan, most: int, executor: Executor, rng: Rng, backward: bool, style: int = 0) -> Fit:
    """The call itself if no input has more than `most` elements, and else a smaller one. Raises `Invalid`.

    A small call that every framework must reject gives an invalid case.
    """
    if plan.largest <= most:
        try:
            return Fit(plan, _valid(plan, executor, rng, backward, style))
        except Invalid as error:
            if error.breach:
                return Fit(plan, replace(values.filled(plan, rng), probe=f"{INVALID} {error.breach}"))
            if not (isinstance(error, TooLarge) and plan.largest):
                raise
    for divisor in _DIVISORS:
        for smaller in scaling.smaller(plan, max(min(most, plan.largest // 2) // divisor, 1)):
            with suppress(Invalid):
                return Fit(smaller, _valid(smaller, executor, rng, backward, style))
    raise TooLarge


def _forms(case: Case) -> Iterator[Case]:
    yield case
    if case.upstream:
        others = list(case.tensors.items())[1:]
        yield case.changed({name: replace(tensor, requires_grad=False) for name, tensor in others})
        yield case.forward_only()


def suited(case: Case, live_target: LiveTarget) -> tuple[Case, str]:
    """With only the gradients that the target has, and else the reason why it cannot run the case at all."""
    if live_target.transforms and case.probe and not is_invalid(case.probe):
        case = replace(case, probe="")
    elif live_target.transforms and case.probe:
        return case, "an invalid call is run only eagerly"
    able = next((form for form in _forms(case) if not live_target.adapter.gap(form)), None)
    return able or case, "" if able else live_target.adapter.gap(case) or ""
