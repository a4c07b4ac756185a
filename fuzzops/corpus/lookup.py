"""What an id on the command line names: an entry, a counted member, or a group without its first entry."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fuzzops.core.errors import UsageError
from fuzzops.corpus import entry_format
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, by_id, grouped
from fuzzops.corpus.store import Corpus


class Named(NamedTuple):
    id: str
    """In full."""
    entry: Heading
    """The one with that id, or else the one that stands for it."""
    group: Group

    @property
    def stand_in(self) -> str:
        """A sentence on what stands for it. Empty if it is stored."""
        if self.id == self.entry.id:
            return ""
        for other in self.entry.counted:
            if other.id == self.id:
                what = f"{self.id} ({other.target}: {other.title}) is counted in group {self.group.id}"
                return f"{what}, and no case of it is kept. {self.entry.id} stands for it."
        return f"{self.id} is a group whose first entry is gone. {self.entry.id} stands for it."


class Lookup:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.paths: dict[str, Path] = {path.parent.name: path for path in corpus.files()}
        self.groups = grouped(corpus.headings(lambda _: None))
        self._by_id = by_id(self.groups)

    def _full_id(self, wanted: str) -> str:
        """A stored entry goes before the others."""
        if wanted in self.paths or wanted in self._by_id:
            return wanted
        begun = [name for name in self.paths if name.startswith(wanted)]
        begun = begun or [name for name in self._by_id if name.startswith(wanted)]
        if len(begun) > 1:
            raise UsageError(f"{wanted!r} begins {len(begun)} ids. Give more of the id.")
        # The corpus has the words for an id that names nothing.
        return begun[0] if begun else self._corpus.files([wanted])[0].parent.name

    def _one(self, wanted: str) -> Named:
        name = self._full_id(wanted)
        if name in self.paths:
            # This raises for a damaged entry, which is in no group.
            return Named(name, entry_format.heading(self.paths[name]), self._by_id[name])
        group = self._by_id[name]
        holders = (member for member in group.members if any(other.id == name for other in member.counted))
        return Named(name, next(holders, group.lead), group)

    def named(self, ids: Sequence[str]) -> list[Named]:
        """For ids or their unique beginnings, each once. Raises `UsageError`."""
        return list({found.id: found for found in map(self._one, ids)}.values())


def groups_of(named: Sequence[Named]) -> list[Group]:
    return list({found.group.id: found.group for found in named}.values())
