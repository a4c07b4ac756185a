"""For an op with no reference: another target's results stand in for one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.checks import plain, symptoms
from fuzzops.checks.compare import result_in, zeros_like
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Slot, Verdict
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FLOATS, FORMATS, convert, wide
from fuzzops.core.outcome import Outcome
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import opaque
from fuzzops.reference.expectation import Expectation

Rerun = Callable[[Target, Sequence[Case]], list[Outcome]]


def _nearby(case: Case) -> list[Case]:
    """The case with its inputs moved by a rounding, several times; and in float64."""
    floats = {name: tensor for name, tensor in case.tensors.items() if tensor.dtype in FLOATS}
    changes = [
        {
            name: t.with_values(convert(opaque.nudged(wide(t.values), t.dtype, seed, place), t.dtype))
            for place, (name, t) in enumerate(floats.items())
        }
        for seed in range(opaque.NUDGES)
    ]
    return [
        replace(nearby_case, probe="") for nearby_case in (*map(case.changed, changes), case.in_float64())
    ]


class PeerReference(Expectation):
    """What `peer` gave, with a customary tolerance. In a dispute, also with how far its results move."""

    def __init__(
        self, case: Case, peer: Target, outcome: Outcome, rerun: Rerun, nearby: Sequence[Outcome] = ()
    ) -> None:
        self._case, self._outcome, self._rerun, self._nearby = case, outcome, rerun, nearby
        self.peer, self.broken = peer, ""
        floats = [tensor for tensor in case.tensors.values() if tensor.dtype in FORMATS]
        self._unsafe = any(opaque.is_extreme(tensor.values, tensor.dtype) for tensor in floats)
        self._scale = opaque.largest(tensor.values for tensor in floats)
        self._second: PeerReference | None = None
        with np.errstate(all="ignore"):
            self.outputs = tuple(self._bounded(slot, output) for slot, output in enumerate(outcome.outputs))
            given = {
                name: gradient or zeros_like(case.tensors[name])
                for name, gradient in outcome.gradients.items()
            }
            self.gradients = {name: self._bounded(name, tensor) for name, tensor in given.items()}

    def _bounded(self, slot: Slot, tensor: Tensor) -> Ball:
        others = [other.values for outcome in self._nearby if (other := result_in(outcome, slot))]
        if tensor.dtype not in FORMATS:
            moved = opaque.movement(tensor.values, others) > 0
            return Ball(tensor.values, tensor.dtype).undecided(moved | self._unsafe)
        value = wide(tensor.values)
        error = opaque.tolerance(value, tensor.dtype, self._scale) + opaque.movement(value, others)
        return Ball(value, tensor.dtype, error).undecided(self._unsafe)

    def disputed_by(self, outcome: Outcome) -> Expectation:
        if not self._second:
            with np.errstate(all="ignore"):
                nearby = self._rerun(self.peer, _nearby(self._case))
            self._second = PeerReference(self._case, self.peer, self._outcome, self._rerun, nearby)
        return self._second

    def admits(self, outcome: Outcome) -> bool:
        return not any(isinstance(comparison, Mismatch) for comparison in plain.comparisons(self, outcome))


def _is_finite(outcome: Outcome) -> bool:
    return all(
        np.isfinite(tensor.values).all()
        for tensor in (*outcome.outputs, *outcome.gradients.values())
        if tensor
    )


def chosen(case: Case, outcomes: Mapping[Target, Outcome], rerun: Rerun) -> tuple[PeerReference | None, bool]:
    """The target that most others agree with, or the first of several such; and whether any other does."""
    answers = {target: outcome for target, outcome in outcomes.items() if outcome.outputs}
    best, most = None, 0
    # Nothing can be held against a result that is not finite, or a backward that is not there.
    for target, outcome in sorted(
        answers.items(), key=lambda pair: (not _is_finite(pair[1]), not pair[1].gradients)
    ):
        candidate = PeerReference(case, target, outcome, rerun)
        if (count := sum(map(candidate.admits, answers.values()))) > most:
            best, most = candidate, count
        if 2 * most >= len(answers):
            break
    return best, most > 1


def as_difference(verdict: Verdict, is_alone: bool) -> Verdict:
    """Nobody knows who is right, so a wrong result is only a different one. Alone, none has passed."""
    failure = verdict.failure
    if failure and failure.check in ("forward", "gradient") and failure.is_of_a_result:
        symptom = str(replace(symptoms.parse(failure.symptom), effect="different"))
        return Verdict("failed", replace(failure, check="differential", symptom=symptom))
    return INCONCLUSIVE if is_alone and verdict is PASSED else verdict
