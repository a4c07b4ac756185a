"""Gives a case's outcome to the checks that judge it. Its verdict is that of the first one that fails."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.subnormals import FLUSHING
from fuzzops.checks import flushed, forward, gradient, overflow, plain, strays, strict, symptoms
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.registry import check_of
from fuzzops.checks.verdict import Failure, Mismatch, Verdict
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.limits import PROFILES_KEY, STRICT
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.reference import finite
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.steps import calls_of


def check_at(fault: Fault, case: Case) -> str:
    """The name of the check whose stage a fault came in."""
    check = check_of(case.probe)
    return check.name if check and fault.stage == "probe" else plain.check_at(fault)


@np.errstate(all="ignore")
def _beyond_the_bound(seen: Observation, checks: Collection[str], is_decided: bool) -> Failure | None:
    """Of the demands on a plain call that its bound does not make."""
    case, outcome, expected = seen.case, seen.outcome, seen.expected
    if outcome.fault or not expected.outputs or len(outcome.outputs) != len(expected.outputs):
        return None
    if not catalogue.op_of(case).reference:
        return None
    kwargs = expected.reference_kwargs
    found: Iterator[tuple[Mismatch, str]] = iter(())
    # In float64 the first look at a case may overflow just as the kernel does.
    if finite.is_pointwise(case) and (not is_decided or expected.outputs[0].dtype == "float64"):
        found = ((mismatch, "") for mismatch in overflow.mismatches(case, outcome, kwargs, checks))
    if STRICT in (*checks, *kwargs.get(PROFILES_KEY, ())):
        found = chain(found, strict.mismatches(case, outcome, expected, kwargs, checks))
    for mismatch, words in found:
        check = gradient.CHECK if isinstance(mismatch.slot, str) else forward.CHECK
        symptom = f"{symptoms.of_mismatch(mismatch)} {words}".strip()
        return Failure(check.name, symptom, mismatch, outcome.route)
    return None


def judge(
    case: Case,
    outcome: Outcome,
    expected: Expectation,
    adapter: Adapter,
    checks: Collection[str],
    device: str = "cpu",
) -> Verdict:
    """`STRICT` among the `checks` asks for that profile, as an adapter's own profiles do."""
    if outcome.strays and (strayed := strays.verdict(case, outcome)):
        return strayed

    def checked(outcome: Outcome, expected: Expectation) -> Verdict:
        seen = Observation(case, outcome, expected, adapter, device)
        if check := check_of(case.probe):
            verdict = check.judge(seen, checks)
        else:
            verdict = plain.of_plain_call(case, outcome, expected, adapter, checks)
        if verdict.status in ("passed", "inconclusive"):
            failure = _beyond_the_bound(seen, checks, verdict.status == "passed")
            return Verdict("failed", failure) if failure else verdict
        return verdict

    verdict = checked(outcome, expected)
    if not verdict.failure:
        return verdict
    for call in calls_of(case):
        if flushing := adapter.leniency(FLUSHING, call, device):
            refer = partial(Expectation, reference_kwargs=adapter.reference_kwargs(case))
            second = flushed.verdict(case, outcome, verdict.failure, refer, checked)
            return replace(second, leniency=flushing.reason) if second else verdict
    return verdict
