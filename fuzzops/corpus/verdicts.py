"""What people have decided about an entry, and how the decisions on two entries of one bug are joined.

A command that replaces a verdict adds the old one to the entry's history. That tells a stale copy from a
true conflict without a clock, and a verdict that was taken back from one that was never given.
"""

import copy
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from packaging.version import InvalidVersion, Version

from fuzzops.core.documents import Keys
from fuzzops.core.finding import BY_USER
from fuzzops.corpus import entry_format, unknown_fields

HISTORY = "verdict_history"
TOPICS = {"state": ("reason", "fixed_in"), "issue": (), "cause": ()}
"""What is decided apart from the rest, with the fields that go with it."""
UNDECIDED = {"state": "open", "issue": "", "cause": ""}
FORMER_GROUPS = "group_history"
"""The groups in which a user had placed the entry before, the earliest first."""

Document = Mapping[str, Any]
Verdict = dict[str, str]


class Conflict(NamedTuple):
    field: str
    stored: Any
    offered: Any


def _verdict(document: Document, topic: str) -> Verdict:
    details = {key: document[key] for key in TOPICS[topic] if document.get(key)}
    return {topic: document.get(topic) or "", **details}


def _history(document: Document, topic: str) -> list[Verdict]:
    history = document.get(HISTORY)
    verdicts = history if isinstance(history, list) else []
    return [verdict for verdict in verdicts if isinstance(verdict, dict) and topic in verdict]


def _is_undecided(document: Document, topic: str) -> bool:
    return _verdict(document, topic)[topic] == UNDECIDED[topic] and not _history(document, topic)


def inherited(document: Document, verdict: Verdict) -> Verdict:
    """As much of its group's `verdict` as nobody has decided for this entry."""
    topics = (topic for topic in TOPICS if topic in verdict and _is_undecided(document, topic))
    return {key: verdict[key] for topic in topics for key in (topic, *TOPICS[topic]) if key in verdict}


def _groups_by_hand(document: Document) -> list[Any]:
    """Each group in which a user has placed it, up to the present one."""
    former = document.get(FORMER_GROUPS)
    is_placed = document.get("placed_by") == BY_USER
    return [*(former if isinstance(former, list) else ()), document.get("group") or ""] if is_placed else []


def with_history(document: Document, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes`, and the history with the verdicts that they replace."""
    history = []
    for topic in TOPICS:
        history += _history(document, topic)
        verdict = _verdict(document, topic)
        if verdict != _verdict({**document, **changes}, topic) and not _is_undecided(document, topic):
            history.append(verdict)
    recorded = {**changes, HISTORY: history} if history else dict(changes)
    if (groups := _groups_by_hand(document)) and changes.get("group", groups[-1]) != groups[-1]:
        recorded[FORMER_GROUPS] = groups
    return recorded


def _has_replaced(later: Document, earlier: Document, topic: str) -> bool:
    # Counted, since a verdict can be given again after it was taken back.
    verdict = _verdict(earlier, topic)
    return _history(later, topic).count(verdict) > _history(earlier, topic).count(verdict)


def _is_after(version: str | None, other: str | None) -> bool:
    try:
        return Version(Version(version or "0").public) > Version(Version(other or "0").public)
    except InvalidVersion:
        return False


def _newer_by_version(broken: Document, fixed: Document) -> Document | None:
    """Of an entry that has come back and one that is fixed. None for any other pair."""
    version = broken.get("broken_in")
    if not (version and broken["state"] == "open" and fixed["state"] == "fixed"):
        return None
    is_fixed_again = fixed.get("broken_in") == version or _is_after(fixed.get("fixed_in"), version)
    return fixed if is_fixed_again else broken


def _newer(stored: Document, offered: Document, topic: str) -> Document | None:
    """None unless the records tell."""
    is_stored_newer = _has_replaced(stored, offered, topic)
    if is_stored_newer != _has_replaced(offered, stored, topic):
        return stored if is_stored_newer else offered
    if topic == "state":
        return _newer_by_version(stored, offered) or _newer_by_version(offered, stored)
    return None


def _joined_verdict(
    stored: Document, offered: Document, topic: str
) -> tuple[Verdict, list[Verdict], list[Conflict]]:
    """The verdict that holds, its history, and what the two cannot agree on."""
    if newer := _newer(stored, offered, topic):
        return _verdict(newer, topic), _history(newer, topic), []
    ours, theirs = _verdict(stored, topic), _verdict(offered, topic)
    if _is_undecided(stored, topic):
        ours[topic] = theirs[topic]
    elif _is_undecided(offered, topic):
        theirs[topic] = ours[topic]
    if ours[topic] != theirs[topic]:
        return ours, _history(stored, topic), [Conflict(topic, ours[topic], theirs[topic])]
    conflicts = [
        Conflict(key, value, theirs[key]) for key, value in ours.items() if theirs.get(key, value) != value
    ]
    history = _history(stored, topic)
    return theirs | ours, history if conflicts else max(history, _history(offered, topic), key=len), conflicts


def _unknown(document: dict[str, Any]) -> dict[Keys, Any]:
    return unknown_fields.find(document, (*entry_format.FIELDS, HISTORY, FORMER_GROUPS))


def join(stored: dict[str, Any], offered: dict[str, Any]) -> tuple[dict[str, Any], list[Conflict]]:
    """The fields to change in `stored`, and the conflicts, in which its values stay."""
    changes: dict[str, Any] = {}
    history, conflicts = [], []
    for topic, details in TOPICS.items():
        verdict, replaced, disputed = _joined_verdict(stored, offered, topic)
        if verdict != _verdict(stored, topic):
            changes |= dict.fromkeys(details, "") | verdict
        history += replaced
        conflicts += disputed
    if history != [verdict for topic in TOPICS for verdict in _history(stored, topic)]:
        changes[HISTORY] = history

    broken_in = offered.get("broken_in")
    is_later = not stored.get("broken_in") or _is_after(broken_in, stored["broken_in"])
    if broken_in and is_later and _newer(stored, offered, "state") is not stored:
        changes["broken_in"] = broken_in

    ours, theirs = _unknown(stored), _unknown(offered)
    for place, value in ours.items():
        if json.dumps(value, sort_keys=True) != json.dumps(theirs.get(place, value), sort_keys=True):
            conflicts.append(Conflict(".".join(map(str, place)), value, theirs[place]))
    if theirs.keys() - ours.keys():
        extended = copy.deepcopy(stored)
        unknown_fields.insert(extended, theirs)
        added = _unknown(extended).keys() - ours.keys()
        changes |= {key: value for key, value in extended.items() if any(key == place[0] for place in added)}
    return changes, conflicts


def join_places(
    stored: Document, offered: Document, stored_as: Mapping[str, str]
) -> tuple[dict[str, Any], list[Conflict]]:
    """As `join`, for where a user has placed the entry. `stored_as` turns offered ids into ours."""
    ours = _groups_by_hand(stored)
    theirs = [stored_as.get(str(name), name) for name in _groups_by_hand(offered)]
    if theirs == ours[: len(theirs)]:
        return {}, []
    if ours == theirs[: len(ours)]:
        place = {"group": theirs[-1], "why": offered.get("why") or "", "placed_by": BY_USER}
        return place | ({FORMER_GROUPS: theirs[:-1]} if theirs[:-1] else {}), []
    return {}, [] if ours[-1] == theirs[-1] else [Conflict("group", ours[-1], theirs[-1])]
