"""What triage knows about one complaint, and which of its findings a failure belongs to."""

from dataclasses import dataclass, field

from fuzzops.engine.examiner import Result
from fuzzops.engine.features import LOW_RANKS, is_leftover, shown_by
from fuzzops.finding import Finding


@dataclass
class Docket:
    known: list[Finding] = field(default_factory=list)
    aliases: dict[frozenset[str], Finding] = field(default_factory=dict)
    """The triggers of known findings in other dtypes."""
    queue: list[Result] = field(default_factory=list)
    sample: Result | None = None
    """A recognised failure that is shrunk all the same, in case another bug hides behind it."""
    matches: int = 0
    fruitless: int = 0
    pause: int = 0
    """Batches to pass over, so that failures which lead to nothing new cannot eat the budget."""
    unripe: int = 0
    """Batches for which slight failures still wait, since a gross one of the same bug would explain them."""

    @property
    def is_due(self) -> bool:
        return bool(self.queue) and not (self.unripe and self.queue[0].failure.slight)

    def matching(self, result: Result) -> tuple[frozenset[str], Finding] | None:
        """A known trigger that `result` has, and its finding."""
        found = shown_by(result.case, result.failure.slight) if self.known else frozenset()
        triggers = {finding.identity.trigger: finding for finding in self.known} | self.aliases
        return next((pair for pair in triggers.items() if pair[0] <= found), None)


def is_same(finding: Finding, trigger: frozenset[str]) -> bool:
    """Whether `trigger` is that of `finding`, although shrinking may have got stuck or been cut short."""
    known = finding.identity.trigger
    if not finding.shrunk and trigger <= known:
        return True
    return known - LOW_RANKS <= trigger and all(is_leftover(feature, known) for feature in trigger - known)
