"""What `fuzzops split` and `join` change in the entries. No verdict is touched."""

from collections.abc import Collection, Sequence

from fuzzops.core.finding import BY_USER
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, by_pointers, seniority

Places = dict[str, dict[str, str]]
"""The fields to change, by the id of the entry."""


def _oldest(members: Sequence[Heading]) -> str:
    return min(members, key=lambda member: (member.found, member.id)).id


def split(groups: Sequence[Group], chosen: Collection[str]) -> Places:
    """Make the `chosen` entries of `groups` one group of their own.

    Those that stay behind are marked too, or else the next run would join them to the others again. A group
    bears the id of one of its own entries, so where the first goes its id goes with it.
    """
    leaving = [member for group in groups for member in group.members if member.id in chosen]
    firsts = [member for member in leaving if any(member.id == group.id for group in groups)]
    name = _oldest(firsts or leaving)
    why = "It was split from another group by hand."
    places = {member.id: {"group": name, "why": why, "placed_by": BY_USER} for member in leaving}
    for group in groups:
        if staying := [member for member in group.members if member.id not in chosen]:
            own = _oldest(staying) if group.id in chosen else group.id
            places |= {member.id: {"group": own, "placed_by": BY_USER} for member in staying}
            if own in places:
                places[own]["why"] = "Other findings were split from it by hand."
    return places


def join(groups: Sequence[Group]) -> Places:
    """Make `groups` one. It can still grow by a link or in a run, unless one of them was split."""
    senior = min(groups, key=lambda group: seniority(group.id, group.members))
    members = [member for group in groups for member in group.members]
    settled = {member.id for member in by_pointers(senior.members)[senior.id]}
    places = {member.id: {"group": senior.id, "placed_by": BY_USER} for member in members}
    places = {name: place for name, place in places.items() if name not in settled}
    for group in groups:
        first = next((member for member in group.members if member.id == group.id), group.lead)
        if group is not senior:
            places[first.id]["why"] = "They were joined by hand."
        elif any(other.is_split for other in groups):
            # What was split from one of them must not come back by way of a link.
            places[first.id] = {"group": senior.id, "why": "", "placed_by": BY_USER}
    return places
