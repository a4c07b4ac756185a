"""What the checks of tangents and of second derivatives share."""

from collections.abc import Iterable, Iterator

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.transforms import Transforms
from fuzzops.checks import forward
from fuzzops.checks.compare import compare
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.transform_check import TransformCheck
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Slot, Verdict
from fuzzops.core.case import Case
from fuzzops.core.directions import directions
from fuzzops.core.dtypes import Array
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.derivatives import Derivatives, is_moderate

Claim = tuple[Slot, Ball | None, Tensor]
"""What a slot should hold, if the reference can say, and what it holds."""


def tangents(case: Case) -> dict[str, Tensor]:
    return {f"tangent_of_{name}": tensor for name, tensor in directions(case).items()}


def primals(case: Case) -> dict[str, Tensor]:
    """A tangent is stored as its input is, so elements that share their memory cannot have one each."""
    return {
        name: Tensor(tensor.dtype, tensor.values)
        if tensor.requires_grad and tensor.overlaps
        else tensor.untracked()
        for name, tensor in case.tensors.items()
    }


def tangent_claims(seen: Observation, other: Outcome, derivatives: Derivatives) -> Iterator[Claim]:
    for place, actual in zip(seen.case.seeded_floats(seen.outcome.outputs), other.outputs, strict=False):
        yield place, derivatives.tangent(place, actual.values), actual


class DerivativeCheck(TransformCheck):
    order: int
    subject: str
    """What its symptoms call the derivative."""

    def claims(self, seen: Observation, other: Outcome, derivatives: Derivatives) -> Iterable[Claim]:
        raise NotImplementedError

    def transforms_of(self, adapter: Adapter) -> Transforms:
        return (adapter.is_kernel and adapter.transforms.of_kernels) or adapter.transforms

    def wants(self, case: Case) -> bool:
        return bool(case.upstream) and super().wants(case) and is_moderate(case, self.order)

    def rests_on(self, seen: Observation) -> Iterable[Mismatch | bool]:
        """Comparisons of the plain call. Another of several right answers has other derivatives."""
        return forward.CHECK.comparisons(seen.expected, seen.outcome)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        if seen.expected.outputs is None or seen.expected.measured or not self.wants(seen.case):
            return INCONCLUSIVE
        if any(isinstance(comparison, Mismatch) for comparison in self.rests_on(seen)):
            return INCONCLUSIVE
        verdict = INCONCLUSIVE
        derivatives = Derivatives(seen.expected, seen.adapter.reference_kwargs(seen.case))
        for slot, expected, actual in self.claims(seen, other, derivatives):
            if expected is None:
                continue
            comparison = compare(slot, expected, actual)
            if isinstance(comparison, Mismatch) and expected.shape == actual.shape:
                expected = expected.undecided(self._excused_by_ties(slot, actual, derivatives))
                comparison = compare(slot, expected, actual)
            if isinstance(comparison, Mismatch):
                return self.wrong(seen, comparison, self.subject)
            if expected.is_decided_anywhere:
                verdict = PASSED
        return verdict

    def _excused_by_ties(self, slot: Slot, actual: Tensor, derivatives: Derivatives) -> Array:
        """Along the direction a tie is smooth, but a formula may divide by the zero that it leaves.

        In a second derivative that zero may be a rounding error, which makes the quotient finite.
        """
        kinks = derivatives.kinks_across_ties()
        at_kink = kinks.get(slot, False) if isinstance(slot, int) else any(map(np.any, kinks.values()))
        return np.asarray(at_kink & ((self.order > 1) | ~np.isfinite(actual.values)))
