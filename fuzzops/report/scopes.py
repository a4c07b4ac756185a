"""What a run did not check on a kernel or a backend, so that a pass is never vacuous."""

from collections.abc import Iterator

from fuzzops.core.target import Target
from fuzzops.engine.stats import Summary
from fuzzops.report.text import aligned, counted

_FEW_CASES = 100


def _warnings(summary: Summary, target: Target) -> Iterator[tuple[str, str]]:
    tally, (op,) = summary.tally, summary.scopes[target].ops
    judged, refused = tally.dtypes(target, op)
    if refused:
        yield "warning", f"every case was unsupported in {', '.join(refused)}"
    if judged and (count := tally.count(target, "passed", "failed")) < _FEW_CASES:
        yield "warning", f"only {counted(count, 'case')} could be judged"
    elif tally.count(target, "failed") > 5 * tally.count(target, "passed"):
        yield "warning", "nearly every case failed. Do its framework= and its devices= say what it takes?"


def _of_target(summary: Summary, target: Target) -> Iterator[tuple[str, str]]:
    scope, tally = summary.scopes[target], summary.tally
    if scope.left_out:
        yield "left out", "; ".join(scope.left_out)
    if scope.accuracy:
        yield "accuracy", ", ".join(scope.accuracy)
    if scope.is_kernel:
        for (where, reason), count in tally.reasons.most_common():
            if where == target and reason not in scope.left_out:
                yield "not judged", f"{reason} ({counted(count, 'case')})"
        gradients = tally.gradients[target]
        if scope.has_backward:
            yield (
                "backward",
                f"judged in {counted(gradients, 'case')}"
                if gradients
                else "not judged: no gradient came back",
            )
        yield from _warnings(summary, target)
    for deviation in scope.deviations:
        yield (
            "known deviation",
            f"{deviation.reason} ({counted(tally.reasons[target, deviation.label], 'case')})",
        )


def lines(summary: Summary) -> Iterator[str]:
    for target, scope in summary.scopes.items():
        if scope.is_stated:
            yield str(target)
            yield from aligned(list(_of_target(summary, target)))
    for op, count in summary.tally.loose.items():
        yield f"The reference of {op} could not be traced in {counted(count, 'case')} (a loose bound)."
    for target in summary.versions if summary.baselines else ():
        yield f"{target}: {counted(summary.tally.excused[target], 'failure')} no worse than on the baseline"
