"""With a baseline, a failure is a finding only if the baseline does better on the same case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fuzzops.checks import plain, symptoms
from fuzzops.checks.judge import check_at
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import DETERMINISM, is_invalid
from fuzzops.core.target import Target
from fuzzops.execute.live_target import LiveTarget

NO_WORSE = Verdict("failed", reason="no worse than on the baseline")


def nearest(result: Result, baselines: Sequence[LiveTarget]) -> Target | None:
    """Of those that can take the case, the one that is most like its target."""
    ours = result.target

    def likeness(theirs: Target) -> tuple[bool, ...]:
        return (
            theirs.by_name == ours.by_name,
            theirs.kernel == ours.kernel,
            theirs.framework == ours.framework,
        )

    able = (live_target.target for live_target in baselines if not live_target.adapter.gap(result.case))
    return max(able, key=likeness, default=None)


def refusal_as_failure(result: Result) -> Result:
    """To refuse a call is to fail, if another build of the same target took it."""
    fault = result.outcome.fault
    refused = result.verdict.status == "unsupported" and fault and fault.kind == "exception"
    if not (refused and fault) or fault.stage == "inputs" or is_invalid(result.case.probe):
        return result
    failure = Failure(check_at(fault, result.case), symptoms.of_fault(fault), fault, result.outcome.route)
    return replace(result, verdict=Verdict("failed", failure))


def _raised(result: Result) -> bool:
    return bool(result.outcome.fault and result.outcome.fault.kind == "exception")


def is_worse(new: Result, old: Result) -> bool:
    before = old.verdict.failure
    if new.failure.check == "differential" and new.peer_reference:
        return new.peer_reference.peer == old.target
    if old.verdict is plain.UNHELD:
        return False
    if not before:
        # A refusal that is only worded anew is no worse.
        return new.is_crash or not (isinstance(new.failure.cause, Fault) and _raised(old))
    if new.is_crash:
        # A wrong value may be the same stray access, with more luck.
        return isinstance(before.cause, Fault) and not old.is_crash
    return before.inexact and not new.failure.inexact


def second_looks(result: Result) -> list[Case]:
    """What the baseline must also pass, each in a fresh worker, before a failure counts as a regression.

    A stray access passes or fails by what lies in memory, which differs between any two processes. So
    the call is also repeated many times, amid other junk.
    """
    case = result.case
    repeated = case if is_invalid(case.probe) else replace(case, probe=DETERMINISM)
    return [case, repeated, case, repeated]


def only_worse(
    results: Sequence[Result],
    baselines: Sequence[LiveTarget],
    run: Callable[[Mapping[Target, Sequence[Case]]], list[Result]],
) -> list[Result]:
    """Only the cases that did not pass are run on a baseline. One that no baseline has run has no excuse."""
    suspects: dict[int, tuple[Result, Target | None]] = {}
    batches: dict[Target, list[Case]] = {}
    for place, result in enumerate(results):
        is_own = any(result.target == live_target.target for live_target in baselines)
        if is_own or not (result.verdict.failure or result.outcome.fault):
            continue
        baseline = nearest(result, baselines)
        suspect = (
            refusal_as_failure(result) if baseline and baseline.by_name == result.target.by_name else result
        )
        if suspect.verdict.failure:
            suspects[place] = suspect, baseline
            if baseline and result.case not in batches.setdefault(baseline, []):
                batches[baseline].append(result.case)
    before: dict[tuple[Target | None, Case], Result] = {
        (result.target, result.case): result for result in run(batches)
    }
    reviewed = list(results)
    for place, (suspect, baseline) in suspects.items():
        old = before.get((baseline, suspect.case))
        if not baseline or (old and is_worse(suspect, old)):
            reviewed[place] = suspect
        elif old and results[place].verdict.failure:
            reviewed[place] = replace(suspect, verdict=NO_WORSE)
    return reviewed
