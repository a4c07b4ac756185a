"""Puts a run's entries into the corpus. A provisional one makes way for what it turns out to be."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from fuzzops.core.finding import CONFIRMED, UNEXAMINED, Finding, Identity
from fuzzops.corpus.entry_format import VERDICT
from fuzzops.corpus.store import Corpus, reproducer_in
from fuzzops.engine.events import Found, Resolved
from fuzzops.triage.dedup import kind_without_message

# A message that differs each time, in a way that no rule foresees, would give an entry for each case.
_MOST_WORDINGS = 8


def succeeding(finding: Finding, earlier: Finding) -> Finding:
    """`finding`, with the id and the verdict of the entry whose place it takes."""
    return replace(finding, **{key: getattr(earlier, key) for key in ("id", "state", "found", *VERDICT)})


class Filer:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._entries: dict[Identity, Finding] = {}
        """By kind."""
        self._kinds: dict[Identity, Identity] = {}
        self._wordings = defaultdict[Identity, list[Identity]](list)

    def know(self, entries: Iterable[Finding]) -> None:
        for entry in entries:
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
        self._corpus.rewrite(stored := succeeding(finding, earlier), reproducer)
        del self._entries[earlier.kind]
        self.know([stored])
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
            return self._rewritten(earlier, finding, found.reproducer), not earlier.is_at_least(
                finding.severity
            )
        stored, is_new = self._corpus.add(finding, found.reproducer)
        self.know([stored])
        return stored, is_new

    def resolve(self, resolved: Resolved) -> None:
        entry, successor = self.entry(resolved.entry), resolved.successor
        if not entry or entry.evidence != UNEXAMINED or not (folder := self._corpus.folder(entry)).is_dir():
            return
        if successor and not self._existing(successor):
            self._rewritten(entry, successor, reproducer_in(folder))
        elif self._corpus.remove(entry):
            del self._entries[entry.kind]
