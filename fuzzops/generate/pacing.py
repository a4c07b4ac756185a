"""How a job divides its time: between its sources of cases, and between those and triage."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

S = TypeVar("S")

# Of the budget: until when triage waits for targets that are still starting. One may never come up.
_STARTING_SHARE = 0.4
SEARCH_SHARE = 0.75
"""Of the budget: until when new cases come first. The rest is kept, so that failures get examined."""
# The most time for triage, in multiples of that for new cases. A new failure is what a run is for, but
# under a slow compiler shrinking could take all that it is given. A sample seldom shows a second bug.
_FOR_FAILURES, _FOR_SLOW_FAILURES, _FOR_SAMPLES = 2.0, 1.0, 0.05
# Triage waits for the slowest first pass, so that should end soon. The other targets still get some cases.
_FIRST_PASS_WEIGHT = 8


class Shares(Generic[S]):
    """Each target gets about the same time, and more while it has ops to reach."""

    def __init__(self) -> None:
        self._charged: dict[S, float] = {}
        self._ranks: dict[S, int] = {}

    def __iter__(self) -> Iterator[S]:
        return iter(self._charged)

    def __bool__(self) -> bool:
        return bool(self._charged)

    def add(self, source: S, rank: int = 0) -> None:
        """It waits until those of a lower `rank` are removed. One that comes late has no time to make up."""
        self._charged.setdefault(source, min(self._charged.values(), default=0.0))
        self._ranks[source] = rank

    def remove(self, source: S) -> None:
        del self._charged[source], self._ranks[source]

    def next(self) -> S:
        return min(self._charged, key=lambda source: (self._ranks[source], self._charged[source]))

    def charge(self, source: S, cost: float, targets: int, in_first_pass: bool) -> None:
        self._charged[source] += cost / targets / (_FIRST_PASS_WEIGHT if in_first_pass else 1)


class Progress(NamedTuple):
    """Of a job that runs against the clock, and has cases left to make."""

    share_used: float
    """Of its budget."""
    case_seconds: float
    triage_seconds: float
    has_all_targets: bool
    has_reached_all: bool
    """Every op, on every target that is up."""
    has_slow_compiler: bool


def triage_is_due(progress: Progress, has_failures: bool, has_samples: bool) -> bool:
    """Every op is reached first. Then new failures get up to two thirds of the time and all of the end,
    and samples of known ones a twentieth."""
    if has_failures and progress.share_used > SEARCH_SHARE:
        return True
    if not progress.has_all_targets and progress.share_used < _STARTING_SHARE:
        return False  # A finding should say what the targets that are still starting return.
    if has_failures:
        allowance = _FOR_SLOW_FAILURES if progress.has_slow_compiler else _FOR_FAILURES
    else:
        allowance = _FOR_SAMPLES if has_samples and progress.share_used <= 1 else 0
    return progress.has_reached_all and progress.triage_seconds < allowance * progress.case_seconds
