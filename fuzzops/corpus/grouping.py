"""Puts together the findings that probably have one cause. It is a guess, and no part of their identity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from fuzzops.checks import symptoms
from fuzzops.core.errors import UsageError
from fuzzops.core.features import Feature, key_feature
from fuzzops.core.finding import SEVERITIES
from fuzzops.core.target import Target
from fuzzops.corpus.entry_format import Heading

# In so many ops, a shared feature is taken for one bug of the framework and not for one of each op.
_WIDESPREAD = 10
# max_pool2d and adaptive_max_pool3d, amax and argmin, irfftn and fft, batch_norm and batch_norm_relu.
_AFFIXES = re.compile(r"^adaptive_|[123]d$|_relu$|^(a|arg|cum)(?=max|min)|^[irh]+(?=fft)|(?<=fft)n$")
_NO_FEATURE = Feature("", "other")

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


def _feature(heading: Heading) -> Feature:
    return key_feature(heading.trigger) or _NO_FEATURE


def _effect(symptom: symptoms.Symptom) -> str:
    """Stray memory may give a wrong result, a wrong gradient or one that varies."""
    if symptom.is_of_a_result and (symptom.form or symptom.aspect not in ("shape", "dtype")):
        return "wrong values"
    subject = "result" if symptom.subject == "gradient" else symptom.subject
    return str(
        replace(symptom, subject=subject, form="" if symptom.form == symptoms.WITH_OUT else symptom.form)
    )


def _key(heading: Heading, widespread: set[Key]) -> tuple[Key, str]:
    owner, feature, symptom = _owner(heading), _feature(heading).group, symptoms.parse(heading.symptom)
    if said := heading.issue or heading.cause:
        return (said,), "one issue" if heading.issue else "one cause"
    if (owner, feature) in widespread:
        return (owner, feature), f"{feature}, in many ops"
    if symptom.message and symptom.name.isidentifier():
        # Many unrelated callers fail in one helper, such as the check of an index into a shape.
        return (owner, heading.symptom, feature or heading.family), "the same message"
    if feature and heading.family:
        why = f"{feature}, in the {heading.family} family"
        return (owner, heading.family, _effect(symptom), feature), why
    stem = _AFFIXES.sub("", heading.op).replace("min", "max")
    return (owner, stem, _effect(symptom), feature), "the same symptom of one op or closely related ones"


def rank(heading: Heading) -> tuple[int, bool, bool, int]:
    """The most severe first. Then a valid call before an invalid one, and an ordinary one before a corner."""
    feature = _feature(heading)
    return (
        SEVERITIES.index(heading.severity),
        feature.kind == "invalid",
        bool(feature.group),
        len(heading.trigger),
    )


def grouped(headings: Iterable[Heading]) -> list[Group]:
    ranked: Sequence[Heading] = sorted(headings, key=lambda heading: (rank(heading), heading.op, heading.id))
    ops = defaultdict[Key, set[str]](set)
    for heading in ranked:
        if (feature := _feature(heading)).is_shared:
            ops[_owner(heading), feature.group].add(heading.op)
    widespread = {key for key, names in ops.items() if len(names) >= _WIDESPREAD}
    groups: dict[Key, Group] = {}
    for heading in ranked:
        key, why = _key(heading, widespread)
        groups.setdefault(key, Group([], why)).members.append(heading)
    return sorted(groups.values(), key=lambda group: (rank(group.lead)[:3], -len(group.members)))
