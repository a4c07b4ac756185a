"""Why a run that came to its end has not done its job. It must not pass then."""

from fuzzops import catalogue
from fuzzops.engine.events import Summary
from fuzzops.engine.settings import Settings
from fuzzops.target import Target


def _why_unchecked(summary: Summary, settings: Settings, target: Target | None) -> str:
    ops = summary.scopes[target].ops if target else summary.ops
    for error in (each for each in summary.errors.values() if each.op in ops):
        return f"in {error.op}: {error.cause}"
    if not any(catalogue.ops()[op].reference for op in ops):
        return f"{ops[0]} has no reference, so it needs two targets that agree"
    if settings.checks == ("differential",) and len(summary.versions) < 2:
        return "the differential check needs two targets"
    for (where, reason), _ in summary.tally.reasons.most_common():
        if target in (None, where):
            return reason
    if target and not summary.tally.count(target) and (left_out := summary.scopes[target].left_out):
        return f"no case was judged that is without {'; '.join(left_out)}"
    return "no case could be judged"


def of_run(summary: Summary, settings: Settings) -> str:
    """Empty if it has. Of a framework some ops may go unchecked, but each kernel must be accounted for."""
    kernels = [target for target, scope in summary.scopes.items() if scope.is_kernel]
    for target in kernels:
        if any(each.target.kind == target.kind for each in summary.findings.values()):
            continue
        for dropped in (each for each in summary.dropped if each.complaint.target == target.kind):
            remedy = (
                "It may depend on timing or on stray memory"
                if dropped.why == "not confirmed"
                else "Give it a larger budget"
            )
            return f"a failure of {target} was {dropped.why}: it {dropped.complaint.symptom}. {remedy}"
        if not (summary.interrupted or summary.tally.ops(target)):
            return f"nothing was checked on {target}: {_why_unchecked(summary, settings, target)}"
    if summary.tally.count(None, "passed", "failed") or (kernels and summary.findings):
        return ""
    return f"nothing was checked: {_why_unchecked(summary, settings, None)}"
