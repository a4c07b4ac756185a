"""Puts a run's entries into the corpus. A provisional one makes way for what it turns out to be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fuzzops.core.finding import CONFIRMED, MARKS, UNEXAMINED, Counted, Finding, Identity
from fuzzops.corpus.entry_format import PLACE, VERDICT, Heading
from fuzzops.corpus.store import Corpus, reproducer_in
from fuzzops.engine.events import Found, Member, Placed, Resolved, Tie
from fuzzops.triage.dedup import kind_without_message
from fuzzops.triage.membership import Membership

# A message that differs each time, in a way that no rule foresees, would give an entry for each case.
_MOST_WORDINGS = 8


def succeeding(finding: Finding, earlier: Finding) -> Finding:
    """`finding`, with the id, the verdict and the group of the entry whose place it takes."""
    kept = ("id", "state", "found", "counted", *VERDICT, *PLACE)
    return replace(finding, **{key: getattr(earlier, key) for key in kept})


def _counted(finding: Finding) -> Counted:
    heading, trigger = Heading.of(finding), tuple(sorted(finding.identity.trigger))
    shown = heading.severity, heading.title, heading.dtype, heading.why
    return Counted(heading.id, heading.op, heading.target, heading.check, heading.symptom, trigger, *shown)


class Filer:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.membership = Membership(corpus)
        self._entries: dict[Identity, Finding] = {}
        """By kind."""
        self._kinds: dict[Identity, Identity] = {}
        self._wordings = defaultdict[Identity, list[Identity]](list)

    def know(self, entries: Sequence[Finding]) -> None:
        """Those that the corpus has at the start."""
        self.membership.know(entries)
        for entry in entries:
            self._index(entry)

    def _index(self, entry: Finding) -> None:
        self._entries[entry.kind], self._kinds[entry.identity] = entry, entry.kind
        if entry.evidence != CONFIRMED:
            self._wordings[kind_without_message(entry)].append(entry.kind)

    def entry(self, identity: Identity) -> Finding | None:
        return self._entries.get(self._kinds.get(identity, identity))

    def _existing(self, finding: Finding) -> Finding | None:
        if finding.evidence == CONFIRMED or finding.kind in self._entries:
            return self._entries.get(finding.kind)
        alike = [
            self._entries[kind]
            for kind in self._wordings[kind_without_message(finding)]
            if kind in self._entries
        ]
        return alike[-1] if len(alike) >= _MOST_WORDINGS else None

    def _rewritten(self, earlier: Finding, finding: Finding, reproducer: str) -> Finding:
        self._corpus.rewrite(stored := succeeding(finding, self.membership.stored(earlier)), reproducer)
        del self._entries[earlier.kind]
        self._index(stored)
        self.membership.add(stored)
        self._kinds[earlier.identity] = stored.kind
        return stored

    def put(self, found: Found) -> tuple[Finding, bool]:
        """The stored entry, and whether it is news. To learn what a known failure is, is none."""
        finding, earlier = found.finding, found.replaces and self.entry(found.replaces)
        if existing := self._existing(finding):
            self._kinds[finding.identity] = existing.kind
            # Runs that are too short for a failure each take up its shrinking where the last left off.
            is_smaller = (
                finding.case.elements < existing.case.elements and finding.identity == existing.identity
            )
            if existing is earlier and existing.evidence == UNEXAMINED and is_smaller:
                return self._rewritten(existing, finding, found.reproducer), False
            return existing, False
        if earlier and earlier.evidence != CONFIRMED and self._corpus.folder(earlier).is_dir():
            stored = self._rewritten(earlier, finding, found.reproducer)
            self.place(Placed(finding, found.ties))
            return stored, self.membership.is_news(stored)
        return self._added(finding, found.reproducer, self._hosts(found.ties))

    def _hosts(self, ties: Sequence[Tie]) -> list[tuple[Finding, str]]:
        return [(entry, tie.why) for tie in ties if (entry := self.entry(tie.finding))]

    def _added(
        self, finding: Finding, reproducer: str, hosts: list[tuple[Finding, str]]
    ) -> tuple[Finding, bool]:
        membership = self.membership
        if hosts:
            host, why = hosts[0]
            finding = membership.as_member(replace(finding, why=why), membership.name(host))
        if (
            hosts
            and not finding.identity.trigger & MARKS
            and not membership.is_telling(finding, finding.group)
        ):
            membership.count(host, _counted(finding))
            self._kinds[finding.identity] = host.kind
            stored, is_new = host, True
        else:
            stored, is_new = self._corpus.add(finding, reproducer)
            self._index(stored)
            membership.add(stored)
        for other, why in hosts[1:]:
            membership.bridge(stored, other, why)
        return stored, is_new and membership.is_news(stored)

    def place(self, placed: Placed) -> None:
        finding, entry = placed.finding, self.entry(placed.finding.identity)
        if not (entry and finding.placed_by and self._corpus.folder(entry).is_dir()):
            return
        for place, (host, why) in enumerate(self._hosts(placed.ties)):
            (self.membership.bridge if place else self.membership.unite)(entry, host, why)
        if not self.membership.stored(entry).placed_by:
            self.membership.keep_in_group(entry)
            self.membership.amend(
                entry, placed_by=finding.placed_by, fingerprints=finding.fingerprints, spared=finding.spared
            )

    def count(self, member: Member) -> None:
        if entry := self.entry(member.entry):
            self.membership.count(entry, member.counted)

    def resolve(self, resolved: Resolved) -> None:
        entry, successor = self.entry(resolved.entry), resolved.successor
        if not entry or entry.evidence != UNEXAMINED or not (folder := self._corpus.folder(entry)).is_dir():
            return
        if successor and not self._existing(successor):
            self._rewritten(entry, successor, reproducer_in(folder))
        elif self._corpus.remove(entry):
            del self._entries[entry.kind]
            self.membership.remove(entry)
