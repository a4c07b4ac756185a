"""Puts the checks in order. A case's verdict is that of the first one that fails."""

from collections.abc import Collection
from dataclasses import replace

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import plain, probed, strays
from fuzzops.checks.verdict import Verdict
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.reference.expectation import Expectation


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
    if not probes.check_of(case.probe):
        return plain.of_plain_call(case, outcome, expected, adapter, checks)
    if expected.broken:
        return probed.invalid(case, outcome, adapter, device)
    in_probe = outcome.fault is not None and outcome.fault.stage == "probe"
    first = plain.of_plain_call(
        case, replace(outcome, fault=None) if in_probe else outcome, expected, adapter, checks
    )
    if outcome.fault and not in_probe:
        return first
    second = probed.verdict(case, outcome, expected, adapter, device)
    # A result that varies may be wrong by chance, and only the variation can be reproduced.
    if second and second.failure and (case.probe == probes.DETERMINISM or not first.failure):
        return second
    return first if first.failure or not second or {"forward", "gradient"} & set(checks) else second
