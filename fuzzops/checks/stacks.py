"""Judges the fills of a structure at once, by one run of the reference on a stack of their tensors.

A stack only ever clears a case, and only one whose every element is clearly right. Any other is judged
by itself, so a failure is never a stack's.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuzzops.checks.compare import all_finite, clearly_right
from fuzzops.checks.registry import check_of
from fuzzops.core import catalogue, probes
from fuzzops.core.case import Call, Case
from fuzzops.core.grammar import Stacking
from fuzzops.core.limits import PROFILES_KEY
from fuzzops.core.op import Op
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference import finite
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import stacking
from fuzzops.reference.expectation import Expectation

# With fewer fills a stack saves nothing. With more elements it outgrows the processor's cache, and most
# fills need less arithmetic alone: they have no gradient, or no infinity.
_FEWEST_FILLS, _MOST_ELEMENTS = 3, 2**15


class NotStackable(Exception):
    """The call has no form with the fills along a first axis."""


def _shifted(axis: Any) -> Any:
    if isinstance(axis, tuple):
        return tuple(map(_shifted, axis))
    return axis + 1 if axis >= 0 else axis


def _along_later_axes(op: Op, args: Mapping[str, Any], rank: int) -> dict[str, Any]:
    shifted = dict(args)
    for name, parameter in op.parameters.items():
        if parameter.role == "axis":
            axes = tuple(range(rank)) if args[name] is None else args[name]
            if not parameter.accepts(axes):
                raise NotStackable
            shifted[name] = _shifted(axes)
    return shifted


def _stacked_shapes(first: Case, form: Stacking, count: int) -> list[Shape]:
    shapes = [tensor.shape for tensor in first.tensors.values()]
    lowest, highest = min(map(len, shapes)), max(map(len, shapes))
    if form == "pointwise":
        # A 0-d tensor has promotion rules of its own.
        fits = lowest or not highest or len({tensor.dtype for tensor in first.tensors.values()}) == 1
    else:
        fits = lowest >= 2 if form == "matrices" else 0 < lowest == highest
    if not fits:
        raise NotStackable
    if form == "batch":
        return [(count * shape[0], *shape[1:]) for shape in shapes]
    return [(count, *(1,) * (highest - len(shape)), *shape) for shape in shapes]


def _as_one(fills: Sequence[Case], form: Stacking) -> Case:
    """It asks for each gradient that one of the fills asks for."""
    first, tensors = fills[0], {}
    for name, shape in zip(first.tensors, _stacked_shapes(first, form, len(fills)), strict=True):
        layers = [case.tensors[name] for case in fills]
        values = np.array([layer.values for layer in layers]).reshape(shape)
        tensors[name] = Tensor(layers[0].dtype, values, None, 0, any(t.requires_grad for t in layers))
    backward = next((case for case in fills if case.upstream), first)
    call = backward.calls[0]
    if form == "axes":
        rank = next(iter(first.tensors.values())).ndim
        args = _along_later_axes(catalogue.op_of(first), call.args, rank)
        call = Call(call.op, args, seeded=call.seeded)
    return Case(tensors, (call,), backward.upstream)


def _adds_nothing(case: Case, outcome: Outcome) -> bool:
    """Whether a probe has shown only what the plain call has."""
    if outcome.changed or (outcome.other and outcome.other.gaps):
        return False
    check = check_of(case.probe)
    return not check or check.shows_nothing(outcome)


def _may_overflow_alike(case: Case, outcome: Outcome) -> bool:
    """In float64 a reference may overflow just as the kernel does, and only a second look tells."""
    if outcome.outputs[0].dtype != "float64" or not finite.is_pointwise(case):
        return False
    return not all_finite(outcome)


class Stack(Expectation):
    """The right results of several fills. Raises whatever the reference raises for one of them."""

    def __init__(self, fills: Sequence[Case], reference_kwargs: Mapping[str, Any]) -> None:
        self.fills, self._stacking = fills, catalogue.grammar().stackings[fills[0].op]
        with stacking.of(len(fills)):
            super().__init__(_as_one(fills, self._stacking), reference_kwargs)
        for result in self.outputs or ():
            length = result.shape[0] if result.shape else 0
            if not length or (length % len(fills) if self._stacking == "batch" else length != len(fills)):
                raise NotStackable

    def shape_of_a_fill(self, result: Ball) -> Shape:
        if self._stacking == "batch":
            return result.shape[0] // len(self.fills), *result.shape[1:]
        return result.shape[1:]

    def _upstream(self, result: Ball, place: int, _: Ball) -> Ball:
        own = self.case.upstream_tensor(self.shape_of_a_fill(result), result.dtype, place)
        values = own.values[None].repeat(len(self.fills), 0).reshape(result.shape)
        return self._ball(Tensor(own.dtype, values))

    def stacked_gradients(self) -> dict[str, Ball]:
        """Empty if the fills must have their own."""
        try:
            with stacking.of(len(self.fills)):
                return self.gradients
        except Exception:
            self.gradients = {}
            return {}

    def _wrong(self, expected: Ball, shape: Shape, answers: Mapping[int, Tensor | None]) -> list[int]:
        """Of the fills that have given `answers`, those that are not clearly right."""
        given = {
            place: answer.values
            for place, answer in answers.items()
            if answer and answer.dtype == expected.dtype and answer.values.shape == shape
        }
        if not given:
            return list(answers)
        filler = next(iter(given.values()))
        values = np.array([given.get(place, filler) for place in range(len(self.fills))])
        right = clearly_right(values.reshape(expected.shape), expected)
        rows: Any = right.reshape(len(self.fills), -1).all(1).tolist()
        return [place for place in answers if not (rows[place] and place in given)]

    @np.errstate(all="ignore")
    def cleared(self, outcomes: Mapping[Case, Outcome]) -> list[Case]:
        """The fills that pass every check."""
        results = [result for result in self.outputs or () if isinstance(result, Ball) and result.size]
        if not results or len(results) != len(self.outputs or ()):
            return []
        hopeful = {
            place: outcome
            for place, case in enumerate(self.fills)
            if (outcome := outcomes.get(case))
            and not (outcome.fault or outcome.strays)
            and len(outcome.outputs) == len(results)
            and _adds_nothing(case, outcome)
            and not _may_overflow_alike(case, outcome)
        }
        wrong = set[int]()
        for slot, result in enumerate(results):
            answers = {place: outcome.outputs[slot] for place, outcome in hopeful.items()}
            wrong.update(self._wrong(result, self.shape_of_a_fill(result), answers))
        for name, tensor in self.fills[0].tensors.items():
            claims = {place: got.gradients[name] for place, got in hopeful.items() if name in got.gradients}
            if claims:
                gradient = self.stacked_gradients().get(name)
                wrong.update(self._wrong(gradient, tensor.shape, claims) if gradient else claims)
        return [self.fills[place] for place in hopeful if place not in wrong]


def _structure(case: Case) -> tuple[Any, ...] | None:
    """What the fills of a stack share. None for a case that is always judged by itself."""
    if case.outputs or case.probe in (probes.HUGE, probes.LONG) or probes.is_invalid(case.probe):
        return None
    if not 0 < case.elements <= _MOST_ELEMENTS // (2 * _FEWEST_FILLS):
        return None
    return id(case.calls[0].args), *[(t.dtype, t.values.shape) for t in case.tensors.values()]


def groups(cases: Sequence[Case]) -> list[list[Case]]:
    """The fills of each structure that is worth a stack, in parts if they are many."""
    if len(cases) < _FEWEST_FILLS:
        return []
    stackings, found = catalogue.grammar().stackings, defaultdict[tuple[Any, ...], list[Case]](list)
    backwards: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    for case in cases:
        if case.op in stackings and (structure := _structure(case)):
            backward = case.upstream, case.calls[0].seeded
            if not case.upstream or backwards.setdefault(structure, backward) == backward:
                found[structure].append(case)
    parts = []
    for fills in found.values():
        if len(fills) >= _FEWEST_FILLS and all(tensor.size for tensor in fills[0].tensors.values()):
            count = -(-len(fills) * fills[0].elements // _MOST_ELEMENTS)
            parts += [fills[start::count] for start in range(count)]
    return parts


def stack_of(fills: Sequence[Case], reference_kwargs: Mapping[str, Any]) -> Stack | None:
    """None if the fills must be judged one by one. `reference_kwargs` holds a target's conventions."""
    if (
        PROFILES_KEY in reference_kwargs
        or reference_kwargs.keys() & catalogue.op_of(fills[0]).parameters.keys()
    ):
        return None
    try:
        stack = Stack(fills, reference_kwargs)
    except Exception:
        # If this is more than the fault of one fill, or a limit on size, each fill will raise it too.
        return None
    return stack if stack.outputs else None
