"""What the examination of a model reports."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from fuzzops.models.blame import Blame
from fuzzops.models.saved import SavedModel
from fuzzops.models.signature import ModelInterface


@dataclass
class Tally:
    """The runs of one check on one variant."""

    check: str
    variant: str
    statuses: Counter[str] = field(default_factory=Counter)
    identical: int = 0
    """Bit for bit."""
    difference: float = 0.0
    """The largest, as a share of its output's largest value."""
    doubts: Counter[str] = field(default_factory=Counter)
    """Why runs were inconclusive."""


@dataclass(frozen=True)
class Failure:
    check: str
    variant: str
    severity: str
    title: str
    inputs: tuple[Path, ...]
    blame: Blame


@dataclass(frozen=True)
class Latency:
    variant: str
    threads: int
    seconds: tuple[float, ...]


@dataclass
class Examination:
    model: SavedModel
    version: str
    seed: int
    signature: ModelInterface
    shapes: list[dict[str, list[int]]]
    """Of each sample's inputs."""
    rejected: dict[int, str] = field(default_factory=dict)
    """The samples that the plain variant refuses, with its error."""
    timed: int | None = None
    """The sample on which latency was measured."""
    tallies: list[Tally] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    latencies: list[Latency] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def shortfall(self) -> str:
        """Why a run without a failure proves nothing, if it does not."""
        for tally in self.tallies:
            if tally.check == "optimisation" and not tally.statuses["passed"] and not self.failures:
                reason = tally.doubts.most_common(1)[0][0]
                return f"no run of {tally.variant} could be judged: {reason}."
        return ""
