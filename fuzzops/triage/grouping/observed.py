"""What experiments show of one finding. Each is made when a rule first asks, and only once."""

import re
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from fuzzops.checks import symptoms
from fuzzops.checks.compare import result_in
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.core.finding import ALONE, MARKS, Finding, Identity
from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import DETERMINISM, HUGE, LONG, PURITY, is_invalid
from fuzzops.core.target import Target
from fuzzops.core.triggers import removable, trigger_of
from fuzzops.execute.executor import Executor
from fuzzops.execute.mode_blame import with_options_of
from fuzzops.frames.telling import stack_of
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation, is_valid, is_well_typed
from fuzzops.shrink.shapes import one_cut
from fuzzops.shrink.shrinker import without
from fuzzops.triage import nearby
from fuzzops.triage.confirm import STEP_TIMEOUT_SCALE
from fuzzops.triage.evidence import outlined
from fuzzops.triage.grouping import carry
from fuzzops.triage.grouping.answers import (
    AS_ZERO,
    DENSE_OUT,
    NOT_FINITE,
    SINGLE_PRECISION,
    Answer,
    answer_of,
    is_close,
    of_out,
)
from fuzzops.triage.grouping.inner_calls import wrong_inner_call
from fuzzops.triage.grouping.needs import (
    HIGH_RANK,
    INFINITY,
    NAN,
    NEAR_ZERO,
    PARTICULAR,
    Needs,
    needs_of,
    special_scalars,
    special_values,
)

# Of the cases that are a little smaller than a finding's, so many show where its failures begin.
_MOST_CUTS = 4


def _without_history(result: Result) -> Result:
    """A job keeps what it has observed to its end, and a history is megabytes of other cases."""
    base_result = result.base_result and _without_history(result.base_result)
    return replace(result, outcome=replace(result.outcome, history=None), base_result=base_result)


class Observed:
    def __init__(self, finding: Finding, target: Target, executor: Executor, result: Result | None = None):
        """`target` is the one of the run on which its case is run, and `result` its failure if at hand."""
        self.finding, self.case, self.target, self._executor = finding, finding.case, target, executor
        self._given = result and _without_history(result)
        self._live_target = executor.workers[target].live_target
        self._mistaken: dict[str, bool] = {}
        self._passes: dict[Case, bool] = {}
        self.symptom = symptoms.parse(finding.identity.signature.symptom)
        self.is_steady = not finding.identity.trigger & MARKS
        """Otherwise its trigger says nothing, and its case may pass."""
        self.needs = needs_of(self.case, finding.identity.trigger if self.is_steady else features(self.case))
        costs_a_worker = self.dies or str(self.symptom) == symptoms.POISONS
        is_cheap = executor.workers[target].worker(finding.op).is_cheap
        self.is_slow = (
            self._live_target.transforms
            or self.case.probe in (HUGE, LONG)
            or (costs_a_worker and not is_cheap)
        )
        """Whether a case costs a compilation or a new interpreter, so that only a few can be run."""

    @property
    def hangs(self) -> bool:
        return self.finding.identity.signature.symptom == symptoms.HANG

    @property
    def dies(self) -> bool:
        return (
            self.symptom.effect == "dies" or self.finding.identity.signature.symptom == symptoms.STRAY_ACCESS
        )

    @property
    def damages_memory(self) -> bool:
        return (
            self.symptom.effect == "writes"
            or self.finding.identity.signature.symptom == symptoms.STRAY_ACCESS
        )

    @property
    def strays(self) -> bool:
        """Whether it is seen to read or write memory that is not its own."""
        return self.damages_memory or self.symptom.effect == "varies"

    @property
    def touches_memory(self) -> bool:
        return self.strays or self.finding.check == PURITY

    @property
    def _stays_in_storage(self) -> bool:
        return bool(self._given and DENSE_OUT in of_out(self._given))

    def _replace_worker_after(self, case: Case) -> None:
        """What may have damaged a worker's memory is the last that it runs."""
        may_damage = is_invalid(case.probe) or (self.damages_memory and not self._stays_in_storage)
        if may_damage and self._executor.workers[self.target].worker(case.op).is_cheap:
            self._executor.restart(self.target, case.op)

    def run(self, case: Case) -> Result:
        timeout_scale = 1.0 if self.is_slow else STEP_TIMEOUT_SCALE
        given = with_options_of(case, self._live_target)
        result = self._executor.examine(given, self.target, timeout_scale=timeout_scale)
        self._replace_worker_after(case)
        return _without_history(result)

    def failure(self, case: Case | None) -> Result | None:
        """That of `case`, if it has this finding's symptom."""
        if case is None:
            return None
        result = self.run(case)
        shown = result.base_result or result
        is_alike = shown.verdict.failure and shown.failure.symptom == self.finding.identity.signature.symptom
        return shown if is_alike else None

    def passes(self, case: Case) -> bool:
        if case not in self._passes:
            self._passes[case] = self.run(case).verdict.status == "passed"
        return self._passes[case]

    @cached_property
    def result(self) -> Result | None:
        """None if its case does not fail as recorded. A hang is not waited for again."""
        if not (self._given or self.hangs or self.case.probe in (HUGE, LONG)):
            self._given = self.failure(self.case)
        return self._given

    @property
    def still_fails(self) -> bool:
        """One that reads stray memory may pass by chance, and is given the benefit of the doubt."""
        return self.hangs or self.strays or self.case.probe in (HUGE, LONG) or bool(self.result)

    @cached_property
    def frame(self) -> str:
        """The first telling frame of its death or its exception. An old entry has not stored it."""
        stack = self.finding.stack
        if not stack and (self.dies or self.symptom.effect == "raises") and self.result:
            stack = stack_of(cause) if isinstance(cause := self.result.failure.cause, Fault) else None
        return stack.frame if stack else ""

    @property
    def mismatch(self) -> Mismatch | None:
        cause = self.result and self.result.failure.cause
        return cause if isinstance(cause, Mismatch) else None

    @cached_property
    def varies(self) -> bool:
        """Whether its answer differs from call to call. Then shrinking may have kept anything by chance."""
        if self.symptom.effect != "wrong" or self.is_slow or self.case.probe:
            return self.symptom.effect == "varies"
        failure = self.run(self.case.with_probe(DETERMINISM, "")).verdict.failure
        return bool(failure and failure.check == DETERMINISM)

    @cached_property
    def constraint(self) -> str:
        """The one that an invalid call breaks."""
        return Expectation(self.case, {}).broken if is_invalid(self.case.probe) else ""

    @cached_property
    def _with_varied_values(self) -> Result | None:
        fills = () if self.is_slow or self.hangs else carry.to_varied_values(self.case)
        return next(filter(None, map(self.failure, fills)), None)

    @cached_property
    def values(self) -> frozenset[str]:
        """The kinds of value that it needs. Empty if it fails with ordinary, varied ones."""
        special = special_values(self.case)
        if self.is_slow or self.hangs or self.strays:
            return special
        if self._with_varied_values:
            return special_scalars(self.case)
        scaled = special and carry.to_ordinary_magnitude(self.case)
        is_scale_free = scaled and not special_values(scaled) and self.failure(scaled)
        return special if special and not is_scale_free else frozenset({PARTICULAR})

    def _expected(self, failure: Result, case: Case) -> Ball | None:
        """What is right for `case`, in the slot that is wrong in `failure`."""
        if not (isinstance(mismatch := failure.failure.cause, Mismatch) and is_well_typed(case)):
            return None
        try:
            expected = Expectation(case, self._executor.adapters[self.target].reference_kwargs(case))
        except Invalid:
            return None
        slot, outputs = mismatch.slot, expected.outputs or ()
        found = expected.gradients.get(slot) if isinstance(slot, str) else dict(enumerate(outputs)).get(slot)
        return found if isinstance(found, Ball) else None

    def _is_as_in_float32(self) -> bool:
        """For a gross error in float64: whether float32, where that is allowed, gives the same answer."""
        mismatch = self.mismatch
        if (
            not (mismatch and mismatch.actual.dtype == "float64" and mismatch.aspect == "values")
            or self.is_slow
        ):
            return False
        narrow = carry.to_float32(self.case)
        if not narrow or is_close(mismatch.actual.values, mismatch.expected.value):
            return False
        result = self.run(narrow)
        given = not result.verdict.failure and result_in(result.outcome, mismatch.slot)
        return bool(given and is_close(given.values, mismatch.actual.values))

    @cached_property
    def answer(self) -> Answer:
        if self.case.probe == DETERMINISM or not (self.mismatch and self.sample):
            return Answer()
        answer = answer_of(self.sample, partial(self._expected, self.sample))
        if self._is_as_in_float32():
            answer = answer._replace(mistakes=answer.mistakes | {SINGLE_PRECISION})
        # The larger of 1 and a NaN is 1 after many mistakes, and only that of -1 and a NaN tells them apart.
        negated = answer.mistakes & AS_ZERO and self.failure(nearby.nearby(self.case).get("negated"))
        if negated and not answer_of(negated, partial(self._expected, negated)).mistakes & AS_ZERO:
            return answer._replace(mistakes=answer.mistakes - AS_ZERO)
        return answer

    @cached_property
    def overflows(self) -> bool:
        """Whether finite inputs give NaN or infinity only because a step leaves the range of the dtype."""
        if self.answer.kind != NOT_FINITE or self.is_slow or self.values & {NAN, INFINITY}:
            return False
        wide = self.case.in_float64()
        has_wider = wide is not self.case and is_well_typed(wide) and is_valid(wide)
        return self.passes(wide) if has_wider else bool(self.values - {PARTICULAR, NEAR_ZERO})

    @cached_property
    def cancels(self) -> bool:
        """Whether it needs values that are nearly equal, and not just values of their magnitude."""
        is_of_values = self.mismatch and self.mismatch.aspect == "values" and not self.is_slow
        signed = carry.to_mixed_signs(self.case) if is_of_values and self.values else None
        return bool(signed and self.passes(signed))

    @cached_property
    def neighbours(self) -> list[Case]:
        """Its case without one of the things that it needs, or a little smaller."""
        smaller = (case for case in one_cut(self.case) if is_well_typed(case) and is_valid(case))
        return [*without(self.case, removable(self.finding.identity.trigger)), *islice(smaller, _MOST_CUTS)]

    @property
    def sample(self) -> Result | None:
        """With varied values if those fail too, since plain ones make coincidences."""
        return self._with_varied_values or self.result

    def is_mistaken_in(self, op: str) -> bool:
        """Whether that op makes one of its mistakes when it is given its inputs, and nothing else."""
        if op not in self._mistaken:
            sample = self.sample if op in self._live_target.adapter.spellings else None
            result = self.failure(carry.to_plain_call(sample.case, catalogue.ops()[op])) if sample else None
            mistakes = answer_of(result, partial(self._expected, result)).mistakes if result else frozenset()
            self._mistaken[op] = bool(mistakes & self.answer.mistakes)
        return self._mistaken[op]

    @cached_property
    def witnesses(self) -> frozenset[str]:
        return frozenset(filter(self.is_mistaken_in, catalogue.ops()))

    @cached_property
    def cured_structure(self) -> frozenset[str]:
        """The part of `needs.structure` without which it passes, and does not just fail in another way."""
        cures = (case for case in self.neighbours if self.passes(case))
        left = [needs_of(case, features(case)).structure for case in cures]
        return frozenset(name for name in self.needs.structure if any(name not in own for own in left))

    @cached_property
    def root(self) -> "Observed | None":
        """A call that the op makes in turn, and that is wrong when it is made alone. It is shrunk."""
        if self.finding.target.kernel or self.constraint or self.is_slow or self.strays:
            return None
        is_recorded = self._live_target.adapter.recorder and self.mismatch
        small = (
            wrong_inner_call(self.result, self._executor, self.run) if is_recorded and self.result else None
        )
        if not small:
            return None
        assert small.signature
        identity = Identity(small.signature, trigger_of(small.case, small.failure.inexact))
        return Observed(outlined(small, identity, self._executor, ALONE), self.target, self._executor, small)

    @property
    def spared(self) -> frozenset[str]:
        """A misread layout, or stray memory, may give the right value by chance."""
        is_sure = (
            self.is_steady and self.mismatch and not (self.is_slow or self.strays or self.answer.is_of_layout)
        )
        return nearby.spared(self.finding, self.run) if is_sure else frozenset()

    @cached_property
    def _has(self) -> Needs:
        """All that its case has, needed or not."""
        return needs_of(self.case, features(self.case))

    def could_reach(self, callee: "Observed") -> bool:
        """Whether its case has the dtypes and sizes without which `callee` does not fail."""
        # The trigger of a slight error leaves out its size.
        return callee.needs.dtypes <= self._has.dtypes and callee._has.sizes - {HIGH_RANK} <= self._has.sizes

    def is_triggered_by(self, case: Case) -> bool:
        return self.needs.firm <= needs_of(case, features(case)).firm

    @property
    def is_in_backward(self) -> bool:
        return bool(self.case.upstream)

    @cached_property
    def callees(self) -> tuple[frozenset[str], frozenset[str]]:
        """The framework's operators and the user's functions that run in the stage at which it fails."""
        if self.is_slow or self.hangs:
            return frozenset(), frozenset()
        case: Case | None = self.case
        if self.dies:
            # The nearest call that returns takes much the same way.
            nearest = (*carry.to_varied_values(self.case)[:1], *self.neighbours)
            case = next((case for case in nearest if self.passes(case)), None)
        found = self._executor.callees(case, self.target) if case else None
        if not (case and found):
            return frozenset(), frozenset()
        self._replace_worker_after(case)
        # A backward that raises at once has called nothing, and is that of what the forward has called.
        has_raised = self.symptom.effect == "raises" and not self._telling(found.backward)
        operators = found.backward if self.is_in_backward and not has_raised else found.forward
        functions = (self.is_in_backward and found.backward_functions) or found.forward_functions
        return self._telling(operators), functions

    def _telling(self, operators: frozenset[str]) -> frozenset[str]:
        incidental = self._live_target.adapter.incidental
        return frozenset(name for name in operators if not re.fullmatch(incidental, name))
