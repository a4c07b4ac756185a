"""A job's view of the groups: finds the known finding of which a new one is the same bug."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.finding import BY_RUN, CONFIRMED, Finding, Identity
from fuzzops.core.target import Target
from fuzzops.engine.events import Placed, Tie
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.triage.grouping import fingerprints, rules
from fuzzops.triage.grouping.observed import Observed

# Each comparison may cost a few compilations.
_MOST_SLOW_COMPARISONS = 4


def _owner(target: Target) -> str:
    return target.framework or target.kind.file


def _why(fingerprint: str) -> str:
    return f"Each shows the same: {fingerprint}."


def _said_to_differ(ours: Finding, theirs: Finding) -> bool:
    pairs = ((ours.cause, theirs.cause), (ours.issue, theirs.issue))
    return any(own and other and own != other for own, other in pairs)


class Grouper:
    def __init__(self, executor: Executor) -> None:
        self._executor, self._fingerprinter = executor, fingerprints.Fingerprinter(executor)
        self._known = defaultdict[str, dict[Identity, Finding]](dict)
        """By owner."""
        self._by_fingerprint = defaultdict[tuple[str, str], dict[Identity, Finding]](dict)
        self._observed: dict[Identity, Observed] = {}
        self._joined: dict[str, str] = {}
        """The groups that this job has made part of another."""
        self._own: set[Identity] = set()
        self._unanswered: dict[Identity, Finding] = {}
        """The first findings of this job's groups, until the driver has passed them on."""
        self.seconds = 0.0

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.seconds += time.monotonic() - began

    def know(self, findings: Iterable[Finding]) -> None:
        """Whether or not the run tests their ops. Each names its group as the corpus has it."""
        for finding in findings:
            if finding.evidence == CONFIRMED:
                self._known[_owner(finding.target)][finding.identity] = finding
                for fingerprint in finding.fingerprints:
                    self._by_fingerprint[_owner(finding.target), fingerprint][finding.identity] = finding

    def _group(self, finding: Finding) -> str:
        name = finding.group or finding.id
        while name in self._joined:
            name = self._joined[name]
        return name

    def _observe(self, finding: Finding, result: Result | None = None) -> Observed | None:
        """None if this run cannot make its call."""
        if result is None and finding.identity in self._observed:
            return self._observed[finding.identity]
        target = result.target if result else self._target(finding)
        if not (target and catalogue.has(finding.case)):
            return None
        self._observed[finding.identity] = seen = Observed(finding, target, self._executor, result)
        return seen

    def _target(self, finding: Finding) -> Target | None:
        targets = (
            target
            for target, workers in self._executor.workers.items()
            if target.kind == finding.target.kind
            and not workers.live_target.is_baseline
            and all(call.op in workers.live_target.adapter.spellings for call in finding.case.calls)
        )
        return next(targets, None)

    def _others(self, finding: Finding) -> list[Finding]:
        """The nearest first. One that is marked as fixed makes a new one a regression, and so comes last."""
        others = (
            other
            for other in self._known[_owner(finding.target)].values()
            if self._group(other) != self._group(finding) and not _said_to_differ(finding, other)
        )
        return sorted(
            others,
            key=lambda other: (
                other.state == "fixed",
                other.identity.signature[:2] != finding.identity.signature[:2],
                other.identity.signature.symptom != finding.identity.signature.symptom,
                other.family != finding.family,
                len(other.identity.trigger ^ finding.identity.trigger),
            ),
        )

    def _matches(
        self, seen: Observed, finding: Finding, others: list[Finding]
    ) -> Iterator[tuple[Finding, str]]:
        """One for each group. After the first, only the strongest evidence may join two groups."""
        matched, slow = set[str](), 0
        alike = (other for other in others if other.identity.signature == finding.identity.signature)
        changed = {self._group(o) for o in alike if (old := self._observe(o)) and rules.rules_out(seen, old)}
        others = [other for other in others if self._group(other) not in changed]
        for other in others:
            if (shared := finding.fingerprints & other.fingerprints) and self._group(other) not in matched:
                matched.add(self._group(other))
                yield other, _why(min(shared))
        for other in others:
            if self._group(other) in matched or not (old := self._observe(other)):
                continue
            if matched and not (finding.shrunk and seen.is_steady):
                continue
            if (seen.is_slow or old.is_slow) and other.op == finding.op:
                slow += 1
            if slow > _MOST_SLOW_COMPARISONS:
                return
            if why := rules.evidence(seen, old, bool(matched)):
                matched.add(self._group(other))
                yield other, why

    def _place(self, finding: Finding, seen: Observed, others: list[Finding]) -> Placed:
        if not finding.placed_by:
            own = finding.fingerprints or self._fingerprinter.of(seen)
            finding = replace(
                finding, fingerprints=own, spared=finding.spared or seen.spared, placed_by=BY_RUN
            )
        matches = list(self._matches(seen, finding, others))
        if matches:
            group = self._group(matches[0][0])
            names = {self._group(finding), *(self._group(other) for other, _ in matches)}
            self._joined |= dict.fromkeys(names - {group}, group)
        return Placed(finding, tuple(Tie(other.identity, why) for other, why in matches))

    def place(self, finding: Finding, result: Result | None = None) -> Placed:
        """It is left unplaced if it cannot be run or time runs out, and then the next run tries again."""
        placed = Placed(finding, ())
        with self._timed(), suppress(Interrupted), self._executor.isolating(finding.case.calls[-1].op):
            seen = self._observe(finding, result)
            if seen and (result or seen.still_fails):
                placed = self._place(finding, seen, self._others(finding))
        self.know([placed.finding])
        self._own.add(finding.identity)
        if result and placed.finding.placed_by and not placed.ties:
            self._unanswered[finding.identity] = placed.finding
        return placed

    def receive(self, finding: Finding) -> Iterator[Placed]:
        """From the driver, which passes on each job's findings to all, in one order.

        Those of this job that have not come back yet were placed without knowing of it.
        """
        self.know([finding])
        self._unanswered.pop(finding.identity, None)
        for own in () if finding.identity in self._own else self._unanswered.values():
            others = [other for other in self._others(own) if other.identity == finding.identity]
            if others and (seen := self._observe(own)):
                with self._timed():
                    yield self._place(own, seen, others)

    def recognise(self, result: Result, least_known: int = 1) -> tuple[Finding, str] | None:
        """A finding whose fingerprint an unshrunk failure has, if so many have it, and why. Runs nothing."""
        with self._timed():
            for fingerprint in sorted(fingerprints.of_unshrunk(result)):
                alike = self._by_fingerprint[_owner(result.target), fingerprint].values()
                if len(alike) >= least_known and all(finding.state != "fixed" for finding in alike):
                    return min(alike, key=lambda finding: finding.op != result.case.op), _why(fingerprint)
            return None
