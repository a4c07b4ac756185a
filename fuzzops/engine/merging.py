"""Joins corpora, as those of the shards of one run. Nothing is overwritten or removed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fuzzops import catalogue
from fuzzops.corpus.store import Corpus
from fuzzops.engine.docket import is_same
from fuzzops.errors import UsageError
from fuzzops.finding import Complaint, Finding


class Merged(NamedTuple):
    finding: Finding
    source: Path
    twin: Finding | None
    """The entry that had its bug already."""


def _is_twin(known: Finding, finding: Finding) -> bool:
    trigger = finding.identity.trigger
    is_open = known.state == finding.state == "open"
    return known.identity == finding.identity or (
        is_open and catalogue.has(known.case) and is_same(known, trigger)
    )


def _files(folder: Path) -> dict[str, bytes]:
    """A link could lead anywhere on the machine, and a corpus is often published."""
    try:
        for path in (each for each in folder.iterdir() if each.is_symlink() or not each.is_file()):
            raise UsageError(f"{path} is no regular file, so its entry is not merged.")
        return {path.name: path.read_bytes() for path in folder.iterdir()}
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error.strerror}.") from None


def merge(sources: Sequence[Corpus], into: Corpus, damaged: Callable[[UsageError], None]) -> Iterator[Merged]:
    known = defaultdict[Complaint, list[Finding]](list)
    for each in into.entries(damaged):
        known[each.identity.complaint].append(each)
    offered = [(each, source.folder(each)) for source in sources for each in source.entries(damaged)]
    # Of twins the one that is kept has a verdict, or else the plainest trigger and the fewest elements.
    offered.sort(
        key=lambda p: (p[0].state == "open", not p[0].shrunk, len(p[0].identity.trigger), p[0].case.elements)
    )
    for finding, folder in offered:
        twin = next((each for each in known[finding.identity.complaint] if _is_twin(each, finding)), None)
        if not twin:
            try:
                finding, is_new = into.add_files(finding, _files(folder))
            except UsageError as error:
                damaged(error)
                continue
            known[finding.identity.complaint].append(finding)
            twin = None if is_new else finding
        yield Merged(finding, folder, twin)
