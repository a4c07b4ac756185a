"""What triage knows about one signature, and which of its findings a failure belongs to."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.features import LOW_RANKS, inexactness, is_leftover, notable, shown_by
from fuzzops.core.finding import CONFIRMED, MARKS, Finding
from fuzzops.triage.ledger import FailedCase

USUAL_WAIT, LONGEST_WAIT = 4, 40
# Each holds a case and its results. A failure like an older one is only examined again.
_MOST_FRUITLESS = 64


@dataclass
class FailureBucket:
    known: list[Finding] = field(default_factory=list)
    """Those whose case fails whenever it is run, and which are told apart by their triggers."""
    unsteady: list[Finding] = field(default_factory=list)
    """Those that need several calls, or are unconfirmed. They explain only what fails no better."""
    aliases: dict[frozenset[str], Finding] = field(default_factory=dict)
    """The triggers of known findings in other dtypes."""
    queue: list[FailedCase] = field(default_factory=list)
    """The open failures, and some that a trigger has matched, to be tried without that trigger."""
    sample: Result | None = None
    """A recognised failure that is shrunk all the same, in case another bug hides behind it."""
    failures: int = 0
    matches: int = 0
    searches: int = 0
    """For the calls that a failure needs."""
    fruitless: deque[tuple[frozenset[str], FailedCase]] = field(
        default_factory=lambda: deque(maxlen=_MOST_FRUITLESS)
    )
    """The latest failures that led to nothing new, each with what it needed."""
    pause: int = 0
    """Batches in which the like of those are not examined, so that they cannot eat the budget."""
    age: int = 0
    """The batches of the op since the first failure in the queue."""

    @property
    def is_due(self) -> bool:
        """Failures wait for simpler ones of their bug to turn up, and slight ones for a gross one."""
        if not self.queue:
            return False
        first = self.queue[0].result.failure
        return first.costs_a_worker or self.age >= (LONGEST_WAIT if first.inexact else USUAL_WAIT)

    def add(self, failures: list[FailedCase]) -> None:
        if not self.queue:
            self.age = 0
        self.queue += failures
        self.queue.sort(key=_urgency)

    def learn(self, finding: Finding) -> None:
        listed = self.unsteady if finding.identity.trigger & MARKS else self.known
        if all(other.identity != finding.identity for other in listed):
            listed.append(finding)

    def take_without(self, trigger: frozenset[str], inexact: bool) -> FailedCase | None:
        """A waiting failure that lacks a part of `trigger`, and that no finding explains."""
        for place, failed in enumerate(self.queue):
            case, failure = failed.result.case, failed.result.failure
            if (
                failed.is_open
                and failure.inexact <= inexact
                and not trigger <= shown_by(case, failure.inexact)
            ):
                return self.queue.pop(place)
        return None

    def matching(self, result: Result) -> tuple[frozenset[str], Finding] | None:
        """A known trigger that `result` has, and its finding."""
        triggers = {finding.identity.trigger: finding for finding in self.known} | self.aliases
        found = shown_by(result.case, result.failure.inexact) if triggers else frozenset()
        return next((pair for pair in triggers.items() if pair[0] <= found), None)


def unsteady_like(result: Result, unsteady: Iterable[Finding]) -> Finding | None:
    """Of the op's entries on its target, a confirmed one if any. A slight error never explains a gross one.

    Which check is at work when a rare fault strikes is chance.
    """
    failure, allowed = result.failure, MARKS | inexactness(result.failure.inexact)
    alike = [
        finding
        for finding in unsteady
        if finding.identity.trigger <= allowed
        and symptoms.parse(finding.identity.signature.symptom).of_any_check()
        == symptoms.parse(failure.symptom).of_any_check()
    ]
    return max(alike, key=lambda finding: finding.evidence == CONFIRMED, default=None)


def _urgency(failed: FailedCase) -> tuple[bool, bool, float, int]:
    failure = failed.result.failure
    return not failed.entry, failure.inexact, -failure.error_ratio, failed.result.case.elements


def is_same(finding: Finding, trigger: frozenset[str]) -> bool:
    """Whether `trigger` is that of `finding`, although shrinking may have got stuck or been cut short."""
    known = finding.identity.trigger
    if (known | trigger) & MARKS:
        return known == trigger
    if not finding.shrunk and trigger <= known:
        return True
    # With other values a number such as `eps` could be at its default, but shrinking does not seek them.
    parameters = catalogue.op_of(finding.case).parameters.values() if notable(known) else ()
    extra = trigger - known - {parameter.name for parameter in parameters if type(parameter.default) is float}
    return known - LOW_RANKS <= trigger and all(is_leftover(feature, known) for feature in extra)
