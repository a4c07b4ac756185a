"""Runs cases on targets and has them judged."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.case import Case
from fuzzops.finding import Complaint
from fuzzops.oracles import differential
from fuzzops.oracles.expectation import Expectation
from fuzzops.oracles.judge import judge
from fuzzops.oracles.verdict import Failure, Verdict
from fuzzops.outcome import Outcome
from fuzzops.target import Target
from fuzzops.workers.client import Station
from fuzzops.workers.crew import Crew

# A batch that keeps killing its worker is cut short, so that it cannot eat the budget.
_LOSSES_PER_BATCH = 3
_AGAINST_REFERENCE = ("forward", "gradient")


@dataclass(frozen=True)
class Result:
    case: Case
    target: Target
    outcome: Outcome
    verdict: Verdict
    seen: float = field(default_factory=time.monotonic)

    @property
    def failure(self) -> Failure:
        assert self.verdict.failure
        return self.verdict.failure

    @property
    def complaint(self) -> Complaint | None:
        failure = self.verdict.failure
        return Complaint(self.case.op, self.target.kind, failure.check, failure.symptom) if failure else None


class Examiner:
    def __init__(
        self,
        stations: Sequence[Station],
        checks: Collection[str],
        interrupted: Callable[[], bool] = lambda: False,
    ) -> None:
        self.crews: dict[Target, Crew] = {}
        self.adapters: dict[Target, Adapter] = {}
        self._interrupted = interrupted
        for station in stations:
            self.add(station)
        self.checks = checks
        self._only_differential = "differential" in checks and not set(checks) & set(_AGAINST_REFERENCE)

    def add(self, station: Station) -> None:
        self.crews[station.target] = Crew(station, self._interrupted)
        self.adapters[station.target] = station.adapter

    def _judged(
        self, case: Case, outcomes: Mapping[Target, Outcome], expectations: Mapping[Target, Expectation]
    ) -> list[Result]:
        results = []
        checks = _AGAINST_REFERENCE if self._only_differential else self.checks
        for target, outcome in outcomes.items():
            verdict = judge(case, outcome, expectations[target], self.adapters[target], checks, target.device)
            inconclusive = "differential" in self.checks and verdict.status == "inconclusive"
            if inconclusive or (self._only_differential and not case.probe):
                peers = [other for other in outcomes.values() if other is not outcome and other.outputs]
                if self._only_differential:
                    verdict = differential.alone(verdict, outcome, peers)
                elif expectations[target].outputs is not None:
                    verdict = differential.settle(outcome, peers)
            results.append(Result(case, target, outcome, verdict))
        return results

    def examine_all(
        self, batches: Mapping[Target, Sequence[Case]], careful: bool = False, patience: float = 1.0
    ) -> list[Result]:
        """Run each target's cases of one op. The references are computed while the workers are busy."""
        for target, cases in batches.items():
            self.crews[target].submit(cases, careful)
        expectations: dict[Case, dict[Target, Expectation]] = {}
        shared: dict[tuple[Any, ...], Expectation] = {}
        outcomes: dict[Case, dict[Target, Outcome]] = {}
        try:
            for target, cases in batches.items():
                for case in cases:
                    meaning = self.adapters[target].meaning(case)
                    if (key := (case, *meaning.items())) not in shared:
                        shared[key] = Expectation(case, meaning)
                    expectations.setdefault(case, {})[target] = shared[key]
            for target, cases in batches.items():
                collected = self.crews[target].collect(patience, _LOSSES_PER_BATCH)
                for case, outcome in zip(cases, collected, strict=False):
                    outcomes.setdefault(case, {})[target] = outcome
        except BaseException:
            # Their unread outcomes would be taken for those of the next batch.
            self.close()
            raise
        return [
            result for case in outcomes for result in self._judged(case, outcomes[case], expectations[case])
        ]

    def examine(self, case: Case, target: Target, *, fresh: bool = False, patience: float = 1.0) -> Result:
        """Run one case with care. With `fresh`, no earlier case can have had a part in the outcome."""
        if reason := self.adapters[target].gap(case):
            return Result(case, target, Outcome(), Verdict("unsupported", reason=reason))
        if fresh:
            self.crews[target].worker(case.op).stop()
        targets = self.able(case) if self._only_differential else [target]
        results = self.examine_all({each: [case] for each in targets}, careful=True, patience=patience)
        return next(result for result in results if result.target == target)

    def able(self, case: Case) -> list[Target]:
        return [target for target, adapter in self.adapters.items() if not adapter.gap(case)]

    def close(self) -> None:
        for crew in self.crews.values():
            crew.stop()
