"""The verdict on canaries that have changed."""

from dataclasses import replace

from fuzzops.checks import symptoms
from fuzzops.checks.compare import difference
from fuzzops.checks.registry import check_of
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome


def verdict(case: Case, outcome: Outcome) -> Verdict | None:
    """As a crash, it counts whichever checks were asked for. Only a lost worker comes before it."""
    if not outcome.strays or (outcome.fault and outcome.fault.kind != "exception"):
        return None
    stray = outcome.strays[0]
    check, symptom = (
        "forward",
        f"writes {'past the end' if stray.is_after else 'before the start'} of {stray.owner}",
    )
    if stray.stage == "backward":
        check, symptom = "gradient", f"{symptom} in backward"
    elif stray.stage == "probe" and (of_probe := check_of(case.probe)):
        check, symptom = of_probe.name, f"{symptom} {symptoms.of_variant(case.probe)}"
    mismatch = replace(difference(0, stray.expected, stray.actual), aspect="canaries")
    return Verdict("failed", Failure(check, symptom, mismatch, outcome.route))
