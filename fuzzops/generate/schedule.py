"""Shares out a job's time among ops and eager targets. A cost is in seconds, or else in cases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from numpy.random import Generator

from fuzzops.core.target import Target

# After so many batches in a row without a result, no target is taken to have the op.
_IDLE_BATCHES = 50
# What is added to an op's weight, which is 1 when it has no new pairs left to meet.
_FOR_NOVELTY = 2.0
# The start of an interpreter is dear, and is no sign of a slow target.
_FREE_SECONDS = 5.0
# A slow target gets an op until it has had so many times its mean number of batches. At 1 it would idle.
_MOST_OVER_MEAN = 2


class Schedule:
    def __init__(self) -> None:
        self._charged: dict[str, float] = {}
        self._last_charges: dict[str, float] = {}
        self._idle = Counter[str]()
        self._waited, self._total = defaultdict[Target, float](float), 0.0
        self._batches = defaultdict[Target, Counter[str]](Counter)
        self._slow: set[Target] = set()

    def __bool__(self) -> bool:
        return bool(self._charged)

    def restart(self, ops: Iterable[str]) -> None:
        """Each of `ops` gets a batch, in this order, before any has a second."""
        self._charged = dict.fromkeys(ops, 0.0)
        self._idle.clear()

    def next(self, running: str = "") -> str:
        """The batch that `running` has now is taken to cost what its last one did."""
        charged = self._charged
        if running in charged:
            charged = charged | {running: charged[running] + self._last_charges.get(running, math.inf)}
        return min(charged, key=charged.__getitem__)

    def any(self, rng: Generator) -> str:
        return list(self._charged)[rng.integers(len(self._charged))]

    def charge(self, op: str, cost: float, novelty: float, is_idle: bool) -> None:
        """The whole cost counts, so an op that hangs or crashes has fewer batches."""
        if op not in self._charged:
            return  # Its batch was made before it was dropped.
        self._last_charges[op] = cost / (1 + _FOR_NOVELTY * novelty)
        self._charged[op] += self._last_charges[op]
        self._idle[op] = self._idle[op] + 1 if is_idle else 0
        if self._idle[op] >= _IDLE_BATCHES:
            del self._charged[op]

    def charge_targets(self, op: str, seconds: float, waits: Mapping[Target, float]) -> None:
        self._total += seconds
        for target, waited in waits.items():
            self._waited[target] += waited
            self._batches[target][op] += 1

    def includes(self, target: Target, op: str, among: int) -> bool:
        """Whether the op's next batch is for `target` too: not if that is past its share of the time.

        Such a target has few batches, and those go to the ops that it has had least.
        """
        if self._waited[target] > _FREE_SECONDS + self._total / among:
            self._slow.add(target)
            return False
        batches = self._batches[target]
        mean = batches.total() / max(len(self._charged), 1)
        return target not in self._slow or batches[op] <= _MOST_OVER_MEAN * mean
