"""The verdict on the plain call: the `forward` and `gradient` checks, and faults."""

import math
from collections.abc import Collection, Iterator

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import forward, gradient, symptoms
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Failure, Mismatch, Verdict
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.graph_adapter import GraphAdapter
from fuzzops.reference.steps import calls_of

NAMES = (forward.CHECK.name, gradient.CHECK.name)

# Of inputs and results. Even a table of all their pairs fits into a worker's memory many times.
_FEW_ELEMENTS = 2**12

UNHELD = Verdict("unsupported", reason="the framework cannot hold the inputs")
NO_KERNEL = Verdict("unsupported", reason="no kernel")


def comparisons(expected: Expectation, outcome: Outcome) -> Iterator[Mismatch | bool]:
    for check in (forward.CHECK, gradient.CHECK):
        yield from check.comparisons(expected, outcome)


def _compared(expected: Expectation, outcome: Outcome, checks: Collection[str]) -> Verdict:
    if expected.outputs is None:
        return INCONCLUSIVE
    decided = []
    for check in (forward.CHECK, gradient.CHECK):
        asked = check.name in checks
        for comparison in check.comparisons(expected, outcome) if asked or check is forward.CHECK else ():
            if not isinstance(comparison, Mismatch):
                if asked:
                    decided.append(comparison)
            elif asked:
                symptom = symptoms.of_mismatch(comparison)
                return Verdict("failed", Failure(check.name, symptom, comparison, outcome.route))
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


def check_at(fault: Fault) -> str:
    return gradient.CHECK.name if fault.stage == "backward" else forward.CHECK.name


def _dtypes_of(case: Case, expected: Expectation, adapter: Adapter) -> set[str]:
    """Those in which the case may need a kernel: of its inputs and its results."""
    found = {result.dtype for result in expected.outputs or ()}
    steps = adapter.own_steps(case) if case.is_graph and isinstance(adapter, GraphAdapter) else ()
    for call in [step.case for step in steps] or calls_of(case):
        found.update([tensor.dtype for tensor in call.tensors.values()], [call.args.get("dtype") or ""])
    return found


def lacks_memory(case: Case, fault: Fault, expected: Expectation) -> bool:
    """Whether the call may truly need more than there is."""
    if not (symptoms.ran_out_of_memory(fault) and symptoms.may_be_a_wrong_size(fault)):
        return symptoms.ran_out_of_memory(fault)
    if expected.outputs is None or case.probe == probes.HUGE or case.is_graph:
        return True
    return case.elements + sum(math.prod(result.shape) for result in expected.outputs) > _FEW_ELEMENTS


def of_fault(
    case: Case, fault: Fault, route: str, expected: Expectation, adapter: Adapter, check: str = ""
) -> Verdict:
    """`check` is that of the probe, for a fault that came in one."""
    if fault.stage == "inputs":
        return UNHELD
    if not symptoms.is_crash(fault):
        if adapter.has_no_kernel(fault.text, _dtypes_of(case, expected, adapter)):
            return NO_KERNEL
        if reason := adapter.refusal(case, fault.text):
            return Verdict("unsupported", reason=reason)
        if expected.outputs is None:
            return INCONCLUSIVE
        # Where there is no derivative to ask for, any exception is a right answer.
        if fault.stage == "backward" and not expected.gradients:
            return Verdict("unsupported", reason="the result has no derivative")
    if lacks_memory(case, fault, expected):
        return INCONCLUSIVE
    return Verdict("failed", Failure(check or check_at(fault), symptoms.of_fault(fault), fault, route))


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
