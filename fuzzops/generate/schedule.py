"""Shares out a job's time among ops and eager targets. A cost is in seconds, or else in cases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from numpy.random import Generator

from fuzzops.core.target import Target

_IDLE_BATCHES = 50
# An op with nothing left to meet has the weight 1.
_FOR_NOVELTY, _FOR_A_FINDING = 2.0, 2.0
_FADING = 0.9
# The start of an interpreter is dear, and is no sign of a slow target.
_FREE_SECONDS = 5.0


class Schedule:
    def __init__(self) -> None:
        self._charged: dict[str, float] = {}
        self._last_charges: dict[str, float] = {}
        self._idle, self._heat = Counter[str](), defaultdict[str, float](float)
        self._waited, self._total = defaultdict[Target, float](float), 0.0
        self._turns = defaultdict[Target, Counter[str]](Counter)
        self._slow: set[Target] = set()

    def __bool__(self) -> bool:
        return bool(self._charged)

    def restart(self, ops: Iterable[str]) -> None:
        """Each of `ops` gets a turn, in this order, before any has a second."""
        self._charged = dict.fromkeys(ops, 0.0)
        self._idle.clear()

    def next(self, running: str = "") -> str:
        """The turn that `running` has now is taken to cost what its last one did."""
        charged = self._charged
        if running in charged:
            charged = charged | {running: charged[running] + self._last_charges.get(running, math.inf)}
        return min(charged, key=charged.__getitem__)

    def any(self, rng: Generator) -> str:
        return list(self._charged)[rng.integers(len(self._charged))]

    def warm(self, op: str) -> None:
        """It has had a finding, and where there is one there are often more."""
        self._heat[op] = _FOR_A_FINDING

    def charge(self, op: str, cost: float, novelty: float, is_idle: bool) -> None:
        """The whole cost counts, so an op that hangs or crashes has fewer turns."""
        if op not in self._charged:
            return  # Its turn was made before it was dropped.
        self._last_charges[op] = cost / (1 + _FOR_NOVELTY * novelty + self._heat[op])
        self._charged[op] += self._last_charges[op]
        self._heat[op] *= _FADING
        self._idle[op] = self._idle[op] + 1 if is_idle else 0
        if self._idle[op] >= _IDLE_BATCHES:
            del self._charged[op]

    def charge_targets(self, op: str, seconds: float, waits: Mapping[Target, float]) -> None:
        self._total += seconds
        for target, waited in waits.items():
            self._waited[target] += waited
            self._turns[target][op] += 1

    def seats(self, target: Target, op: str, among: int) -> bool:
        """A target that has kept the job waiting for more than its share sits out.

        It then has few turns, and those go to the ops that it has had least.
        """
        if self._waited[target] > _FREE_SECONDS + self._total / among:
            self._slow.add(target)
            return False
        turns = self._turns[target]
        return target not in self._slow or turns[op] <= 2 * turns.total() / max(len(self._charged), 1)
