"""The stage that looks for the failure behind a failure. Each function returns that one, or None.

A failing graph is taken apart before it comes here: see `graphs.py`.
"""

from dataclasses import replace

from fuzzops.checks.result import Result
from fuzzops.core import catalogue, probes
from fuzzops.core.other_call import other_call
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import ANOTHER_CALL, DETERMINISM, LARGER, LARGER_BATCH, LARGER_CALL, SEQUENCE
from fuzzops.core.triggers import removable
from fuzzops.execute.executor import Executor
from fuzzops.reference.expectation import is_valid
from fuzzops.shrink.graph import tidied
from fuzzops.shrink.shrinker import without
from fuzzops.shrink.values import generic
from fuzzops.triage import confirm
from fuzzops.triage.buckets import FailureBucket

_CHECKS_OF_VALUES = ("forward", "gradient", "variants")
# Taking one trigger away can bring another in, so this need not end by itself.
_MOST_TRIGGERS_REMOVED = 8


def varying_values(executor: Executor, result: Result) -> Result | None:
    """Values that are wrong in a new way each time are a matter for `determinism`, or `distribution`."""
    probe = probes.DISTRIBUTION if catalogue.op_of(result.case).is_random else DETERMINISM
    asked = probe in executor.checks and result.failure.check in _CHECKS_OF_VALUES
    if not asked or isinstance(result.failure.cause, Fault):
        return None
    again = executor.examine(replace(result.case, probe=probe), result.target)
    return replace(again, seen=result.seen) if again.signature and again.failure.check == probe else None


def failing_other_call(executor: Executor, result: Result) -> Result | None:
    """A sequence that costs a worker may only have made a call that does so by itself."""
    if (
        result.failure.check != SEQUENCE
        or not result.is_crash
        or not is_valid(case := other_call(result.case))
    ):
        return None
    alone = executor.examine(case, result.target)
    return replace(alone, seen=result.seen) if alone.is_crash else None


def any_other_call(executor: Executor, result: Result) -> Result | None:
    """What a larger call does to a kernel is no bug of its own if one that differs less does harm too."""
    if result.case.probe not in LARGER:
        return None
    # The shrunk case may be too small for any values to matter, as is a softmax of one element.
    sizes = filter(is_valid, map(generic, (result.case, other_call(result.case))))
    cases = [replace(case, probe=ANOTHER_CALL) for case in sizes]
    if result.case.probe == LARGER_CALL:
        cases.append(replace(result.case, probe=LARGER_BATCH))
    for case in cases:
        other = executor.examine(case, result.target)
        if other.signature and other.failure.check == result.failure.check:
            return other
    return None


def wrong_result(executor: Executor, result: Result) -> Result | None:
    """A wrong gradient is no bug of its own if the result is wrong too, and only its values hid that."""
    cause = result.failure.cause
    if result.case.probe or isinstance(cause, Fault) or cause.slot == 0:
        return None
    if not is_valid(case := generic(result.case)):
        return None
    other = executor.examine(case, result.target)
    if not other.signature or isinstance(cause := other.failure.cause, Fault):
        return None
    return other if cause.slot == 0 and not cause.inexact else None


def failing_pack(executor: Executor, result: Result) -> Result | None:
    """For a case that fails only beside others: its pack, if that fails again."""
    pack = result.outcome.pack and tidied(result.outcome.pack)
    whole = pack and executor.examine(pack, result.target)
    return whole if whole and whole.verdict.failure else None


def without_known_triggers(executor: Executor, result: Result, bucket: FailureBucket) -> Result | None:
    """Take known triggers away while the case still fails. What then still fails is another bug."""
    for _ in range(_MOST_TRIGGERS_REMOVED):
        if not (match := bucket.matching(result)):
            return result
        reruns = (
            confirm.run_edited(executor, result, case) for case in without(result.case, removable(match[0]))
        )
        if not (failing := next((rerun for rerun in reruns if rerun.signature == result.signature), None)):
            break
        result = failing
    return None
