"""A vendor's known deviations: failures that count as unsupported."""

from collections.abc import Iterable

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.backend import Deviation
from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.reference.steps import calls_of


def _covers(deviation: Deviation, case: Case, check: str) -> bool:
    dtype = catalogue.op_of(case).dtype_of(case.args)
    stated = ((dtype, deviation.dtypes), (check, deviation.checks))
    if not all(name in names for name, names in stated if names):
        return False
    return catalogue.matches(case.op, deviation.ops) and deviation.when <= features(case)


def excuse(result: Result, deviations: Iterable[Deviation]) -> str:
    """The label of the first that covers a failure, or a call of its graph. None covers a crash."""
    if not result.verdict.failure or result.is_crash:
        return ""
    calls = calls_of(result.case)
    check = result.failure.check
    return next(
        (
            deviation.label
            for deviation in deviations
            if any(_covers(deviation, call, check) for call in calls)
        ),
        "",
    )
