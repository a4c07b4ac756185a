"""A case that has been run on a target, and judged."""

import time
from dataclasses import dataclass, field

from fuzzops.checks import symptoms
from fuzzops.checks.peer_reference import PeerReference
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core.case import Case
from fuzzops.core.finding import Signature
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target


@dataclass(slots=True)
class Result:
    case: Case
    target: Target
    outcome: Outcome
    verdict: Verdict
    seen: float = field(default_factory=time.monotonic)
    peer_reference: PeerReference | None = None
    """For an op with no reference, what it was judged by."""
    measured: tuple[str, ...] = ()
    """As in `Expectation`."""
    base_result: "Result | None" = None
    """That of a simpler mode, if it accounts for this one's failure."""
    tolerated: bool | None = None
    """For a wrong value of a workload's call that has an `atol`: whether the error is within that."""

    @property
    def failure(self) -> Failure:
        assert self.verdict.failure
        return self.verdict.failure

    @property
    def signature(self) -> Signature | None:
        failure = self.verdict.failure
        return Signature(self.case.op, self.target.kind, failure.check, failure.symptom) if failure else None

    @property
    def is_inexact(self) -> bool:
        """Of a failure. A workload's `atol` goes before the customary tolerance."""
        return self.failure.inexact if self.tolerated is None else self.tolerated

    @property
    def is_crash(self) -> bool:
        failure = self.verdict.failure
        return bool(failure and isinstance(failure.cause, Fault) and symptoms.is_crash(failure.cause))
