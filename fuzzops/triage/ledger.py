"""A job's account of its failed cases. Each is open until it is put down to an entry, or is excused.

What is open goes to the driver with every tally, together with an entry that could stand for it. So the
driver can store it as unexamined, whenever and however the job ends.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from fuzzops.checks.result import Result
from fuzzops.core.finding import UNEXAMINED, Finding, Identity, provisional_identity
from fuzzops.core.triggers import inexactness
from fuzzops.engine.events import Found, OpenFailures, OpenKind, Recognised, Resolved


@dataclass(eq=False)
class FailedCase:
    result: Result
    kind: Identity
    count: int
    """The failed cases of the search that it stands for. One that triage has met on its way has none."""
    entry: Finding | None = None
    """The unexamined entry of an earlier run that it comes from."""
    moves: int = 0
    """How often it has turned out to be another failure."""
    is_open: bool = True
    explanation: Finding | None = None
    """Once it is closed. None if it was excused."""
    successor: "FailedCase | None" = None
    """The one that stands for it since it was closed."""


class Ledger:
    def __init__(
        self,
        emit: Callable[[Recognised | Resolved], None],
        as_unexamined: Callable[[FailedCase, bool], Found],
        job: tuple[int, ...] = (),
    ) -> None:
        self._emit, self._as_unexamined, self._job = emit, as_unexamined, job
        self._open = defaultdict[Identity, dict[FailedCase, None]](dict)
        self._changed: set[Identity] = set()
        self._drafts: dict[Identity, tuple[Result, Found]] = {}
        self._outlined: dict[Identity, FailedCase] = {}
        self._closed = Counter[Identity | None]()
        self._told: set[Identity] = set()

    def open(self, result: Result, count: int = 1, entry: Finding | None = None) -> FailedCase:
        assert result.signature
        identity = provisional_identity(result.signature, UNEXAMINED, inexactness(result.failure.inexact))
        failed = FailedCase(result, identity.kind(result.case), count, entry)
        self._open[failed.kind][failed] = None
        self._changed.add(failed.kind)
        return failed

    def account(self, result: Result, count: int, explanation: Finding | None) -> None:
        """Put so many cases down to an entry. With None, a baseline or a declared limit excuses them."""
        if explanation and explanation.identity not in self._told:
            self._told.add(explanation.identity)
            self._emit(Recognised(explanation, result.target))
        self._closed[explanation.identity if explanation else None] += count

    def _remove(self, failed: FailedCase) -> None:
        del self._open[failed.kind][failed]
        self._changed.add(failed.kind)
        failed.is_open = False

    def close(self, failed: FailedCase, explanation: Finding | None) -> None:
        if failed.is_open:
            self._remove(failed)
            failed.explanation, failed.result.outcome.history = explanation, None
            self.account(failed.result, failed.count, explanation)
            if failed.entry:
                self._emit(Resolved(failed.entry.identity))

    def join(self, failed: FailedCase, other: FailedCase) -> None:
        """`failed` ends wherever `other` does."""
        while other.successor:
            other = other.successor
        if not other.is_open:
            self.close(failed, other.explanation)
        elif failed.is_open and other is not failed:
            self._remove(failed)
            failed.successor = other
            if failed.result.outcome is not other.result.outcome:
                failed.result.outcome.history = None
            other.count, other.entry = other.count + failed.count, other.entry or failed.entry
            self._changed.add(other.kind)

    def move(self, failed: FailedCase, result: Result) -> FailedCase:
        """It has turned out to be another failure, which now stands for it."""
        successor = self.open(result, 0)
        successor.moves = failed.moves + 1
        self.join(failed, successor)
        return successor

    def note_progress(self, failed: FailedCase, smaller: Result) -> None:
        """If time runs out now, this is the case to store."""
        if failed.is_open and smaller.signature == failed.result.signature:
            failed.result = smaller
            self._changed.add(failed.kind)

    def _open_kind(self, kind: Identity) -> OpenKind | None:
        if not (waiting := self._open[kind]):
            del self._open[kind]
            self._drafts.pop(kind, None)
            return None
        drafted = self._drafts.get(kind)
        if not drafted or all(failed.result is not drafted[0] for failed in waiting):
            first = min(waiting, key=lambda failed: (not failed.entry, failed.result.case.elements))
            self._drafts[kind] = drafted = first.result, self._as_unexamined(first, False)
            self._outlined[kind] = first
        return OpenKind(sum(failed.count for failed in waiting), drafted[1])

    def describe(self) -> bool:
        """Fill in the entries that were written in outline, since that runs their references. If any."""
        outlined, self._outlined = self._outlined, {}
        for kind, failed in outlined.items():
            self._drafts[kind] = failed.result, self._as_unexamined(failed, True)
            self._changed.add(kind)
        return bool(outlined)

    def take_changes(self) -> tuple[Counter[Identity | None], OpenFailures]:
        """The cases that have been closed since the last call, and the open kinds that have changed."""
        closed, self._closed = self._closed, Counter()
        open_failures = {(self._job, kind): self._open_kind(kind) for kind in self._changed}
        self._changed.clear()
        return closed, open_failures
