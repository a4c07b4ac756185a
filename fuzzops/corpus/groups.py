"""Groups: the entries of one bug. This reads them off the entries. `triage/grouper.py` gathers the evidence.

A group bears the id of its first entry, and each member names it. So there is no index to keep up to date,
and an entry that names no group is the first of its own.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fuzzops.core.features import key_feature
from fuzzops.core.finding import SEVERITIES
from fuzzops.corpus.entry_format import Heading


@dataclass(frozen=True)
class Group:
    id: str
    members: list[Heading]
    """Those that are stored. The one to look at first comes first."""

    @property
    def lead(self) -> Heading:
        return self.members[0]

    @property
    def ops(self) -> list[str]:
        counted = (other.op for member in self.members for other in member.counted)
        return sorted({*(member.op for member in self.members), *counted})

    @property
    def why(self) -> str:
        return " ".join(dict.fromkeys(member.why for member in self.members if member.why))


def rank(heading: Heading) -> tuple[int, bool, bool, int]:
    """The most severe first. Then a valid call before an invalid one, and an ordinary one before a corner."""
    feature = key_feature(heading.trigger)
    is_invalid = bool(feature and feature.kind == "invalid")
    return SEVERITIES.index(heading.severity), is_invalid, bool(feature), len(heading.trigger)


def grouped(headings: Iterable[Heading]) -> list[Group]:
    members = defaultdict[str, list[Heading]](list)
    for heading in sorted(headings, key=lambda heading: (rank(heading), heading.op, heading.id)):
        members[heading.group or heading.id].append(heading)
    return [Group(name, own) for name, own in members.items()]
