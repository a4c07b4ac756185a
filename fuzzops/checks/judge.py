"""Gives a case's outcome to the checks that judge it. Its verdict is that of the first one that fails."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.subnormals import FLUSHING
from fuzzops.checks import flushed, plain, strays
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.registry import check_of
from fuzzops.checks.verdict import Verdict
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.steps import calls_of


def check_at(fault: Fault, case: Case) -> str:
    """The name of the check whose stage a fault came in."""
    check = check_of(case.probe)
    return check.name if check and fault.stage == "probe" else plain.check_at(fault)


def judge(
    case: Case,
    outcome: Outcome,
    expected: Expectation,
    adapter: Adapter,
    checks: Collection[str],
    device: str = "cpu",
) -> Verdict:
    if outcome.strays and (strayed := strays.verdict(case, outcome)):
        return strayed

    def checked(outcome: Outcome, expected: Expectation) -> Verdict:
        if check := check_of(case.probe):
            return check.judge(Observation(case, outcome, expected, adapter, device), checks)
        return plain.of_plain_call(case, outcome, expected, adapter, checks)

    verdict = checked(outcome, expected)
    if not verdict.failure:
        return verdict
    for call in calls_of(case):
        if flushing := adapter.leniency(FLUSHING, call, device):
            refer = partial(Expectation, reference_kwargs=adapter.reference_kwargs(case))
            second = flushed.verdict(case, outcome, verdict.failure, refer, checked)
            return replace(second, leniency=flushing.reason) if second else verdict
    return verdict
