"""Looks among the calls that an op makes in turn for one that is wrong when it is made alone."""

from collections.abc import Callable

from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.execute.executor import Executor
from fuzzops.shrink.shrinker import Shrinker
from fuzzops.triage.grouping import carry


def wrong_inner_call(outer: Result, executor: Executor, run: Callable[[Case], Result]) -> Result | None:
    """The first, shrunk. A slight error accounts for no gross one."""
    traced, spellings = (
        executor.callees(outer.case, outer.target, "calls"),
        executor.adapters[outer.target].spellings,
    )
    for call in traced.calls if traced else ():
        is_itself = call.operator == outer.case.op and not (call.is_in_backward or outer.case.probe)
        if is_itself or call.operator not in spellings or not (case := carry.of_inner_call(call)):
            continue
        failure = (result := run(case)).verdict.failure
        if failure and failure.is_of_a_result and failure.inexact <= outer.failure.inexact:
            shrinker = Shrinker(result, run, lambda: False)
            shrinker.shrink()
            return shrinker.best
    return None
