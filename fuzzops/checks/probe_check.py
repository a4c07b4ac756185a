"""A check that does more with some cases than the plain call. What it does is the case's *probe*."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks import plain, symptoms
from fuzzops.checks.check import Check
from fuzzops.checks.verdict import INCONCLUSIVE, Failure, Mismatch, Verdict
from fuzzops.core.case import Case
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.reference.expectation import Expectation

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun


class Observation(NamedTuple):
    """What a target did with a case, beside what it should have done."""

    case: Case
    outcome: Outcome
    expected: Expectation
    adapter: Adapter
    device: str

    @property
    def is_waived(self) -> bool:
        """Whether a leniency of the framework covers the case's probe."""
        return self.adapter.waives(self.case, self.device)


class ProbeCheck(Check):
    """It needs a `name`, `run` and `compare`, and a `reproducer` that does what `run` does."""

    share = 1.0
    """Of eager cases, against 5 that get no probe. The plain checks judge a probed case as well."""
    share_for_kernels = 0.0
    """If it is larger for a user's kernel, whose run is short and has one op."""
    share_in_modes = 0
    """The same for compiled programs."""
    calls_again = True
    """Whether the probe calls the op. If not it is free, even where each call needs a compilation."""
    needs_own_program = False
    """Whether in a mode each of its calls is compiled by itself, and not in a pack or a graph."""
    precedes_plain_checks = False
    """Whether its failure is the case's when the plain call is wrong too."""

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        """Those to draw from for `op`. A probe's first word is the name of its check."""
        return [self.name]

    def probed(self, case: Case, probe: str, rng: Generator) -> Case:
        """`case` with the probe that was drawn for it, or unchanged if the check has no use for it."""
        return case.with_probe(probe, case.guard)

    def more_cases(self, cases: Sequence[Case], is_alone: bool, rng: Generator) -> Iterable[Case]:
        """Cases of its own, made from `cases`. With `is_alone` no other check has a use for those."""
        return ()

    def run(self, run: CaseRun, first: Outcome) -> None:
        """In the worker, after the plain call has given `first`. It tells what it sees with `run.report`."""

    def shows_nothing(self, outcome: Outcome) -> bool:
        """Whether the probe is sure to pass if the plain call does and no memory has changed.

        Such cases are judged in bulk.
        """
        return False

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        """The verdict on the outcome that `run` has reported as `other`."""
        raise NotImplementedError

    def verdict(self, seen: Observation) -> Verdict | None:
        """On the probe of a case whose plain call returned. None if there is nothing to judge."""
        if crash := self.crash(seen):
            return crash
        return None if seen.is_waived else self.of_answer(seen)

    def crash(self, seen: Observation) -> Verdict | None:
        """No leniency excuses one."""
        if not ((fault := seen.outcome.fault) and symptoms.is_crash(fault)):
            return None
        return (
            INCONCLUSIVE if plain.lacks_memory(seen.case, fault, seen.expected) else self.faulted(seen, fault)
        )

    def of_answer(self, seen: Observation) -> Verdict | None:
        """On a probe that has raised or returned."""
        outcome = seen.outcome
        if outcome.fault:
            return plain.of_fault(
                seen.case, outcome.fault, outcome.route, seen.expected, seen.adapter, self.name
            )
        return self.compare(seen, outcome.other) if outcome.other else None

    def judge(self, seen: Observation, checks: Collection[str]) -> Verdict:
        """On the whole case: its plain call, by those of `checks` that judge one, and then its probe."""
        case, outcome, expected, adapter, _ = seen
        in_probe = outcome.fault is not None and outcome.fault.stage == "probe"
        first = plain.of_plain_call(
            case, replace(outcome, fault=None) if in_probe else outcome, expected, adapter, checks
        )
        if outcome.fault and not in_probe:
            return first
        second = self.verdict(seen)
        if second and second.failure and (self.precedes_plain_checks or not first.failure):
            return second
        return first if first.failure or not second or set(plain.NAMES) & set(checks) else second

    def failed(self, seen: Observation, symptom: str, cause: Mismatch | Fault) -> Verdict:
        """`symptom` follows the op's name in a title, and holds nothing that varies from case to case."""
        return Verdict("failed", Failure(self.name, symptom, cause, seen.outcome.route))

    def faulted(self, seen: Observation, fault: Fault) -> Verdict:
        return self.failed(seen, symptoms.of_fault(fault), fault)

    def held_to_reference(self, seen: Observation, other: Outcome, form: str) -> Verdict:
        """For another form of the call. Two right results need not have the same bits.

        `form` ends the symptom. If the plain call is wrong too, the form is not to blame.
        """
        checks = plain.NAMES if other.gradients else ("forward",)
        found = plain.of_values(other, seen.expected, checks)
        if not found.failure:
            return found
        if plain.of_values(seen.outcome, seen.expected, checks).failure:
            return INCONCLUSIVE
        return self.failed(seen, f"{found.failure.symptom} {form}", found.failure.cause)
