"""Chooses the results of a case that get an upstream gradient: mostly all that have a derivative.

A worker has no reference, so the choice is stored in the case.
"""

from fuzzops.core import catalogue
from fuzzops.core.case import FIRST_RESULT, Call, Case
from fuzzops.core.dtypes import FLOAT8
from fuzzops.core.graph import Step
from fuzzops.core.traced_op import TracedOp
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.steps import steps

# One structure in so many seeds only its first result: a backward must do without the others' gradients too.
_FIRST_ALONE = 4


def _differentiable(step: Step) -> tuple[int, ...]:
    places = (place for place, result in enumerate(step.results or ()) if result.requires_grad)
    return tuple(places) or FIRST_RESULT


def _may_have_several_results(call: Call) -> bool:
    return catalogue.ops()[call.op].may_have_several_results


def seeded_by(case: Case, expected: Expectation) -> Case:
    """For a single call whose reference has been run already."""
    results = enumerate(expected.outputs or ())
    places = tuple(place for place, result in results if isinstance(result, Ball) and result.tracked)
    return case.with_seeded([places]) if places not in ((), case.calls[0].seeded) else case


def _traced_positions(op: TracedOp, case: Case) -> list[tuple[int, ...]]:
    """The trace tells, without any ball. Empty if the reference does not take the case."""
    if op.reference.rejection(case.args):
        return []
    views = enumerate(op.reference.trace(case.args).results)
    return [
        tuple(place for place, view in views if view.is_tracked and view.dtype not in FLOAT8) or FIRST_RESULT
    ]


class Seeder:
    """For the fills of one structure. Those that ask for the same gradients share a reference run."""

    def __init__(self) -> None:
        self._positions: dict[tuple[bool, ...], list[tuple[int, ...]]] = {}

    def seeded(self, case: Case) -> Case:
        if not (case.upstream and any(map(_may_have_several_results, case.calls))):
            return case
        if not hash(case.upstream) % _FIRST_ALONE:
            return case
        asked = tuple(tensor.requires_grad for tensor in case.tensors.values())
        if asked not in self._positions:
            op = catalogue.op_of(case)
            found = (
                _traced_positions(op, case)
                if isinstance(op, TracedOp)
                else list(map(_differentiable, steps(case)))
            )
            if not found:
                return case
            self._positions[asked] = found
        seeded = self._positions[asked]
        return case if seeded == [call.seeded for call in case.calls] else case.with_seeded(seeded)
