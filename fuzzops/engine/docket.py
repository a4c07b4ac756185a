"""What triage knows about one complaint, and which of its findings a failure belongs to."""

from dataclasses import dataclass, field

from fuzzops import catalogue
from fuzzops.engine.features import LOW_RANKS, is_leftover, notable, shown_by
from fuzzops.engine.result import Result
from fuzzops.finding import Finding

_QUEUED, _QUEUED_CRASHES = 24, 3
USUAL_WAIT, LONGEST_WAIT = 4, 40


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
    age: int = 0
    """The batches of the op since the first failure in the queue."""

    @property
    def is_due(self) -> bool:
        """Failures wait for plainer ones of their bug to turn up, and slight ones for a gross one."""
        if not self.queue:
            return False
        first = self.queue[0].failure
        return first.costs_a_worker or self.age >= (LONGEST_WAIT if first.slight else USUAL_WAIT)

    def add(self, result: Result) -> None:
        if not self.queue:
            self.age = 0
        self.queue.append(result)
        self.queue.sort(key=lambda each: (each.failure.slight, -each.failure.clarity, each.case.elements))
        del self.queue[_QUEUED_CRASHES if result.failure.costs_a_worker else _QUEUED :]

    def take_without(self, trigger: frozenset[str], slight: bool) -> Result | None:
        """A waiting failure that lacks a part of `trigger`, and that no finding explains."""
        for place, each in enumerate(self.queue):
            lacks = not trigger <= shown_by(each.case, each.failure.slight)
            if lacks and each.failure.slight <= slight and not self.matching(each):
                return self.queue.pop(place)
        return None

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
    # With other values a number such as `eps` could be at its default, but shrinking does not seek them.
    parameters = catalogue.op_of(finding.case).parameters.values() if notable(known) else ()
    extra = trigger - known - {each.name for each in parameters if type(each.default) is float}
    return known - LOW_RANKS <= trigger and all(is_leftover(feature, known) for feature in extra)
