"""What the examination of a model reports."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fuzzops.checks.verdict import Status
from fuzzops.models.blame import Blame
from fuzzops.models.interface import ModelInterface
from fuzzops.models.saved import SavedModel

CheckName = Literal["survival", "optimisation", "determinism", "concurrency", "threads"]


@dataclass
class CheckCounts:
    """The runs of one check on one variant."""

    check: CheckName
    variant: str
    statuses: Counter[Status] = field(default_factory=Counter)
    identical: int = 0
    """Bit for bit."""
    difference: float = 0.0
    """The largest, as a share of its output's largest value."""
    inconclusive_reasons: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class ModelFailure:
    check: CheckName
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
    interface: ModelInterface
    shapes: list[dict[str, list[int]]]
    """Of each sample's inputs."""
    rejected: dict[int, str] = field(default_factory=dict)
    """The samples that the plain variant refuses, with its error."""
    timed: int | None = None
    """The sample on which latency was measured."""
    checks: list[CheckCounts] = field(default_factory=list)
    failures: list[ModelFailure] = field(default_factory=list)
    latencies: list[Latency] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def nothing_checked(self) -> str:
        """Why a run without a failure proves nothing, if it does not."""
        for counts in self.checks:
            if counts.check == "optimisation" and not counts.statuses["passed"] and not self.failures:
                reason = counts.inconclusive_reasons.most_common(1)[0][0]
                return f"no run of {counts.variant} could be judged: {reason}."
        return ""
