"""The driver's view of the groups: what the corpus had at the start, and what the run has added."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fuzzops.core.finding import SEVERITIES, Counted, Finding
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import SHARED, Group, grouped, seniority
from fuzzops.corpus.harm import rank
from fuzzops.corpus.store import CASE, Corpus

MOST_STORED = 8
"""Past so many entries, a group takes only those that show something new of its bug. The rest are counted."""


def _traits(heading: Heading) -> set[tuple[str, str]]:
    return {(key, getattr(heading, key)) for key in ("target", "symptom", "severity", "family")}


class Membership:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._entries: dict[str, Finding] = {}
        self._names: dict[str, str] = {}
        """Each entry's group."""
        self._members: dict[str, dict[str, Heading]] = {}
        self._worst_before: dict[str, int] = {}
        """For each group that the corpus had, the place of its severity in `SEVERITIES`."""

    def know(self, entries: Sequence[Finding]) -> None:
        """Those that the corpus has at the start."""
        self._entries |= {entry.id: entry for entry in entries}
        for group in grouped(map(Heading.of, entries)):
            self._members[group.id] = {member.id: member for member in group.members}
            self._names |= dict.fromkeys(self._members[group.id], group.id)
            self._worst_before[group.id] = SEVERITIES.index(group.severity)

    def name(self, entry: Finding) -> str:
        return self._names.get(entry.id, entry.id)

    def named(self, entry: Finding) -> Finding:
        """As it is now, with the id of its group."""
        return replace(self.stored(entry), group=self.name(entry))

    def group(self, name: str) -> Group:
        return Group(name, sorted(self._members[name].values(), key=rank))

    def add(self, entry: Finding) -> None:
        """One that has just been stored or changed. It stays in its group, or else is in the one it names."""
        name = self._names.setdefault(entry.id, entry.group or entry.id)
        self._entries[entry.id] = entry
        self._members.setdefault(name, {})[entry.id] = Heading.of(entry)

    def remove(self, entry: Finding) -> None:
        self._members[self._names.pop(entry.id)].pop(entry.id)
        del self._entries[entry.id]

    def is_news(self, entry: Finding) -> bool:
        """Whether the corpus lacked its bug, or knew it only as less severe."""
        return SEVERITIES.index(entry.severity) < self._worst_before.get(self.name(entry), len(SEVERITIES))

    def as_member(self, finding: Finding, name: str) -> Finding:
        """With the group's verdict. What was accepted or fixed was less severe than a worse member."""
        verdict = (group := self.group(name)).verdict()
        if SEVERITIES.index(finding.severity) < SEVERITIES.index(group.severity):
            verdict = {key: value for key, value in verdict.items() if key in ("issue", "cause")}
        if finding.state != "open":
            verdict = {}
        given = {key: value for key, value in verdict.items() if key == "state" or not getattr(finding, key)}
        return replace(finding, group=name, **given)  # type: ignore[arg-type]

    def is_telling(self, finding: Finding, name: str) -> bool:
        group = self.group(name)
        shown = set[tuple[str, str]]().union(*map(_traits, group.members))
        return (
            len(group.members) < MOST_STORED
            or group.state == "fixed"
            or not _traits(Heading.of(finding)) <= shown
        )

    def count(self, entry: Finding, member: Counted) -> None:
        entry = self._entries[entry.id]
        if all(other.id != member.id for other in self.group(self.name(entry)).counted):
            self._corpus.count(entry, [member])
            self.add(replace(entry, counted=(*entry.counted, member)))

    def amend(self, entry: Finding, **changes: str | frozenset[str]) -> None:
        stored = {key: value if isinstance(value, str) else sorted(value) for key, value in changes.items()}
        self._corpus.amend(self._corpus.folder(entry) / CASE, stored)
        self.add(replace(self._entries[entry.id], **changes))  # type: ignore[arg-type]

    def keep_in_group(self, entry: Finding) -> None:
        """Before it is placed, after which a fingerprint no longer holds it in its group."""
        entry, name = self._entries[entry.id], self.name(entry)
        others = (member for member in self._members[name].values() if member.id != entry.id)
        is_held = any(entry.fingerprints.intersection(other.fingerprints) for other in others)
        if is_held and not entry.group and name != entry.id:
            self.amend(entry, group=name, why=SHARED["fingerprint"])

    def _is_established(self, name: str) -> bool:
        """Whether a report has shown it as a bug, and a run has compared it with the others."""
        members = self._members[name].values()
        return name in self._worst_before and any(member.placed_by for member in members)

    def unite(self, ours: Finding, theirs: Finding, why: str) -> None:
        """Make their groups one, unless a user has split either."""
        names = {self.name(ours), self.name(theirs)}
        if len(names) == 1 or any(self.group(name).is_split for name in names):
            return
        kept, lost = sorted(
            names,
            key=lambda name: (
                name not in self._worst_before,
                not self._is_established(name),
                seniority(name, list(self._members[name].values()))[1],
                name != self.name(theirs),
            ),
        )
        is_new = lost not in self._worst_before
        if not is_new:
            self._worst_before[kept] = min(self._worst_before[kept], self._worst_before.pop(lost))
        for entry in [self._entries[name] for name in self._members.pop(lost)]:
            member = self.as_member(entry, kept) if is_new else replace(entry, group=kept)
            self._names[entry.id] = kept
            changed = {
                key: value
                for key in ("group", "state", "reason", "fixed_in", "issue", "cause")
                if (value := getattr(member, key)) != getattr(entry, key)
            }
            self.amend(entry, **changed, why=entry.why or why)

    def bridge(self, ours: Finding, theirs: Finding, why: str) -> None:
        """For a finding that is the bug of two groups. If both are established, their ids must last."""
        if not all(self._is_established(self.name(entry)) for entry in (ours, theirs)):
            self.unite(ours, theirs, why)

    def groups_of(self, entries: Iterable[Finding]) -> list[Group]:
        """As a later command will read them. One that could not be stored is a group by itself."""
        entries = list(entries)
        members = {entry.id: Heading.of(entry) for entry in entries}
        for name in {self.name(entry) for entry in entries}:
            members |= {key: own._replace(group=name) for key, own in self._members.get(name, {}).items()}
        return grouped(members.values())

    def stored(self, entry: Finding) -> Finding:
        """As the corpus has it now."""
        return self._entries.get(entry.id, entry)
