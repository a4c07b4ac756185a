"""Keeps cases that will cost a worker from eating the budget."""

from collections import Counter
from collections.abc import Iterable

from numpy.random import Generator

from fuzzops.case import Case
from fuzzops.engine.features import features
from fuzzops.engine.result import Result
from fuzzops.finding import Finding, Identity
from fuzzops.oracles.symptoms import HANG
from fuzzops.target import Target

# Of the cases with a known crash's trigger, the share that may end in it.
_DEATHS, _HANGS = 0.03, 0.002


class Rationing:
    """A trigger may be wider than its crash, so cases are held back only as far as they really crash."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._crashes: list[Identity] = []
        self._matched: dict[Case, list[Identity]] = {}
        self._runs, self._losses = Counter[Identity](), Counter[Identity]()

    def begin(self, findings: Iterable[Finding]) -> None:
        """Start a batch whose ops have these known `findings`."""
        self._crashes = [finding.identity for finding in findings if finding.severity == "crash"]
        self._matched = {}

    def _chance(self, crash: Identity) -> float:
        allowed = _HANGS if crash.complaint.symptom == HANG else _DEATHS
        return allowed * (self._runs[crash] + 1) / (self._losses[crash] + 1)

    def admits(self, case: Case, target: Target) -> bool:
        # A GPU rejects a bad index with a device-side assert.
        chance = _DEATHS if target.device != "cpu" and case.probe == "invalid index" else 1
        if self._crashes:
            if case not in self._matched:
                own_op = [crash for crash in self._crashes if crash.complaint.op == case.op]
                found = features(case) if own_op else frozenset()
                self._matched[case] = [crash for crash in own_op if crash.trigger <= found]
            own = (crash for crash in self._matched[case] if crash.complaint.target == target.kind)
            chance = min([chance, *map(self._chance, own)])
        return chance >= 1 or self._rng.random() < chance

    def record(self, result: Result) -> None:
        for crash in self._matched.get(result.case, ()):
            if crash.complaint.target == result.target.kind:
                self._runs[crash] += 1
                self._losses[crash] += bool(result.verdict.failure and result.failure.costs_a_worker)
