"""Keeps cases that will cost a worker from using up the budget."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from numpy.random import Generator

from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import HANG
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.core.finding import Finding, Identity
from fuzzops.core.target import Target

# Of the cases with a known crash's trigger, the share that may end in it. A hang costs a whole timeout.
_DEATH_SHARE, _HANG_SHARE = 0.03, 0.002

# A rejection that has cost a worker has shown what it can, so each makes the next of its kind so much rarer.
_BACKOFF = 10

_Kind = tuple[str, str]
"""An op, and the probe that says how its call is invalid."""


class _Rejections:
    """The invalid calls on one device. A GPU rightly rejects some with an assert, which costs a worker."""

    def __init__(self) -> None:
        self._runs, self._losses = Counter[_Kind](), Counter[_Kind]()
        self._probe_runs, self._probe_losses = Counter[str](), Counter[str]()
        self.untested = set[_Kind]()
        """The kinds whose first case is in this batch."""

    def chance(self, case: Case) -> float:
        kind = case.op, case.probe
        if kind in self.untested and not self._runs[kind]:
            return 0
        # What the probe has cost in all ops counts as one run of this op.
        elsewhere = self._probe_losses[case.probe] / (self._probe_runs[case.probe] + 1)
        risk = (self._losses[kind] + elsewhere) / (self._runs[kind] + 1)
        allowed = _DEATH_SHARE / (1 + self._probe_losses.total()) / float(_BACKOFF ** self._losses[kind])
        return allowed / risk if risk else 1

    def record(self, result: Result) -> None:
        case, fault = result.case, result.outcome.fault
        # A failure is held back by its finding, which has a narrower trigger.
        is_loss = bool(fault and fault.kind != "exception" and not result.verdict.failure)
        self._runs[case.op, case.probe] += 1
        self._losses[case.op, case.probe] += is_loss
        self._probe_runs[case.probe] += 1
        self._probe_losses[case.probe] += is_loss


def _may_assert(case: Case, target: Target) -> bool:
    return target.device != "cpu" and probes.is_invalid(case.probe)


class CrashThrottle:
    """A trigger may be wider than its crash, so cases are held back only as far as they really crash."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._crashes: list[Identity] = []
        self._matched: dict[Case, list[Identity]] = {}
        self._runs, self._losses = Counter[Identity](), Counter[Identity]()
        self._rejections = defaultdict[Target, _Rejections](_Rejections)

    def begin(self, findings: Iterable[Finding]) -> None:
        """Start a batch whose ops have these known `findings`."""
        self._crashes = [finding.identity for finding in findings if finding.severity == "crash"]
        self._matched = {}
        for rejections in self._rejections.values():
            rejections.untested.clear()

    def _chance(self, crash: Identity) -> float:
        allowed = _HANG_SHARE if crash.signature.symptom == HANG else _DEATH_SHARE
        return allowed * (self._runs[crash] + 1) / (self._losses[crash] + 1)

    def admits(self, case: Case, target: Target) -> bool:
        rejections = self._rejections[target] if _may_assert(case, target) else None
        chance = rejections.chance(case) if rejections else 1
        if self._crashes:
            if case not in self._matched:
                own_op = [crash for crash in self._crashes if crash.signature.op == case.op]
                found = features(case) if own_op else frozenset()
                self._matched[case] = [crash for crash in own_op if crash.trigger <= found]
            own = (crash for crash in self._matched[case] if crash.signature.target == target.kind)
            chance = min([chance, *map(self._chance, own)])
        admitted = chance >= 1 or self._rng.random() < chance
        if admitted and rejections:
            rejections.untested.add((case.op, case.probe))
        return admitted

    def record(self, result: Result) -> None:
        if _may_assert(result.case, result.target):
            self._rejections[result.target].record(result)
        for crash in self._matched.get(result.case, ()):
            if crash.signature.target == result.target.kind:
                self._runs[crash] += 1
                self._losses[crash] += bool(result.verdict.failure and result.failure.costs_a_worker)
