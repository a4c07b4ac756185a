"""Which leniencies and conventions have had a part in a verdict. Gaps and refusals show in its reason."""

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.exemptions import Convention, Leniency
from fuzzops.checks.registry import check_of
from fuzzops.checks.result import Result
from fuzzops.core import probes
from fuzzops.reference.steps import calls_of


def applied(result: Result, adapter: Adapter) -> set[tuple[str, str]]:
    """The form and the reason of each. A leniency counts only where the probe had something to judge."""
    case, outcome, verdict = result.case, result.outcome, result.verdict
    if verdict.status == "failed":
        return set()
    found = {(Leniency.form, verdict.leniency)} if verdict.leniency else set()
    if outcome.outputs:
        for call in calls_of(case):
            found.update((Convention.form, used.reason) for used, _ in adapter.conventions_of(call))
    check = check_of(case.probe)
    is_right_to_raise = outcome.fault and probes.is_invalid(case.probe)
    if check and not is_right_to_raise and (outcome.fault or not check.shows_nothing(outcome)):
        waivers = (adapter.waiver(call, adapter.device, case.probe) for call in calls_of(case))
        found.update((Leniency.form, waiver.reason) for waiver in waivers if waiver)
    return found
