"""Which ops have yet to be reached on which targets. An op is reached once a case of it passes or fails."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from fuzzops.core.target import Target

# A try whose cases were all left out costs little, and a target may take only one call in a hundred.
_IDLE_TRY = 0.125
# A target brings one further try for each of its ops, and so many more. So a run that asks for a dtype
# which the target mostly lacks is not held up for long.
_SPARE_RETRIES = 64


class FirstPass:
    def __init__(self, most_tries: int) -> None:
        """A try is one batch. An op is given up after `most_tries`, since a target may take none of it."""
        self._most_tries = most_tries
        self._missing: dict[str, dict[Target, None]] = {}
        self._tries = defaultdict[tuple[str, Target], float](float)
        self._retries_left = 0

    @property
    def is_over(self) -> bool:
        return not self._missing

    def add(self, target: Target, ops: Iterable[str]) -> None:
        """Its `ops` come first, in this order."""
        own = {op: self._missing.get(op, {}) | {target: None} for op in ops}
        self._retries_left += len(own) + _SPARE_RETRIES
        self._missing = own | {op: targets for op, targets in self._missing.items() if op not in own}

    def missing(self, op: str) -> Collection[Target]:
        return self._missing.get(op, {}).keys()

    def tries(self, op: str) -> float:
        """The fewest that it has had on a target where it is not reached."""
        return min((self._tries[op, target] for target in self.missing(op)), default=0)

    def next(self, running: Collection[str] = ()) -> str:
        """The unreached op with the fewest tries, but for those that have one now. Empty if there is none."""
        chosen, fewest = "", float(self._most_tries)
        for op in self._missing:
            if op not in running and (tries := self.tries(op)) < fewest:
                chosen, fewest = op, tries
                if not tries:
                    break
        return chosen

    def record(
        self, op: str, tried: Iterable[Target], reached: Collection[Target], idle: Collection[Target] = ()
    ) -> None:
        """Of the targets that the try was for, the `idle` ones have run nothing."""
        missing = self._missing.get(op, {})
        self._retries_left -= self.tries(op) > 0
        for target in missing.keys() & tried:
            self._tries[op, target] += _IDLE_TRY if target in idle else 1
            if target in reached or self._tries[op, target] >= self._most_tries:
                del missing[target]
        if not missing:
            self._missing.pop(op, None)
        if self._retries_left <= 0:
            self._missing = {op: targets for op, targets in self._missing.items() if not self.tries(op)}
