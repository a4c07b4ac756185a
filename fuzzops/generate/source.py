"""A source of cases: it makes the next batch, and hears how the last one went.

`engine/search.py` has the one loop that runs the batches of every source.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.core.target import Target
from fuzzops.execute.live_target import LiveTarget


class Allowance(NamedTuple):
    """What a job has left for its next batch."""

    cases: int
    seconds: float
    has_room: bool = False
    """For cases of over 2^31 elements."""
    has_reached_all: bool = False
    """Whether every source has reached all its ops."""


class Cost(NamedTuple):
    """Of a batch."""

    seconds: float
    """To make, run and count it."""
    waits: Mapping[Target, float]
    """The seconds for which each of its targets kept the job waiting."""


class Recurrence(Enum):
    """When more cases like those of a batch will run. Triage would rather choose among several failures."""

    SOON = auto()
    """The op is one of a few."""
    RARELY = auto()
    """The op is one of many, or the size is a large one."""
    SLOWLY = auto()
    """The source makes few batches, since its cases are dear."""
    NEVER = auto()


class LeftOut(NamedTuple):
    target: Target
    case: Case
    reason: str
    is_gap: bool
    """Whether the adapter says so. Otherwise the source has foreseen that the target would refuse it."""


@dataclass(eq=False)
class Batch:
    op: str
    """Empty if its cases are of several."""
    live_targets: Sequence[LiveTarget]
    recurrence: Recurrence
    name: str = ""
    """What an error is put down to, where there is no `op`."""
    size: str = ""
    """One of the large sizes, or else empty."""
    runs: list[tuple[Case, Target]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    programs: list[list[Case]] = field(default_factory=list)
    """If its cases are compiled: the fills of each structure."""
    seconds: float | None = None
    """What it took to fill. None until then."""

    def add(self, case: Case, live_target: LiveTarget, refusal: str = "", is_wanted: bool = True) -> None:
        """The case is left out with a foreseen `refusal`, or if the target has no such call."""
        if reason := refusal or live_target.adapter.gap(case):
            self.left_out.append(LeftOut(live_target.target, case, reason, not refusal))
        elif is_wanted:
            self.runs.append((case, live_target.target))


class Source(ABC):
    """For each batch the loop calls `next_batch`, `fill`, `review` and `record`.

    An error in `fill` or `review` costs only the cases of that batch, which is still recorded.
    """

    runs_every_case = False
    """Otherwise cases that would kill a worker may be held back, and a batch may be cut short."""

    @property
    @abstractmethod
    def has_work(self) -> bool: ...

    @property
    def has_reached_all(self) -> bool:
        """Whether each of its ops has been judged on each of its targets, or given up."""
        return True

    @property
    def targets(self) -> int:
        """For how many targets it gets a share of the time."""
        return 1

    @property
    def has_slow_compiler(self) -> bool:
        return False

    @abstractmethod
    def next_batch(self, allowance: Allowance) -> Batch:
        """Says what the batch is about. It has no cases yet, unless it came from `batch_after`."""

    def batch_after(self, running: Batch) -> Batch | None:
        """The one that `next_batch` will give, if that can be filled while the workers are busy."""
        return None

    @abstractmethod
    def fill(self, batch: Batch, allowance: Allowance) -> None:
        """Make the cases, and add them to the batch."""

    def around_batch(self) -> AbstractContextManager[None]:
        """Within this a batch is filled, run and reviewed."""
        return nullcontext()

    def review(self, batch: Batch, results: list[Result]) -> list[Result]:
        """The results that are to be counted, and offered to triage."""
        return results

    @abstractmethod
    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        """Learn from a batch that has ended."""
