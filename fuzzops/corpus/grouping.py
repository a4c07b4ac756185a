"""Puts together the findings that probably have one cause. It is a guess, and no part of their identity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from fuzzops.core import probes
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import SEVERITIES
from fuzzops.core.target import Target
from fuzzops.corpus.entry_format import Heading

# Features that a framework handles in one place for all its ops, with the names of their groups.
_SHARED = {
    probes.STRIDED_OUT: "out= a view",
    probes.TRANSPOSED_OUT: "out= a view",
    probes.OUT: "out=",
    "rank 7+": "a high rank",
}
# A trigger is known by the first of these that it has.
_TELLING = {
    **_SHARED,
    **dict.fromkeys(("a storage offset", "a strided view"), "a view"),
    **{name: name for name in (probes.IN_PLACE, "an empty tensor", "a 0-d tensor", "mixed dtypes")},
    **dict.fromkeys(("NaN", "infinity"), "NaN or infinity"),
    **dict.fromkeys(("huge values", "tiny values"), "extreme values"),
}
# In so many ops, a shared feature is taken for one bug of the framework and not for one of each op.
_WIDESPREAD = 10
# max_pool2d and adaptive_max_pool3d, amax and argmin, irfftn and fft, batch_norm and batch_norm_relu.
_AFFIXES = re.compile(r"^adaptive_|[123]d$|_relu$|^(a|arg|cum)(?=max|min)|^[irh]+(?=fft)|(?<=fft)n$")
_MESSAGE = re.compile(r"(dies with \w+|raises \w+): .")

Key = tuple[str, ...]


class Group(NamedTuple):
    members: list[Heading]
    """The one to look at first comes first."""
    why: str
    """What they share."""

    @property
    def lead(self) -> Heading:
        return self.members[0]


@lru_cache(maxsize=256)
def target_of(target: str) -> Target:
    try:
        parsed = Target.parse(target)
    except UsageError:
        return Target(target)
    return replace(parsed, device=parsed.device or "cpu")


def _owner(heading: Heading) -> str:
    """Whose code it is, whatever the mode and the device."""
    target = target_of(heading.target)
    return target.framework or f"{target.kind.file}::{target.kernel}"


def _telling(heading: Heading) -> str:
    invalid = next((feature for feature in heading.trigger if feature.startswith(probes.INVALID)), "")
    return invalid or next((label for name, label in _TELLING.items() if name in heading.trigger), "")


def _effect(heading: Heading) -> str:
    """Stray memory may give a wrong result, a wrong gradient or one that varies."""
    if heading.symptom.startswith("gives") and not heading.symptom.endswith(("shape", "dtype")):
        return "wrong values"
    return heading.symptom.partition(" with out=")[0].replace("gradient", "result")


def _key(heading: Heading, widespread: set[Key]) -> tuple[Key, str]:
    owner, telling = _owner(heading), _telling(heading)
    if said := heading.issue or heading.cause:
        return (said,), "one issue" if heading.issue else "one cause"
    if (owner, telling) in widespread:
        return (owner, telling), f"{telling}, in many ops"
    if _MESSAGE.match(heading.symptom):
        # Many unrelated callers fail in one helper, such as the check of an index into a shape.
        return (owner, heading.symptom, telling or heading.family), "the same message"
    if telling and heading.family:
        return (
            owner,
            heading.family,
            _effect(heading),
            telling,
        ), f"{telling}, in the {heading.family} family"
    stem = _AFFIXES.sub("", heading.op).replace("min", "max")
    return (owner, stem, _effect(heading), telling), "the same symptom of one op or its twins"


def rank(heading: Heading) -> tuple[int, bool, bool, int]:
    """The most severe first. Then a valid call before an invalid one, and an ordinary one before a corner."""
    telling = _telling(heading)
    return (
        SEVERITIES.index(heading.severity),
        telling.startswith(probes.INVALID),
        bool(telling),
        len(heading.trigger),
    )


def grouped(headings: Iterable[Heading]) -> list[Group]:
    ranked: Sequence[Heading] = sorted(headings, key=lambda heading: (rank(heading), heading.op, heading.id))
    ops = defaultdict[Key, set[str]](set)
    for heading in ranked:
        ops[_owner(heading), _telling(heading)].add(heading.op)
    widespread = {
        key for key, names in ops.items() if key[1] in _SHARED.values() and len(names) >= _WIDESPREAD
    }
    groups: dict[Key, Group] = {}
    for heading in ranked:
        key, why = _key(heading, widespread)
        groups.setdefault(key, Group([], why)).members.append(heading)
    return sorted(groups.values(), key=lambda group: (rank(group.lead)[:3], -len(group.members)))
