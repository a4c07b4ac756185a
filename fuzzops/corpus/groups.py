"""Groups: the entries of one bug. This reads them off the entries, and writes nothing.

A group bears the id of its first entry, and each member points at it, or at an entry that does. So there is
no index to keep up to date, and an entry that points nowhere is the first of its own group.

Groups are also one if they share a link or a cause, or a fingerprint that no run has looked at yet. A group
that a user has split is joined to no other in that way.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from packaging.version import InvalidVersion, Version

from fuzzops.core import dtypes
from fuzzops.core.finding import BY_USER, SEVERITIES, Counted
from fuzzops.core.target import target_of
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.harm import Harm, harm, rank

_MOST_SENTENCES = 3
"""Of evidence. A group of a hundred ops has as many, which differ only in the op."""
SHARED = {
    "issue": "They are linked to one issue.",
    "cause": "They have been given one cause.",
    "fingerprint": "Experiments on each have shown the same cause.",
}
"""What can tie entries that do not point at each other, and how that is said."""
_ALONE, _UNEXPLAINED = "Nothing ties it to another finding.", "They were stored as one group."


def _release(version: str) -> Version:
    try:
        return Version(version)
    except InvalidVersion:
        return Version("0")


@dataclass(frozen=True)
class Group:
    id: str
    members: list[Heading]
    """Those that are stored. The one that does most harm comes first."""
    shared: tuple[str, ...] = ()
    """The keys of `SHARED` that have joined parts of it."""

    @property
    def lead(self) -> Heading:
        return self.members[0]

    @cached_property
    def counted(self) -> list[Counted]:
        """The members of which no case is kept."""
        stored = {member.id for member in self.members}
        found = {other.id: other for member in self.members for other in member.counted}
        return [other for other in found.values() if other.id not in stored]

    @cached_property
    def _findings(self) -> list[Heading | Counted]:
        return [*self.members, *self.counted]

    @cached_property
    def size(self) -> int:
        return len(self._findings)

    @property
    def title(self) -> str:
        return self.lead.title

    @property
    def harm(self) -> Harm:
        return harm(self.lead)

    @property
    def severity(self) -> str:
        """The worst of any member, which need not be that of the one that does most harm."""
        return min((finding.severity for finding in self._findings), key=SEVERITIES.index)

    @cached_property
    def ops(self) -> list[str]:
        return sorted({finding.op for finding in self._findings})

    @property
    def targets(self) -> list[str]:
        return sorted({finding.target for finding in self._findings})

    @property
    def dtypes(self) -> list[str]:
        found = {finding.dtype for finding in self._findings}
        return [dtype for dtype in dtypes.STORED if dtype in found]

    @property
    def is_split(self) -> bool:
        """Whether a user has set its bounds, so that only `fuzzops join` makes it one with another group."""
        return _is_split(self.id, self.members)

    @cached_property
    def why(self) -> str:
        """What ties its members together. It is never empty."""
        seen = (finding.why for finding in self._findings if finding.why)
        sentences = list(dict.fromkeys([*(SHARED[kind] for kind in self.shared), *seen]))
        return " ".join(sentences[:_MOST_SENTENCES]) or (_ALONE if self.size == 1 else _UNEXPLAINED)

    @cached_property
    def state(self) -> str:
        states = {member.state for member in self.members}
        return next(state for state in ("open", "accepted", "fixed") if state in states)

    @property
    def reason(self) -> str:
        reasons = (member.reason for member in self.members if member.reason)
        return next(reasons, "") if self.state == "accepted" else ""

    @property
    def fixed_in(self) -> str:
        """The first version in which every member is fixed."""
        versions = (member.fixed_in for member in self.members)
        return max(versions, key=_release) if self.state == "fixed" else ""

    @property
    def issue(self) -> str:
        return next((member.issue for member in self.members if member.issue), "")

    @property
    def cause(self) -> str:
        return next((member.cause for member in self.members if member.cause), "")

    def verdict(self) -> dict[str, str]:
        """The fields of a `Finding` that a new member inherits: "state", and others unless empty."""
        fields = {key: getattr(self, key) for key in ("state", "reason", "fixed_in", "issue", "cause")}
        return {key: value for key, value in fields.items() if value}


def owner(heading: Heading) -> str:
    """Whose code it is, whatever the mode and the device: a framework, or a file of kernels."""
    target = target_of(heading.target)
    return target.framework or target.kind.file


def _first(name: str, members: Sequence[Heading]) -> Heading | None:
    """None if it has been deleted."""
    return next((member for member in members if member.id == name), None)


def _is_split(name: str, members: Sequence[Heading]) -> bool:
    first = _first(name, members)
    return any(member.placed_by == BY_USER for member in ([first] if first else members))


def seniority(name: str, members: Sequence[Heading]) -> tuple[bool, str, str]:
    """Of groups that become one, the least keeps its id: one that has been placed, and then the oldest."""
    first = _first(name, members)
    if first:
        return not first.placed_by, first.found, name
    return False, min(member.found for member in members), name


def by_pointers(headings: Sequence[Heading]) -> dict[str, list[Heading]]:
    """The entries by the id at which their chain of pointers ends."""
    by_id = {heading.id: heading for heading in headings}
    ends: dict[str, str] = {}
    found = defaultdict[str, list[Heading]](list)
    for heading in headings:
        name, chain = heading.id, dict[str, None]()
        while name in by_id and name not in ends and name not in chain:
            chain[name] = None
            name = by_id[name].group or name
        if name in chain:
            # Two runs have pointed their groups at each other, or else the cycle is of one entry.
            cycle = list(chain)[list(chain).index(name) :]
            name = min(cycle, key=lambda name: seniority(name, [by_id[name]]))
        ends |= dict.fromkeys(chain, ends.get(name, name))
        found[ends[heading.id]].append(heading)
    return found


def _ties(parts: Mapping[str, Sequence[Heading]]) -> Iterator[tuple[str, set[str]]]:
    """A key of `SHARED`, and the parts that share one of that kind."""
    holders = defaultdict[tuple[str, str, str], set[str]](set)
    unplaced = set()
    for name, members in parts.items():
        if _is_split(name, members):
            continue
        for member in members:
            if member.issue:
                holders["issue", "", member.issue].add(name)
            if member.cause:
                holders["cause", owner(member), member.cause].add(name)
            for fingerprint in member.fingerprints:
                holders[key := ("fingerprint", owner(member), fingerprint)].add(name)
                if not member.placed_by:
                    unplaced.add(key)
    for key, names in holders.items():
        if len(names) > 1 and (key[0] != "fingerprint" or key in unplaced):
            yield key[0], names


def united(names: Iterable[str], ties: Iterable[Iterable[str]]) -> list[list[str]]:
    """`names` in sets, such that those of each tie are in one."""
    sets = {name: [name] for name in names}
    for tie in ties:
        largest, *others = sorted(
            {id(sets[name]): sets[name] for name in tie}.values(), key=len, reverse=True
        )
        for other in others:
            largest += other
            sets |= dict.fromkeys(other, largest)
    return list({id(found): found for found in sets.values()}.values())


def order(group: Group) -> tuple[object, ...]:
    """A key to sort by. At equal harm and severity, a bug of many ops comes first."""
    tier, severity, *plainness = rank(group.lead)
    return tier, severity, -len(group.ops), *plainness


def grouped(headings: Iterable[Heading]) -> list[Group]:
    """The most harmful first. The order of `headings` makes no difference."""
    parts = by_pointers(list(headings))
    ties = list(_ties(parts))
    kinds = defaultdict[str, set[str]](set)
    for kind, names in ties:
        kinds[min(names)].add(kind)
    groups = []
    for joined in united(parts, (names for _, names in ties)):
        name = min(joined, key=lambda name: seniority(name, parts[name]))
        members = sorted((member for name in joined for member in parts[name]), key=rank)
        shared = tuple(kind for kind in SHARED if any(kind in kinds[name] for name in joined))
        groups.append(Group(name, members, shared))
    return sorted(groups, key=order)


def by_member(groups: Iterable[Group]) -> dict[str, Group]:
    """The group of each stored entry, by the entry's id."""
    return {member.id: group for group in groups for member in group.members}


def by_id(groups: Sequence[Group]) -> dict[str, Group]:
    """As `by_member`, and also by the id of a counted member and by the group's own."""
    counted = {other.id: group for group in groups for other in group.counted}
    return counted | by_member(groups) | {group.id: group for group in groups}
