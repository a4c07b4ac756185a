"""The groups of a merge, once its entries are in one corpus. The ids that the corpus had last."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fuzzops.core.finding import SEVERITIES
from fuzzops.corpus import groups, verdicts
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group

SHARED_FINDING = "Corpora that were merged had one finding in both groups."


class Tie(NamedTuple):
    """Entries that are one bug."""

    ids: Collection[str]
    why: str


class Origin(NamedTuple):
    """A group as one of the corpora had it."""

    ids: frozenset[str]
    """Those under which its members are stored now."""
    decided: frozenset[str]
    """The topics on which one of them had a verdict."""


class Pointer(NamedTuple):
    entry: str
    group: str
    why: str


def stored_ids(members: Iterable[Heading], stored_as: Mapping[str, str]) -> list[str]:
    """`stored_as` has, for the ids of one corpus, those that its entries have after the merge."""
    return [stored_as[member.id] for member in members if member.id in stored_as]


def ties_by_pointers(headings: Sequence[Heading], stored_as: Mapping[str, str]) -> list[Tie]:
    """Those of a source. Its links and causes come along with the entries, and need none."""
    return [
        Tie(stored_ids(part, stored_as), SHARED_FINDING) for part in groups.by_pointers(headings).values()
    ]


def ties_by_evidence(headings: Sequence[Heading], offered: Collection[str]) -> list[Tie]:
    """A fingerprint, or a finding that is stored or counted twice, where an `offered` entry has it."""
    by_fingerprint = defaultdict[tuple[str, str], set[str]](set)
    by_finding = defaultdict[str, set[str]](set)
    for heading in headings:
        for fingerprint in heading.fingerprints:
            by_fingerprint[groups.owner(heading), fingerprint].add(heading.id)
        by_finding[heading.id].add(heading.id)
        # Without a trigger, an id does not tell one bug from another.
        for other in (other for other in heading.counted if other.trigger is not None):
            by_finding[other.id].add(heading.id)
    ties = [Tie(ids, groups.SHARED["fingerprint"]) for ids in by_fingerprint.values()]
    ties += [Tie(ids, SHARED_FINDING) for ids in by_finding.values()]
    return [tie for tie in ties if len(tie.ids) > 1 and any(name in offered for name in tie.ids)]


def _pointers(name: str, part: Sequence[Heading], group: str, why: str) -> list[Pointer]:
    """It is enough to move the first entry, unless that has been deleted."""
    firsts = [member for member in part if member.id == name]
    firsts = firsts or [member for member in part if member.group == name]
    return [Pointer(member.id, group, member.why or why) for member in firsts]


def joins(headings: Sequence[Heading], ties: Iterable[Tie], old: Collection[str]) -> Iterator[Pointer]:
    """What makes the groups of each tie one. An id in `old` outlasts others. A split group is never moved."""
    parts = groups.by_pointers(headings)
    part_of = {member.id: name for name, part in parts.items() for member in part}
    split = {name for name, part in parts.items() if Group(name, part).is_split}
    whys: dict[str, str] = {}
    free_ties, tied_splits = [], defaultdict[str, set[str]](set)
    for tie in ties:
        names = {part_of[name] for name in tie.ids if name in part_of}
        if len(names) > 1 and (free := names - split):
            free_ties.append(free)
            tied_splits[min(free)] |= names & split
            whys |= {name: tie.why for name in free if name not in whys}
    for joined in groups.united(whys, free_ties):
        candidates = {other for name in joined for other in tied_splits[name]} or joined
        senior = min(candidates, key=lambda name: (name not in old, groups.seniority(name, parts[name])))
        for name in sorted(set(joined) - {senior}):
            yield from _pointers(name, parts[name], senior, whys[name])


def kept_ids(merged: Iterable[Group], old: Collection[str]) -> Iterator[Pointer]:
    """An older entry that comes with the link or the cause of a group would otherwise give it its id."""
    for group in merged:
        parts = groups.by_pointers(group.members)
        if group.id not in old and (had := [name for name in parts if name in old]):
            senior = min(had, key=lambda name: groups.seniority(name, parts[name]))
            for name in (name for name in parts if name not in old):
                yield from _pointers(name, parts[name], senior, groups.SHARED[group.shared[0]])


def _topics(members: Iterable[Heading]) -> frozenset[str]:
    undecided = verdicts.UNDECIDED.items()
    return frozenset(
        topic for member in members for topic, blank in undecided if getattr(member, topic) != blank
    )


def origin(group: Group, stored_as: Mapping[str, str]) -> Origin:
    return Origin(frozenset(stored_ids(group.members, stored_as)), _topics(group.members))


def inheritances(
    merged: Iterable[Group], origins: Iterable[Origin]
) -> Iterator[tuple[str, verdicts.Verdict]]:
    """For the id of a member, the verdict of a group that it has come into, unless it is more severe.

    A member that its own corpus had left undecided beside a decided one stays so.
    """
    origins_of = defaultdict[str, list[Origin]](list)
    for earlier in origins:
        for name in earlier.ids:
            origins_of[name].append(earlier)
    for group in merged:
        own = dict.fromkeys(earlier for member in group.members for earlier in origins_of[member.id])
        for earlier in (earlier for earlier in own if earlier.decided):
            # As it stands now, since the merge may have brought a later verdict.
            part = Group(group.id, [member for member in group.members if member.id in earlier.ids])
            verdict = part.verdict()
            offered = {
                topic for topic in earlier.decided if getattr(part, topic) != verdicts.UNDECIDED[topic]
            }
            for member in group.members:
                topics = offered.difference(*(other.decided for other in origins_of[member.id]))
                if topics and SEVERITIES.index(member.severity) >= SEVERITIES.index(part.severity):
                    fields = {key for topic in topics for key in (topic, *verdicts.TOPICS[topic])}
                    yield member.id, {key: value for key, value in verdict.items() if key in fields}
