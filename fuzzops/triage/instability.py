"""An unstable formula in a user's kernel is one finding, in whatever dtype and at whatever size it shows."""

from collections.abc import Callable, Iterable

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.features import notable
from fuzzops.core.finding import Finding
from fuzzops.reference.expectation import is_valid
from fuzzops.shrink.values import generic

_OF_RANGE = {
    "large values",
    "small values",
    "huge values",
    "tiny values",
    "half precision",
    "bfloat16",
    "float64",
}
_SYMPTOMS = ("gives a wrong result", "gives a wrong gradient")
"""A wrong result accounts for a wrong gradient, but not the other way round."""


def _is_unstable(case: Case, trigger: frozenset[str], run: Callable[[Case], Result]) -> bool:
    """It needs nothing but its values, and is gone both with plain values and in float64."""
    needs = set(notable(trigger)) - catalogue.op_of(case).parameters.keys() - {"8+ elements"}
    if not needs - ({"negative values"} if needs & _OF_RANGE else set()) <= _OF_RANGE:
        return False
    wide = case.in_float64()
    for other in (generic(case), *([] if wide is case else [wide])):
        if not is_valid(other) or ((result := run(other)).verdict.failure and not result.failure.inexact):
            return False
    return True


def same_instability(
    small: Result, trigger: frozenset[str], known: Iterable[Finding], run: Callable[[Case], Result]
) -> Finding | None:
    """The open finding, if any, of which the shrunk failure `small` is another face."""
    if small.failure.symptom not in _SYMPTOMS:
        return None
    earlier = _SYMPTOMS[: _SYMPTOMS.index(small.failure.symptom) + 1]
    rivals = [
        finding
        for finding in known
        if (finding.state, finding.target.kind) == ("open", small.target.kind)
        and finding.identity.signature.symptom in earlier
        and (small.failure.inexact or finding.severity != "inexact")
    ]
    if not (rivals and _is_unstable(small.case, trigger, run)):
        return None
    return next(
        (
            live_target
            for live_target in rivals
            if _is_unstable(live_target.case, live_target.identity.trigger, run)
        ),
        None,
    )
