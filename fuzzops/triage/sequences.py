"""Failures that take more than one call: finds the repetitions or the earlier calls that show them."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.registry import check_of
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.finding import ALONE, MOST_CALLS, MOST_REPEATS, CallSequence, Rate, Signature
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.probes import is_invalid
from fuzzops.core.target import Target
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.reference.expectation import is_valid
from fuzzops.shrink.shrinker import Shrinker
from fuzzops.triage.dedup import fails_like

# With ten times the calls between two failures, a reproducer passes by chance once in 22,000 runs.
# A step of shrinking may do so once in 50, which only leaves the case a little larger.
_GAPS_TO_REPRODUCE, _GAPS_TO_SHRINK = 10, 4
# Repetitions of a case. A small call takes microseconds, and a large case gets fewer.
_FEWEST_TRIES, _MOST_TRIES, _ELEMENTS_OF_ALL_TRIES = 2048, 16384, 2**25
# The gap before a single failure says little of the rate.
_FAILURES_FOR_A_RATE = 4
# So many failures in a row count as "each time": in one worker or, where each costs one, in new workers.
_STEADY_CALLS, _STEADY_WORKERS = 16, 3
# Repetitions go in batches that double up to these, so that few are wasted after the first failure.
_LARGEST_BATCH, _ELEMENTS_OF_A_BATCH = 256, 2**20
# How often a history that ended in a crash is run, since a new worker's heap may take more damage.
_HISTORY_TRIES = 3
# Most wrong results need only the last few calls, so these are tried before the whole history.
_HISTORY_LENGTHS = (1, 8, 64)
# The first few of the calls that a crash needs are each repeated alone, to find which does the damage.
_SUSPECTS, _TRIES_OF_A_SUSPECT = 4, 256
# For each stage of the search. A worker that is no fork takes seconds to start.
_STAGE_SECONDS, _UNFORKED_STAGE_SECONDS = 8.0, 60.0


class Reproduction(NamedTuple):
    result: Result
    sequence: CallSequence
    rate: Rate | None = None
    """Of a case that is repeated."""


def _lost_by(case: Case, target: Target, fault: Fault) -> Result:
    """The fault may be that of another call, whose stage and check say nothing of this one."""
    if (of_probe := check_of(case.probe)) and of_probe.calls_again:
        check = of_probe.name
    else:
        check = "gradient" if case.upstream else "forward"
    fault = replace(fault, stage="backward" if check == "gradient" else "forward")
    return Result(
        case, target, Outcome(fault=fault), Verdict("failed", Failure(check, symptoms.of_fault(fault), fault))
    )


def _first_loss(
    executor: Executor, cases: Sequence[Case], target: Target, signature: Signature
) -> Fault | None:
    """Runs the cases unjudged, until one loses its worker as the signature says."""
    for case in cases:
        outcome = executor.outcome(case, target)
        fault = outcome.fault if outcome else None
        if fault and fault.kind != "exception" and symptoms.of_fault(fault) == signature.symptom:
            return fault
    return None


def run(
    executor: Executor,
    case: Case,
    target: Target,
    sequence: CallSequence,
    signature: Signature,
    is_late: Callable[[], bool] = lambda: False,
) -> tuple[Result, int]:
    """In a new worker. The first failure like `signature` or else the last result, and the calls of `case`.

    A worker that is lost in any call of the sequence counts against `case`.
    """
    executor.restart(target, case.op)
    if lost := _first_loss(executor, sequence.before, target, signature):
        return _lost_by(case, target, lost), 1
    done, most = 0, min(_LARGEST_BATCH, max(_ELEMENTS_OF_A_BATCH // max(case.elements, 1), 1))
    while True:
        copies = [replace(case) for _ in range(min(done + 1, most, sequence.repeats - done))]
        results = {result.case: result for result in executor.examine_all({target: copies})}
        if not (ordered := [results[copy] for copy in copies if copy in results]):
            raise Interrupted
        for done, result in enumerate(ordered, done + 1):  # noqa: B020
            if fails_like(result, signature):
                return result, done
        if done >= sequence.repeats or is_late():
            break
    lost = _first_loss(executor, sequence.after, target, signature)
    return _lost_by(case, target, lost) if lost else ordered[-1], done


def is_steady(executor: Executor, result: Result) -> bool:
    """Whether a case that has just failed in a new worker does so each time."""
    case, target, signature = result.case, result.target, result.signature
    assert signature
    if not result.failure.costs_a_worker and case.elements * _STEADY_CALLS <= _ELEMENTS_OF_A_BATCH:
        again = executor.examine_all({target: [replace(case) for _ in range(_STEADY_CALLS)]})
        if all(fails_like(other, signature) for other in again):
            return True
    return all(
        fails_like(executor.examine(case, target, fresh=True), signature) for _ in range(_STEADY_WORKERS)
    )


@np.errstate(all="ignore")
def _with_other_values(case: Case) -> Case:
    """The call as a cache would mistake it: only the data differs."""
    op = catalogue.op_of(case)
    changes = {
        name: tensor.with_values(dtypes.convert(np.asarray(tensor.values != 2) + 1, tensor.dtype))
        for name, tensor in case.tensors.items()
        if op.parameter(name).role != "selector"
    }
    other = replace(case.changed(changes), probe="")
    return other if is_valid(other) else case


class SequenceSearch:
    """Each stage has a limit in seconds, also in a run with `max_cases`: no seed repeats these failures."""

    def __init__(
        self, executor: Executor, target: Target, signature: Signature, out_of_time: Callable[[], bool]
    ) -> None:
        self._executor, self._target, self._signature = executor, target, signature
        self._out_of_time, self._deadline = out_of_time, math.inf
        self.rate = Rate(0, 0)
        """Of all the repetitions that `by_repeating` and `first_failure` have made."""

    def _begin_stage(self) -> None:
        is_cheap = self._executor.workers[self._target].worker(self._signature.op).is_cheap
        self._deadline = time.monotonic() + (_STAGE_SECONDS if is_cheap else _UNFORKED_STAGE_SECONDS)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline or self._out_of_time()

    def _run(self, case: Case, sequence: CallSequence) -> tuple[Result, int]:
        return run(self._executor, case, self._target, sequence, self._signature, self._is_late)

    def _shows(self, case: Case, sequence: CallSequence) -> Result | None:
        result = self._run(case, sequence)[0]
        return result if fails_like(result, self._signature) else None

    def _repeated(self, case: Case, tries: int, failures: int) -> Reproduction | None:
        """Counts the calls until so many failures, each in a new worker."""
        self._begin_stage()
        tries = min(tries, max(_ELEMENTS_OF_ALL_TRIES // max(case.elements, 1), _STEADY_CALLS))
        rate, failure, longest = Rate(0, 0), None, 0
        while rate.failed < failures and not (rate.runs and self._is_late()):
            result, calls = self._run(case, CallSequence(repeats=tries))
            has_failed = fails_like(result, self._signature)
            rate = Rate(rate.failed + has_failed, rate.runs + calls)
            if not has_failed:
                break
            failure, longest = result, max(longest, calls)
        self.rate = Rate(self.rate.failed + rate.failed, self.rate.runs + rate.runs)
        if not failure:
            return None
        # It has passed once, so even a case that has now always failed is repeated.
        repeats = max(math.ceil(_GAPS_TO_REPRODUCE * (rate.runs + 1) / rate.failed), 2 * longest)
        return Reproduction(failure, CallSequence(repeats=min(repeats, MOST_REPEATS)), rate)

    def first_failure(self, case: Case) -> Result | None:
        found = self._repeated(case, _FEWEST_TRIES, 1)
        return found and found.result

    def by_repeating(self, case: Case, seen: Rate) -> Reproduction | None:
        """`seen` is how often the op has failed like this in the search."""
        tries = min(max(_GAPS_TO_REPRODUCE * seen.runs // max(seen.failed, 1), _FEWEST_TRIES), _MOST_TRIES)
        # The probe's own calls would take a share of the failures.
        is_plain = (
            self._signature.check in ("forward", "gradient")
            and check_of(case.probe)
            and not is_invalid(case.probe)
        )
        for form in (replace(case, probe=""), case) if is_plain else (case,):
            if found := self._repeated(form, tries, _FAILURES_FOR_A_RATE):
                return self._measured(self.shrunk(found), found)
        return None

    def _measured(self, small: Reproduction, found: Reproduction) -> Reproduction:
        """A smaller case may fail at another rate."""
        if small.result is found.result:
            return found
        return self._repeated(small.result.case, found.sequence.repeats, _FAILURES_FOR_A_RATE) or found

    def _needed(self, history: Sequence[Case], case: Case) -> list[Case]:
        """Drops ever smaller parts of the history, the oldest first, for as long as the case fails."""
        kept, size = list(history), len(history)
        while size > 1 or (size and len(kept) > 1):
            size, start = size // 2, 0
            while size and start < len(kept) and not self._is_late():
                rest = kept[:start] + kept[start + size :]
                if rest and self._shows(case, CallSequence(tuple(rest))):
                    kept = rest
                else:
                    start += size
        return kept

    def _failing_history(self, result: Result) -> tuple[list[Case], Case] | None:
        """The calls up to the first that fails, and that one. Damage adds up if they are made again."""
        history = list(result.outcome.history.cases if result.outcome.history else ())
        case = result.outcome.pack or result.case
        if result.failure.costs_a_worker:
            calls = [*history, case] * _HISTORY_TRIES
            self._executor.restart(self._target, case.op)
            for place in range(len(calls) if history else 0):
                if self._is_late():
                    break
                if _first_loss(self._executor, calls[place : place + 1], self._target, self._signature):
                    return calls[:place], calls[place]
            return None
        for length in sorted(
            {min(length, len(history)) for length in (*_HISTORY_LENGTHS, len(history))} - {0}
        ):
            if not self._is_late() and self._shows(result.case, CallSequence(tuple(history[-length:]))):
                return history[-length:], result.case
        return None

    def _blame_damage(self, calls: Sequence[Case], result: Result) -> Reproduction:
        """The call that damages the heap: one that dies if it is repeated, or else the first."""
        for suspect in calls[:_SUSPECTS]:
            if not suspect.is_graph and (
                found := self._repeated(suspect, _TRIES_OF_A_SUSPECT, _FAILURES_FOR_A_RATE)
            ):
                return self._measured(self.shrunk(found), found)
        sequence = CallSequence(after=tuple(calls[1:]))
        assert isinstance(result.failure.cause, Fault)
        return self.shrunk(Reproduction(_lost_by(calls[0], self._target, result.failure.cause), sequence))

    def by_history(self, result: Result) -> Reproduction | None:
        """From what the worker had run before the failure."""
        self._begin_stage()
        if not (failing := self._failing_history(result)) or not failing[0]:
            return None
        self._begin_stage()
        before, case = self._needed(*failing), failing[1]
        if len(before) > MOST_CALLS or not (failure := self._shows(case, CallSequence(tuple(before)))):
            return None
        if self._signature.symptom == symptoms.STRAY_ACCESS:
            return self._blame_damage([*before, case], failure)
        return self.shrunk(Reproduction(failure, CallSequence(tuple(before))))

    def _smallest(self, result: Result, case: Case, attempt: Callable[[Case], Result]) -> Case:
        """The smallest form of `case` with which `attempt` fails as `result` does."""

        def labelled(candidate: Case) -> Result:
            found = attempt(candidate)
            if fails_like(found, self._signature) and found.failure.costs_a_worker:
                found = replace(found, verdict=result.verdict)
            return replace(found, case=candidate)

        shrinker = Shrinker(replace(result, case=case), labelled, self._is_late)
        shrinker.shrink()
        return shrinker.best.case

    def shrunk(self, found: Reproduction) -> Reproduction:
        """Each of its calls, if the smaller ones still fail. The rate stays that of `found`."""
        self._begin_stage()
        result, sequence = found.result, found.sequence
        quick = replace(sequence, repeats=max(sequence.repeats * _GAPS_TO_SHRINK // _GAPS_TO_REPRODUCE, 1))

        def after_its_like(case: Case) -> CallSequence:
            return replace(ALONE, before=(_with_other_values(case),))

        # Two calls that must have one shape can only shrink together.
        if sequence.before and self._shows(result.case, after_its_like(result.case)):
            case = self._smallest(result, result.case, lambda own: self._run(own, after_its_like(own))[0])
            sequence = after_its_like(case)
        else:
            case = self._smallest(result, result.case, lambda own: self._run(own, quick)[0])
            for side in ("before", "after"):
                for place in range(len(getattr(sequence, side))):
                    sequence = self._with_smaller_call(result, case, sequence, side, place)
        if case is result.case and sequence is found.sequence:
            return found
        self._begin_stage()
        smaller = self._shows(case, sequence)
        return Reproduction(smaller, sequence, found.rate) if smaller else found

    def _with_smaller_call(
        self, result: Result, case: Case, sequence: CallSequence, side: str, place: int
    ) -> CallSequence:
        calls: tuple[Case, ...] = getattr(sequence, side)

        def with_call(call: Case) -> CallSequence:
            changed = (*calls[:place], call, *calls[place + 1 :])
            return replace(sequence, before=changed) if side == "before" else replace(sequence, after=changed)

        return with_call(
            self._smallest(result, calls[place], lambda call: self._run(case, with_call(call))[0])
        )
