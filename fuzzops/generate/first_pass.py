"""Which ops have yet to be reached on which targets. An op is reached once a case of it passes or fails."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from fuzzops.core.target import Target

# A turn whose cases were all left out costs little, and a target may take only one call in a hundred.
_IDLE_TURN = 0.125
# A target brings one further turn for each of its ops, and so many more. So a run that asks for a dtype
# which the target mostly lacks is not held up for long.
_SPARE_RETRIES = 64


class FirstPass:
    def __init__(self, most_turns: int) -> None:
        """An op is given up after `most_turns`, since a target may support none of its cases."""
        self._most_turns = most_turns
        self._missing: dict[str, dict[Target, None]] = {}
        self._turns = defaultdict[tuple[str, Target], float](float)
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

    def turns(self, op: str) -> float:
        """The fewest that it has had on a target where it is not reached."""
        return min((self._turns[op, target] for target in self.missing(op)), default=0)

    def next(self, running: Collection[str] = ()) -> str:
        """The unreached op with the fewest turns, but for those that have one now. Empty if there is none."""
        chosen, fewest = "", float(self._most_turns)
        for op in self._missing:
            if op not in running and (turns := self.turns(op)) < fewest:
                chosen, fewest = op, turns
                if not turns:
                    break
        return chosen

    def record(
        self, op: str, tried: Iterable[Target], reached: Collection[Target], idle: Collection[Target] = ()
    ) -> None:
        """Of the targets that the turn was for, the `idle` ones have run nothing."""
        missing = self._missing.get(op, {})
        self._retries_left -= self.turns(op) > 0
        for target in missing.keys() & tried:
            self._turns[op, target] += _IDLE_TURN if target in idle else 1
            if target in reached or self._turns[op, target] >= self._most_turns:
                del missing[target]
        if not missing:
            self._missing.pop(op, None)
        if self._retries_left <= 0:
            self._missing = {op: targets for op, targets in self._missing.items() if not self.turns(op)}
