"""The stage that runs a failed case again, and says what a different result means."""

from collections.abc import Sequence
from dataclasses import replace

from fuzzops.checks.plain import UNHELD
from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import HUGE, LONG
from fuzzops.execute.executor import Executor
from fuzzops.execute.mode_blame import NOT_REJECTED
from fuzzops.execute.timeouts import HANG_SECONDS
from fuzzops.triage import sequences
from fuzzops.triage.ledger import FailedCase

CONFIRMING_TIMEOUT_SCALE = 1.5
"""A multiple of the time after which a call counts as hung, so that one which is just slow gets through."""
# The same for the many steps that may meet a hang. Only the last is waited for in full.
STEP_TIMEOUT_SCALE = 0.2
# A call that returns after this long has not hung earlier, but met a busier machine.
_SLOW_SECONDS = HANG_SECONDS / 2


def in_new_worker(executor: Executor, result: Result) -> Result:
    again = executor.examine(result.case, result.target, fresh=True, timeout_scale=CONFIRMING_TIMEOUT_SCALE)
    return replace(again, tolerated=result.tolerated, seen=result.seen)


def before_shrinking(executor: Executor, result: Result) -> Result:
    """Waiting for a hang takes long, so only its shrunk case is confirmed."""
    return result if result.failure.hangs else in_new_worker(executor, result)


def run_edited(executor: Executor, original: Result, case: Case, fresh: bool = False) -> Result:
    """Of `case`, which is an edit of the case that failed as `original`."""
    timeout_scale = STEP_TIMEOUT_SCALE if original.failure.hangs else 1.0
    again = executor.examine(case, original.target, fresh=fresh, timeout_scale=timeout_scale)
    return replace(again, tolerated=original.tolerated)


def is_steady(executor: Executor, result: Result) -> bool:
    """Whether a case that has just failed in a new worker always does. Assumed where asking is slow."""
    target_workers = executor.workers[result.target]
    is_slow = (
        result.failure.hangs or result.case.probe in (HUGE, LONG) or target_workers.live_target.transforms
    )
    return (
        is_slow or not target_workers.worker(result.case.op).is_cheap or sequences.is_steady(executor, result)
    )


def largest_that_repeats(executor: Executor, failures: Sequence[FailedCase]) -> FailedCase | None:
    """Of failures with one signature, which are all run once more. Not where that means waiting."""
    if not failures:
        return None
    first = failures[0].result
    if first.failure.hangs or executor.workers[first.target].live_target.is_slow:
        return None
    by_case = {failed.result.case: failed for failed in failures if failed.result.target == first.target}
    results = executor.examine_all({first.target: list(by_case)})
    if first.failure.costs_a_worker:
        # These calls may have damaged its memory.
        executor.restart(first.target, first.case.op)
    repeated = [again.case for again in results if again.signature == first.signature]
    return by_case[max(repeated, key=lambda case: case.elements)] if repeated else None


def is_slow(again: Result) -> bool:
    """Whether a call that has now returned took so long that it may have been taken for a hang."""
    return again.outcome.seconds > _SLOW_SECONDS


def is_excused(result: Result, again: Result) -> bool:
    """Whether the run in a new worker shows that there was no bug.

    Only that run asks whether the inputs arrive, and gives the baseline and eager mode a second look.
    """
    if (again.base_result or again).verdict.failure:
        return False
    return (
        (result.failure.hangs and is_slow(again))
        or again.verdict is UNHELD
        or again.verdict is NOT_REJECTED
        or again.verdict.status == "failed"
    )


def failure_instead(result: Result, again: Result) -> Result | None:
    """The other failure of the run in a new worker, if it accounts for the first."""
    shown = again.base_result or again
    if not shown.verdict.failure or shown.failure.inexact > result.failure.inexact:
        return None
    # Stray memory gives any wrong value, or a crash. But a wrong value does not account for a fault.
    return (
        shown if again.base_result or shown.is_crash or not isinstance(result.failure.cause, Fault) else None
    )
