"""The second verdict on a failed case, for a target that may read subnormal operands as zero."""

from collections.abc import Callable
from dataclasses import replace

from fuzzops.adapters import subnormals
from fuzzops.adapters.calls import call_of
from fuzzops.checks import forward, gradient
from fuzzops.checks.verdict import INCONCLUSIVE, Failure, Mismatch, Verdict
from fuzzops.core.case import Case
from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Outcome
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.steps import calls_of


def _flushed(outcome: Outcome) -> Outcome:
    """A kernel may compare an element as zero, and yet copy it as it is."""
    return replace(
        outcome,
        outputs=tuple(map(subnormals.flushed, outcome.outputs)),
        gradients={name: found and subnormals.flushed(found) for name, found in outcome.gradients.items()},
        other=outcome.other and _flushed(outcome.other),
    )


def _are_apart(first: Failure, second: Failure) -> bool:
    """Whether each element of one result is right by one of the two. A kernel may flush only some."""
    one, other = first.cause, second.cause
    if not (isinstance(one, Mismatch) and isinstance(other, Mismatch)) or first.symptom != second.symptom:
        return False
    if one.slot != other.slot or one.wrong is None or other.wrong is None:
        return False
    return one.wrong.shape == other.wrong.shape and not (one.wrong & other.wrong).any()


def _comes_later(second: Failure, first: Failure) -> bool:
    """Whether flushing explains the results, so that only a gradient is wrong."""
    return (first.check, second.check) == (forward.CHECK.name, gradient.CHECK.name)


def verdict(
    case: Case,
    outcome: Outcome,
    failure: Failure,
    refer: Callable[[Case], Expectation],
    judge: Callable[[Outcome, Expectation], Verdict],
) -> Verdict | None:
    """That for the flushed inputs, in place of `failure`. None if that is wrong for those too."""
    later = None
    for inputs in subnormals.flushed_cases(case):
        try:
            found = judge(_flushed(outcome), refer(inputs))
        except Invalid:
            return INCONCLUSIVE
        if not found.failure:
            return found
        if _are_apart(failure, found.failure):
            return INCONCLUSIVE
        if _comes_later(found.failure, failure):
            later = found
    # The reference of a graph cannot flush what one call hands to the next.
    has_more = case.is_graph and any(subnormals.has_subnormals(call_of(call)) for call in calls_of(inputs))
    return INCONCLUSIVE if has_more else later
