"""A failure belongs to the plainest mode that shows it, and under a mode with passes to one of those."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from fuzzops.adapters.mode import WITHOUT
from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import last_words
from fuzzops.checks.verdict import Verdict
from fuzzops.core.case import Case
from fuzzops.core.compile_options import Choice, Staging
from fuzzops.execute.live_target import Station

T = TypeVar("T")

ELSEWHERE = Verdict("failed", reason="a plainer mode is wrong in the same way")
NOT_EAGER = Verdict("unsupported", reason="the call does not return in eager mode either")


def witnesses(station: Station) -> list[Station]:
    """The plainest first."""
    return [*witnesses(plainer), plainer] if (plainer := station.witness) else []


def restaged(case: Case, station: Station) -> Case:
    """With only the staging that the station's mode has."""
    staging, mode = case.staging, station.adapter.mode
    options = [each.name for each in mode.options] if mode else []
    kept = Staging(
        staging.stored if mode and mode.stores else (),
        staging.dynamic if mode and mode.dynamic else (),
        tuple(each for each in staging.choices if each.option in options),
    )
    return case if kept == staging else replace(case, staging=kept)


def on_witness(
    cases: Sequence[Case], witness: Station, run: Callable[[Sequence[Case]], Mapping[Case, T]]
) -> Iterator[tuple[Case, T]]:
    by_op: defaultdict[str, dict[Case, Case]] = defaultdict(dict)
    for case in cases:
        if not witness.adapter.gap(plain := restaged(case, witness)):
            by_op[case.op][plain] = case
    for originals in by_op.values():
        yield from (
            (originals[case], each) for case, each in run(list(originals)).items() if case in originals
        )


def _verdict(own: Result, plain: Result) -> Verdict | None:
    """In place of the failure `own`, if `plain` accounts for it."""
    ours, theirs = own.failure, plain.verdict.failure
    if not theirs:
        raised = plain.outcome.fault and plain.outcome.fault.stage != "inputs"
        if not (raised and (fault := own.outcome.fault)):
            return None
        # An executor with threads of its own cannot catch a kernel's refusal, and aborts with it.
        refused = plain.verdict.status == "unsupported" and last_words(fault).startswith("what()")
        return NOT_EAGER if refused or not ours.costs_a_worker else None
    if ours.costs_a_worker and not theirs.costs_a_worker:
        return None
    # The gradient of a wrong result is not judged, and so may be wrong too.
    same = ours.check == theirs.check or theirs.check == "forward"
    return ELSEWHERE if same and theirs.slight <= ours.slight else None


def attributed(
    results: Sequence[Result],
    station: Station,
    run: Callable[[Station, Sequence[Case]], Mapping[Case, Result]],
) -> list[Result]:
    """Of `results`, the failures on `station` are run on its witnesses."""
    found = list(results)
    for witness in witnesses(station):
        places = {r.case: i for i, r in enumerate(found) if r.target == station.target and r.verdict.failure}
        for case, plain in on_witness(list(places), witness, partial(run, witness)):
            if verdict := _verdict(own := found[places[case]], plain):
                found[places[case]] = replace(own, verdict=verdict, plainer=plain)
    return found


def culprit(result: Result, examine: Callable[[Case], Result]) -> str:
    """The last of the shortest run of passes that still fails. Empty if it fails without any."""
    staging, passes = result.case.staging, result.outcome.passes
    others = tuple(each for each in staging.choices if each.option != WITHOUT)

    def fails(count: int) -> bool:
        left_out = tuple(dict.fromkeys([*staging.option(WITHOUT, ()), *passes[count:]]))
        left_out = tuple(name for name in left_out if name not in passes[:count])
        choices = (*others, Choice(WITHOUT, left_out))
        again = examine(replace(result.case, staging=replace(staging, choices=choices)))
        return bool(again.verdict.failure or again.plainer)

    low, high = 0, len(passes)
    if not passes or fails(low):
        return ""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if fails(middle) else (middle, high)
    return passes[low]
