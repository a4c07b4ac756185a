"""Runs the case of one stored finding: at the start of a run, for `fuzzops replay` and under pytest."""

from collections.abc import Callable
from dataclasses import replace

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.finding import ALONE, Finding
from fuzzops.core.probes import DETERMINISM
from fuzzops.execute.baseline import refusal_as_failure
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.mode_blame import with_options_of
from fuzzops.replay.verdict import LATE, PASSING, ReplayVerdict, is_own_target, judged, reads_stray_memory
from fuzzops.triage import dedup, sequences
from fuzzops.triage.confirm import CONFIRMING_TIMEOUT_SCALE


def _result(
    finding: Finding, live_target: LiveTarget, executor: Executor, fresh: bool, is_late: Callable[[], bool]
) -> Result:
    case, sequence = with_options_of(finding.case, live_target), finding.sequence
    if sequence == ALONE or live_target.adapter.gap(case):
        return executor.examine(case, live_target.target, fresh=fresh, timeout_scale=CONFIRMING_TIMEOUT_SCALE)
    before, after = (
        tuple(with_options_of(call, live_target) for call in calls if catalogue.has(call))
        for calls in (sequence.before, sequence.after)
    )
    sequence = replace(sequence, before=before, after=after)
    return sequences.run(executor, case, live_target.target, sequence, finding.identity.signature, is_late)[0]


def replay_entry(
    finding: Finding,
    live_target: LiveTarget,
    executor: Executor,
    *,
    fresh: bool = False,
    is_late: Callable[[], bool] = lambda: False,
) -> tuple[ReplayVerdict, Result]:
    """With `fresh`, in a new worker. `is_late` cuts short a finding that takes many calls."""
    with executor.strictly(symptoms.parse(finding.identity.signature.symptom).is_strict):
        result = _result(finding, live_target, executor, fresh, is_late)
    # Against a baseline, a kernel that a build has lost is a finding.
    if (lost := refusal_as_failure(result)).signature == finding.identity.signature:
        result = lost
    verdict = judged(finding, result, live_target.version, executor.checks)
    if verdict.status not in PASSING:
        return verdict, result
    if finding.sequence != ALONE and is_late():
        return LATE, result
    if is_own_target(finding, result) and not finding.case.probe:
        # Uninitialised memory may have held the right values.
        repeated = executor.examine(replace(result.case, probe=DETERMINISM), live_target.target)
        if failure := repeated.verdict.failure:
            why = f"it may have passed by chance: called again, it {failure.symptom}"
            return ReplayVerdict("skipped", why), result
    return verdict, result


def is_another_failure(finding: Finding, result: Result) -> bool:
    """Whether the result of a replay is a failure for triage, since `finding` cannot stand for it."""
    signature = finding.identity.signature
    if not result.signature or result.signature == signature or reads_stray_memory(finding):
        return False
    return finding.sequence == ALONE or not dedup.fails_like(result, signature)
