"""A failure belongs to the plainest mode that shows it, and under a mode with passes to one of those."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from fuzzops.adapters.mode import WITHOUT
from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import is_uncaught_exception
from fuzzops.checks.verdict import Verdict
from fuzzops.core.case import Case
from fuzzops.core.compile_options import Choice, CompileOptions
from fuzzops.core.probes import is_invalid
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.pass_bisection import first_failing_pass

T = TypeVar("T")

ELSEWHERE = Verdict("failed", reason="a simpler mode is wrong in the same way")
NOT_EAGER = Verdict("unsupported", reason="the call does not return in eager mode either")
NOT_REJECTED = Verdict("unsupported", reason="eager mode does not reject the call either")


def base_modes(live_target: LiveTarget) -> list[LiveTarget]:
    """The plainest first."""
    return [*base_modes(base), base] if (base := live_target.base_mode) else []


def with_options_of(case: Case, live_target: LiveTarget) -> Case:
    """With only the compile options that the live target's mode has."""
    compile_options, mode = case.compile_options, live_target.adapter.mode
    options = [option.name for option in mode.options] if mode else []
    kept = CompileOptions(
        compile_options.stored if mode and mode.stores else (),
        compile_options.dynamic if mode and mode.dynamic else (),
        tuple(choice for choice in compile_options.choices if choice.option in options),
        compile_options.number if mode and mode.takes_numbers else None,
    )
    return case if kept == compile_options else replace(case, compile_options=kept)


def on_base_mode(
    cases: Sequence[Case], base_mode: LiveTarget, run: Callable[[Sequence[Case]], Mapping[Case, T]]
) -> Iterator[tuple[Case, T]]:
    by_op: defaultdict[str, dict[Case, Case]] = defaultdict(dict)
    for case in cases:
        if not base_mode.adapter.gap(plain := with_options_of(case, base_mode)):
            by_op[case.op][plain] = case
    for originals in by_op.values():
        yield from (
            (originals[case], result) for case, result in run(list(originals)).items() if case in originals
        )


def _verdict(own: Result, plain: Result) -> Verdict | None:
    """In place of the failure `own`, if `plain` accounts for it."""
    ours, theirs = own.failure, plain.verdict.failure
    if not theirs and is_invalid(own.case.probe) and not ours.costs_a_worker:
        # For lack of a kernel, eager mode may not have come to check the arguments.
        return None if plain.verdict.status == "passed" else NOT_REJECTED
    if not theirs:
        raised = plain.outcome.fault and plain.outcome.fault.stage != "inputs"
        if not (raised and (fault := own.outcome.fault)):
            return None
        # An executor with threads of its own cannot catch a kernel's refusal, and aborts with it.
        refused = plain.verdict.status == "unsupported" and is_uncaught_exception(fault)
        return NOT_EAGER if refused or not ours.costs_a_worker else None
    if ours.costs_a_worker and not theirs.costs_a_worker:
        return None
    # The gradient of a wrong result is not judged, and so may be wrong too.
    same = ours.check == theirs.check or theirs.check == "forward"
    return ELSEWHERE if same and theirs.inexact <= ours.inexact else None


def attributed(
    results: Sequence[Result],
    live_target: LiveTarget,
    run: Callable[[LiveTarget, Sequence[Case]], Mapping[Case, Result]],
) -> list[Result]:
    """Of `results`, the failures on `live_target` are run on its base modes."""
    found = list(results)
    for base_mode in base_modes(live_target):
        places = {
            result.case: place
            for place, result in enumerate(found)
            if result.target == live_target.target and result.verdict.failure
        }
        for case, plain in on_base_mode(list(places), base_mode, partial(run, base_mode)):
            if verdict := _verdict(own := found[places[case]], plain):
                found[places[case]] = replace(own, verdict=verdict, base_result=plain)
    return found


def culprit(result: Result, examine: Callable[[Case], Result]) -> str:
    """The pass with which the failure begins. Empty if it fails without any."""
    compile_options, passes = result.case.compile_options, result.outcome.passes
    others = tuple(choice for choice in compile_options.choices if choice.option != WITHOUT)

    def fails_with_first(count: int) -> bool:
        left_out = tuple(dict.fromkeys([*compile_options.option(WITHOUT, ()), *passes[count:]]))
        left_out = tuple(name for name in left_out if name not in passes[:count])
        choices = (*others, Choice(WITHOUT, left_out))
        again = examine(replace(result.case, compile_options=replace(compile_options, choices=choices)))
        return bool(again.verdict.failure or again.base_result)

    return first_failing_pass(passes, fails_with_first)
