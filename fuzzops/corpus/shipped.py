"""The corpus that is installed with fuzzops, so that a user sees which findings are known already."""

import itertools
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fuzzops.core.finding import Counted
from fuzzops.core.target import target_of
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import Group, owner
from fuzzops.corpus.store import Corpus


def corpus() -> Corpus:
    spec = find_spec("fuzzops.shipped")
    installed = (Path(folder) for folder in (spec and spec.submodule_search_locations) or ())
    # In a checkout it lies beside the package.
    return Corpus(next(filter(Path.is_dir, installed), Path(__file__).parents[2] / "corpus"))


def _signature(finding: Heading | Counted) -> tuple[object, ...]:
    return finding.op, target_of(finding.target).kind, finding.check, finding.symptom


@cache
def _headings() -> list[Heading]:
    return corpus().headings(lambda _: None)


@cache
def _by_signature() -> dict[tuple[object, ...], list[Heading]]:
    found = defaultdict(list)
    for heading in _headings():
        found[_signature(heading)].append(heading)
    return found


@cache
def _by_fingerprint() -> dict[tuple[str, str], Heading]:
    return {(owner(known), fingerprint): known for known in _headings() for fingerprint in known.fingerprints}


def _with_trigger(finding: Heading | Counted) -> Heading | None:
    if finding.trigger is None:
        return None
    trigger = frozenset(finding.trigger)
    alike = [known for known in _by_signature().get(_signature(finding), ()) if known.trigger <= trigger]
    return max(alike, key=lambda known: len(known.trigger), default=None)


def same_bug(heading: Heading) -> Heading | None:
    """The shipped entry that fails alike and whose trigger this one has, or one with its fingerprint."""
    sharing = (_by_fingerprint().get((owner(heading), name)) for name in sorted(heading.fingerprints))
    return _with_trigger(heading) or next(filter(None, sharing), None)


def known_bug(group: Group) -> Heading | None:
    """The shipped entry that is the same bug as a member of `group`."""
    found = itertools.chain(map(same_bug, group.members), map(_with_trigger, group.counted))
    return next(filter(None, found), None)
