"""What the engine tells. Jobs send the first group to the driver, which sends the second to reports."""

from dataclasses import dataclass, replace
from pathlib import Path
from traceback import format_exception
from typing import TYPE_CHECKING, Literal, NamedTuple

from fuzzops.checks.verdict import STATUSES
from fuzzops.core import catalogue
from fuzzops.core.finding import Counted, Finding, Identity
from fuzzops.core.op import Invalid
from fuzzops.core.target import Target
from fuzzops.core.tensor import Shape
from fuzzops.core.user_files import explained
from fuzzops.execute.scope import Scope
from fuzzops.generate.coverage import Records
from fuzzops.replay.verdict import ReplayVerdict
from fuzzops.workloads.reading import Place

if TYPE_CHECKING:
    from fuzzops.engine.stats import Summary

CALL_STATUSES = (*STATUSES, "outside the catalogue", "too large", "disabled", "not reached")


class Tie(NamedTuple):
    """A known finding that is the same bug."""

    finding: Identity
    why: str


@dataclass(frozen=True)
class Found:
    finding: Finding
    reproducer: str
    detected: float
    """When the failure that it was shrunk from was seen, on the monotonic clock."""
    replaces: Identity | None = None
    """The provisional entry that it has come from."""
    ties: tuple[Tie, ...] = ()
    """One for each group whose bug it is, the nearest first."""


@dataclass(frozen=True)
class Placed:
    """A stored finding has been compared with the other groups."""

    finding: Finding
    ties: tuple[Tie, ...]


@dataclass(frozen=True)
class Member:
    """A failure has the fingerprint of `entry`, and so has not been shrunk."""

    entry: Identity
    counted: Counted


class OpenKind(NamedTuple):
    """A job's open failures of one kind, and the entry to store if they stay so."""

    cases: int
    entry: Found


OpenFailures = dict[tuple[tuple[int, ...], Identity], OpenKind | None]
"""By job and kind. With None, none of that kind is open any more."""


@dataclass(frozen=True)
class Resolved:
    """An unexamined entry has been examined. Unless a finding has taken its place, it is needed no more."""

    entry: Identity
    successor: Finding | None = None
    """The same as unconfirmed, if its case did not fail again."""


@dataclass(frozen=True)
class Recognised:
    """A failure is that of a finding that exists."""

    finding: Finding
    target: Target


@dataclass(frozen=True)
class EntryReplayed:
    """What became of a stored finding at the start of the run."""

    finding: Finding
    target: Target
    verdict: ReplayVerdict


@dataclass(frozen=True)
class Checked:
    """What became of a workload's call on a target. A later word, at a larger size, replaces it."""

    place: Place
    api: str
    target: Target
    status: str
    """One of `CALL_STATUSES`."""
    reason: str = ""
    scaled: str = ""
    """The smaller call that ran in its place, if one did."""
    shapes: tuple[Shape, ...] = ()
    difference: float | None = None
    """The largest between a result or a gradient and the reference."""
    backward: bool = False
    values: tuple[tuple[str, str], ...] = ()
    """If they were asked for: the first inputs, results and expected values, each with a label."""
    in_float32: str = ""
    """Where there is no kernel for its half type: "passed" or "failed", for the same call in float32."""


@dataclass(frozen=True)
class Learnt:
    """What a job knows about some ops by now."""

    records: Records


@dataclass(frozen=True)
class Up:
    """The targets of one machine, after a change."""

    ops: tuple[str, ...]
    sources: list[catalogue.Source]
    versions: dict[Target, str]
    baselines: dict[Target, str]
    scopes: dict[Target, Scope]
    hardware: dict[Target, str]
    starting: tuple[Target, ...]


@dataclass(frozen=True)
class InternalError:
    """A bug in fuzzops or in an op's declaration. It is never a finding."""

    op: str
    traceback: str
    cause: str

    @staticmethod
    def of(op: str, error: BaseException) -> "InternalError":
        file = catalogue.ops()[op].file if catalogue.sources([op]) else ""
        cause = explained(error, file)
        if isinstance(error, Invalid):
            cause = cause.removeprefix(f"{type(error).__name__}: ")
        return InternalError(op, "".join(format_exception(error)), cause)

    @property
    def label(self) -> str:
        return "bug in the op" if catalogue.sources([self.op]) else "bug in fuzzops"


@dataclass(frozen=True)
class Aborted:
    """A job cannot go on, or has not done its part. The others do go on."""

    reason: str
    was_killed: bool = False


@dataclass(frozen=True)
class Retired:
    """A job has ended since it can get no worker. While another job is left, that is only a warning."""

    reason: str


@dataclass(frozen=True)
class Reported:
    """A finding of this run."""

    finding: Finding
    target: Target
    status: Literal["new", "known", "regressed"]
    folder: Path
    detected_seconds: float
    reported_seconds: float
    """Both from the start of the run. Between them the failure was confirmed and shrunk."""

    @property
    def shown(self) -> Finding:
        """A stored finding of a kernel, with the place where its file is now."""
        return replace(self.finding, target=self.target) if self.target.file else self.finding

    def fails(self, least_severity: str) -> bool:
        return self.finding.is_at_least(least_severity) and self.status != "known"


@dataclass(frozen=True)
class Notice:
    """Something was passed over, and the run goes on."""

    text: str
    topic: str = ""
    """Of several notices on one, only the first is shown."""


@dataclass(frozen=True)
class Started:
    """Every target that will run is up."""

    summary: "Summary"


@dataclass(frozen=True)
class Tick:
    summary: "Summary"


Event = Notice | Started | Tick | Reported
