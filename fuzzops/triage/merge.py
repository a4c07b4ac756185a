"""Joins corpora, as those of the shards of one run. No finding is replaced, and the sources are only read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fuzzops.core.errors import UsageError
from fuzzops.core.finding import EVIDENCE, Finding, Signature
from fuzzops.corpus import entry_format, verdicts
from fuzzops.corpus.store import CASE, Corpus, reproducer_in
from fuzzops.triage.dedup import same_entry
from fuzzops.triage.filing import succeeding


class Merged(NamedTuple):
    finding: Finding
    source: Path
    existing: Finding | None
    """The entry that had its bug already."""
    changed: tuple[str, ...] = ()
    """The fields that `existing` has taken from it."""
    conflicts: tuple[verdicts.Conflict, ...] = ()


def _files(folder: Path) -> Iterator[Path]:
    """A link could lead anywhere on the machine, and a corpus is often published."""
    for path in folder.iterdir():
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise UsageError(f"{path} is no regular file, so its entry is not merged.")
        if path.is_file():
            yield path
        elif path.name != "__pycache__":
            yield from _files(path)


def _contents(folder: Path) -> dict[str, bytes]:
    try:
        return {str(path.relative_to(folder)): path.read_bytes() for path in _files(folder)}
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error.strerror}.") from None


def _precedence(finding: Finding) -> tuple[bool, bool, int, int]:
    """Of duplicates the one that is kept has a verdict, or else the plainest trigger and the least size."""
    plainness = not finding.shrunk, len(finding.identity.trigger), finding.case.elements
    return finding.state == "open", *plainness


def _merge_entry(finding: Finding, folder: Path, known: list[Finding], into: Corpus) -> Merged:
    """`known` holds the stored entries that have its signature, and is kept up to date."""
    existing = same_entry(finding, known)
    if not existing:
        existing, is_new = into.add_files(finding, _contents(folder))
        known.append(existing)
        if is_new:
            return Merged(existing, folder, None)
    path = into.folder(existing) / CASE
    if EVIDENCE.index(finding.evidence) < EVIDENCE.index(existing.evidence):
        into.rewrite(examined := succeeding(finding, existing), reproducer_in(folder))
        known[:] = [examined if entry is existing else entry for entry in known]
        existing = examined
    changes, conflicts = verdicts.join(entry_format.fields(path), entry_format.fields(folder / CASE))
    if changes:
        into.amend(path, changes)
        known[:] = [entry_format.read(path) if entry is existing else entry for entry in known]
    return Merged(finding, folder, existing, tuple(changes), tuple(conflicts))


def merge_corpora(
    sources: Sequence[Corpus], into: Corpus, damaged: Callable[[UsageError], None], add_only: bool = False
) -> Iterator[Merged]:
    """With `add_only`, the entries that `into` has at the start are left as they are."""
    known = defaultdict[Signature, list[Finding]](list)
    for entry in into.entries(damaged):
        known[entry.identity.signature].append(entry)
    frozen = {signature: list(entries) for signature, entries in known.items()} if add_only else {}
    offered = [(entry, source.folder(entry)) for source in sources for entry in source.entries(damaged)]
    for finding, folder in sorted(offered, key=lambda offer: _precedence(offer[0])):
        signature = finding.identity.signature
        if existing := same_entry(finding, frozen.get(signature, ())):
            yield Merged(finding, folder, existing)
            continue
        try:
            yield _merge_entry(finding, folder, known[signature], into)
        except UsageError as error:
            damaged(error)
