"""The `forward` and `gradient` checks, and the verdict on a fault."""

from collections.abc import Collection, Iterator

from fuzzops.adapters.adapter import Adapter
from fuzzops.case import Case
from fuzzops.oracles import symptoms
from fuzzops.oracles.comparison import compare, zeros_like
from fuzzops.oracles.expectation import Expectation
from fuzzops.oracles.verdict import INCONCLUSIVE, PASSED, Failure, Mismatch, Verdict
from fuzzops.outcome import Fault, Outcome

Comparisons = Iterator[Mismatch | bool]


def forward(expected: Expectation, outcome: Outcome) -> Comparisons:
    for slot, (ball, actual) in enumerate(zip(expected.outputs or (), outcome.outputs, strict=True)):
        yield compare(slot, ball, actual)


def gradient(expected: Expectation, outcome: Outcome) -> Comparisons:
    for name, actual in outcome.gradients.items():
        if ball := expected.gradients.get(name):
            yield compare(name, ball, actual or zeros_like(ball))


def _of_values(expected: Expectation, outcome: Outcome, checks: Collection[str]) -> Verdict:
    if expected.outputs is None:
        return INCONCLUSIVE
    decided = []
    for check in (forward, gradient):
        asked = check.__name__ in checks
        for comparison in check(expected, outcome) if asked or check is forward else ():
            if not isinstance(comparison, Mismatch):
                decided += [comparison] * asked
            elif asked:
                symptom = symptoms.of_mismatch(comparison)
                return Verdict("failed", Failure(check.__name__, symptom, comparison, outcome.route))
            else:
                # The gradient of a wrong result says nothing.
                return INCONCLUSIVE
    return PASSED if decided and all(decided) else INCONCLUSIVE


def _of_fault(case: Case, fault: Fault, route: str, expected: Expectation, adapter: Adapter) -> Verdict:
    if fault.stage == "inputs":
        return Verdict("unsupported", reason="the framework cannot hold the inputs")
    if fault.kind == "exception":
        if reason := adapter.refusal(case, fault.text):
            return Verdict("unsupported", reason=reason)
        if expected.outputs is None and not symptoms.is_crash(fault):
            return INCONCLUSIVE
        if fault.stage == "backward" and not expected.gradients:
            return Verdict("unsupported", reason="the result has no derivative")
    if symptoms.ran_out_of_memory(fault):
        return INCONCLUSIVE
    check = "gradient" if fault.stage == "backward" else "forward"
    return Verdict("failed", Failure(check, symptoms.of_fault(fault), fault, route))


def judge(
    case: Case, outcome: Outcome, expected: Expectation, adapter: Adapter, checks: Collection[str]
) -> Verdict:
    """The verdict of the first check that fails. A lost worker comes before everything else."""
    faulted = outcome.fault and _of_fault(case, outcome.fault, outcome.route, expected, adapter)
    if faulted and (not outcome.outputs or (faulted.failure and faulted.failure.costs_a_worker)):
        return faulted
    verdict = _of_values(expected, outcome, checks)
    if verdict.failure:
        verdict = _of_values(Expectation(case, adapter.meaning(case), outcome.gradients), outcome, checks)
    if faulted and not verdict.failure and (faulted.failure or "forward" not in checks):
        return faulted
    return verdict
