"""Why a run that came to its end has not done its job. It must not pass then."""

from fuzzops.core import catalogue
from fuzzops.core.probes import INVALID
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Summary


def _why_unchecked(summary: Summary, settings: Settings, target: Target | None) -> str:
    ops = summary.scopes[target].ops if target else summary.ops
    for error in (error for error in summary.errors.values() if error.op in ops):
        return f"in {error.op}: {error.cause}"
    if not any(scope.has_any for scope in summary.scopes.values()):
        return f"{next(iter(summary.scopes))} has no such op"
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


def _has_checked(summary: Summary, settings: Settings, target: Target | None) -> bool:
    """To reject invalid calls is no feat, unless nothing else was asked."""
    if settings.checks == (INVALID,):
        return bool(summary.tally.ops(target))
    return any(target in (None, where) for where, _, _ in summary.tally.judged)


def _of_kernel(summary: Summary, settings: Settings, target: Target) -> str:
    findings = [
        reported.finding for reported in summary.findings.values() if reported.target.kind == target.kind
    ]
    if any(finding.state != "accepted" for finding in findings):
        return ""
    if summary.interrupted or _has_checked(summary, settings, target):
        return ""
    return f"nothing was checked on {target}: {_why_unchecked(summary, settings, target)}"


def of_run(summary: Summary, settings: Settings) -> str:
    """Empty if it has. Some ops may go unchecked, but no kernel, nor a device that was named."""
    for target, scope in summary.scopes.items():
        if scope.is_kernel and (cause := _of_kernel(summary, settings, target)):
            return cause
        is_named_device = target in settings.targets and target.device != "cpu" and not scope.is_kernel
        if is_named_device and not (_has_checked(summary, settings, target) or summary.interrupted):
            return f"nothing was checked on {target}: {_why_unchecked(summary, settings, target)}"
    if _has_checked(summary, settings, None) or summary.tally.count(None, "failed") or summary.findings:
        return ""
    return f"nothing was checked: {_why_unchecked(summary, settings, None)}"
