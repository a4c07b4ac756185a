"""What a run did not check on a kernel or a backend, so that a pass is never vacuous."""

import itertools
from collections import Counter
from collections.abc import Iterator

from fuzzops.core.target import Target
from fuzzops.engine.stats import Summary
from fuzzops.reference.aten.interpreter import OWN_BACKWARD
from fuzzops.reference.expectation import WHOLE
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


def _runs(lengths: list[int]) -> str:
    """A range stands only for lengths that are all there."""
    groups = itertools.groupby(enumerate(lengths), lambda pair: pair[1] - pair[0])
    runs = ([length for _, length in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)


def _sizes(summary: Summary, target: Target) -> Iterator[tuple[str, str]]:
    judged = summary.tally.lengths_of(target)
    for place, (name, lengths) in enumerate(judged.items()):
        yield "" if place else "sizes judged", f"{name} = {_runs(lengths)}"
    for name, listed in summary.scopes[target].listed:
        if missed := [length for length in listed if length not in judged.get(name, ())]:
            yield "warning", f"no case was judged with {name} = {_runs(missed)}"


def _of_target(summary: Summary, target: Target) -> Iterator[tuple[str, str]]:
    scope, tally = summary.scopes[target], summary.tally
    if scope.left_out:
        yield "left out", "; ".join(scope.left_out)
    if scope.accuracy:
        yield "accuracy", ", ".join(scope.accuracy)
    yield from (("runs", text) for text in scope.stand_ins)
    if scope.is_kernel:
        yield from _sizes(summary, target)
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
    measured = Counter[tuple[str, str]]()
    for (_, op, part), count in summary.tally.measured.items():
        measured[op, part] += count
    for (op, part), count in measured.items():
        cases = counted(count, "case")
        if part == WHOLE:
            yield f"The reference of {op} could not be traced in {cases} (a loose bound)."
        elif part == OWN_BACKWARD:
            yield f"The reference of {op} has an autograd class, so gradients were not judged in {cases}."
        else:
            yield f"The reference of {op} calls {part}, which has no rule: measured noise in {cases}."
    for target in summary.versions if summary.baselines else ():
        yield f"{target}: {counted(summary.tally.excused[target], 'failure')} no worse than on the baseline"
