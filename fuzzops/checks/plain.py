"""The verdict on the plain call: the `forward` and `gradient` checks, and faults."""

from collections.abc import Collection, Iterator

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import symptoms
from fuzzops.checks.compare import compare, miscounted, zeros_like
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Failure, Mismatch, Verdict
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.probes import check_of
from fuzzops.reference.expectation import Expectation

Comparisons = Iterator[Mismatch | bool]

UNHELD = Verdict("unsupported", reason="the framework cannot hold the inputs")
NO_KERNEL = Verdict("unsupported", reason="no kernel")


def forward(expected: Expectation, outcome: Outcome) -> Comparisons:
    balls = expected.outputs or ()
    if len(balls) != len(outcome.outputs):
        yield miscounted(len(balls), len(outcome.outputs))
    for slot, (ball, actual) in enumerate(zip(balls, outcome.outputs, strict=False)):
        yield compare(slot, ball, actual)


def gradient(expected: Expectation, outcome: Outcome) -> Comparisons:
    for name, actual in outcome.gradients.items():
        if ball := expected.gradients.get(name):
            yield compare(name, ball, actual or zeros_like(ball))


def _compared(expected: Expectation, outcome: Outcome, checks: Collection[str]) -> Verdict:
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


def of_values(outcome: Outcome, expected: Expectation, checks: Collection[str]) -> Verdict:
    """A failure counts only if the second opinion confirms it."""
    verdict = _compared(expected, outcome, checks)
    if verdict.failure:
        verdict = _compared(expected.disputed_by(outcome), outcome, checks)
    return verdict


def check_at(fault: Fault, case: Case) -> str:
    return {"backward": "gradient", "probe": check_of(case.probe)}.get(fault.stage, "forward")


def of_fault(case: Case, fault: Fault, route: str, expected: Expectation, adapter: Adapter) -> Verdict:
    if fault.stage == "inputs":
        return UNHELD
    if not symptoms.is_crash(fault):
        if adapter.has_no_kernel(fault.text):
            return NO_KERNEL
        if reason := adapter.refusal(case, fault.text):
            return Verdict("unsupported", reason=reason)
        if expected.outputs is None:
            return INCONCLUSIVE
        if fault.stage == "backward" and not expected.gradients:
            return Verdict("unsupported", reason="the result has no derivative")
    if symptoms.ran_out_of_memory(fault):
        return INCONCLUSIVE
    return Verdict("failed", Failure(check_at(fault, case), symptoms.of_fault(fault), fault, route))


def of_plain_call(
    case: Case, outcome: Outcome, expected: Expectation, adapter: Adapter, checks: Collection[str]
) -> Verdict:
    """A lost worker comes before everything else."""
    faulted = outcome.fault and of_fault(case, outcome.fault, outcome.route, expected, adapter)
    if faulted and (not outcome.outputs or (faulted.failure and faulted.failure.costs_a_worker)):
        return faulted
    verdict = of_values(outcome, expected, checks)
    if faulted and not verdict.failure and (faulted.failure or "forward" not in checks):
        return faulted
    return verdict
