"""What the result of a stored finding's case says of that finding. Nothing is run here."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import STRAY_ACCESS
from fuzzops.core.finding import UNCONFIRMED, Finding
from fuzzops.core.probes import DETERMINISM, HUGE, VARIANTS, is_invalid

Status = Literal["reproduced", "regressed", "new", "gone", "passed", "skipped", "late"]
"""It fails as recorded: `reproduced`, or `regressed` if it must pass. It fails in another way: `new`.
It does not fail: `gone`, or `passed` if it must pass. Nothing can be said: `skipped`, or in a run `late`,
for lack of time or memory."""
AS_RECORDED: tuple[Status, ...] = ("reproduced", "regressed")
PASSING: tuple[Status, ...] = ("gone", "passed")


class ReplayVerdict(NamedTuple):
    status: Status
    why_skipped: str = ""
    shows_fix: bool = False
    """Whether it passes, and neither for want of a bound nor by luck with what lay in memory."""


LATE = ReplayVerdict("late")


def reads_stray_memory(finding: Finding) -> bool:
    """What such a bug leads to depends on what lies there, so any failure is taken for it."""
    stray = finding.identity.signature.symptom == STRAY_ACCESS or finding.evidence == UNCONFIRMED
    return stray or finding.case.probe == DETERMINISM or is_invalid(finding.case.probe)


def is_own_target(finding: Finding, result: Result) -> bool:
    return result.target.kind == finding.identity.signature.target


def _why_skipped(finding: Finding, result: Result, checks: Collection[str]) -> str:
    """For a case that has not failed. Empty if it has had its chance to."""
    if result.verdict.status == "unsupported":
        return f"{result.target} does not support the case: {result.verdict.reason}"
    if (base := result.base_result) and base.verdict.failure:
        return f"{base.target} {base.failure.symptom}, and so does this mode"
    if result.verdict.status == "failed":
        return f"it fails, but {result.verdict.reason}"
    if finding.case.probe == HUGE and not result.outcome.other:
        return f"{result.target} has no room or no way to hold 2^31 elements"
    if finding.check == VARIANTS and is_own_target(finding, result) and not result.outcome.other:
        return f"{result.target} has not made the call in this form: {finding.case.probe}"
    return "" if finding.check in checks else f"the check {finding.check} is switched off"


def judged(finding: Finding, result: Result, version: str, checks: Collection[str]) -> ReplayVerdict:
    """`version` is that of the result's target, and `checks` are those that have judged it."""
    is_own, is_stray = is_own_target(finding, result), reads_stray_memory(finding)
    must_pass = finding.must_pass(version) or not is_own
    if failure := result.verdict.failure:
        # Which check sees a symptom first depends on the checks that are asked for.
        if is_own and (is_stray or failure.symptom == finding.identity.signature.symptom):
            return ReplayVerdict("regressed" if must_pass else "reproduced")
        return ReplayVerdict("new")
    if why := _why_skipped(finding, result, checks):
        return ReplayVerdict("skipped", why)
    shows_fix = result.verdict.status == "passed" and not is_stray
    return ReplayVerdict("passed" if must_pass else "gone", shows_fix=shows_fix)
