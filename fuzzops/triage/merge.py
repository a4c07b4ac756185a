"""Joins corpora, as those of the shards of one run. No finding is replaced, and the sources are only read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fuzzops.core import catalogue
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import EVIDENCE, Finding, Signature
from fuzzops.corpus import entry_format, verdicts
from fuzzops.corpus.store import CASE, Corpus, reproducer_in
from fuzzops.triage.buckets import is_same
from fuzzops.triage.filing import succeeding


class Merged(NamedTuple):
    finding: Finding
    source: Path
    twin: Finding | None
    """The entry that had its bug already."""
    changed: tuple[str, ...] = ()
    """The fields that the twin has taken from it."""
    conflicts: tuple[verdicts.Conflict, ...] = ()


def _is_similar(entry: Finding, finding: Finding) -> bool:
    """Whether a run would take them for one bug, and nobody has found that they are two."""
    if entry.cause and finding.cause and entry.cause != finding.cause:
        return False
    is_open = entry.state == finding.state == "open"
    return is_open and catalogue.has(entry.case) and is_same(entry, finding.identity.trigger)


def _twin(known: Sequence[Finding], finding: Finding) -> Finding | None:
    """The closest of the entries that have its signature."""
    trigger = finding.identity.trigger
    twins = []
    for entry in known:
        stored = entry.identity.trigger
        if entry.evidence != finding.evidence:
            # A provisional entry keeps its id and its day when it has been examined.
            if (entry.id, entry.found) == (finding.id, finding.found):
                twins.append(entry)
            continue
        # `fuzzops shrink` keeps the id, and may leave less of the trigger.
        is_copy = entry.id == finding.id and (stored <= trigger or trigger <= stored)
        if is_copy or stored == trigger or _is_similar(entry, finding):
            twins.append(entry)
    return min(
        twins,
        key=lambda twin: (twin.id != finding.id, twin.identity.trigger != trigger, twin.id),
        default=None,
    )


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
    """Of twins the one that is kept has a verdict, or else the plainest trigger and the fewest elements."""
    plainness = not finding.shrunk, len(finding.identity.trigger), finding.case.elements
    return finding.state == "open", *plainness


def _merge_entry(finding: Finding, folder: Path, known: list[Finding], into: Corpus) -> Merged:
    """`known` holds the stored entries that have its signature, and is kept up to date."""
    twin = _twin(known, finding)
    if not twin:
        twin, is_new = into.add_files(finding, _contents(folder))
        known.append(twin)
        if is_new:
            return Merged(twin, folder, None)
    path = into.folder(twin) / CASE
    if EVIDENCE.index(finding.evidence) < EVIDENCE.index(twin.evidence):
        into.rewrite(examined := succeeding(finding, twin), reproducer_in(folder))
        known[:] = [examined if entry is twin else entry for entry in known]
        twin = examined
    changes, conflicts = verdicts.join(entry_format.fields(path), entry_format.fields(folder / CASE))
    if changes:
        into.amend(path, changes)
        known[:] = [entry_format.read(path) if entry is twin else entry for entry in known]
    return Merged(finding, folder, twin, tuple(changes), tuple(conflicts))


def merge_corpora(
    sources: Sequence[Corpus], into: Corpus, damaged: Callable[[UsageError], None], add_only: bool = False
) -> Iterator[Merged]:
    """With `add_only`, the entries that `into` has at the start are left as they are."""
    known = defaultdict[Signature, list[Finding]](list)
    for entry in into.entries(damaged):
        known[entry.identity.signature].append(entry)
    settled = {signature: list(entries) for signature, entries in known.items()} if add_only else {}
    offered = [(entry, source.folder(entry)) for source in sources for entry in source.entries(damaged)]
    for finding, folder in sorted(offered, key=lambda offer: _precedence(offer[0])):
        signature = finding.identity.signature
        if twin := _twin(settled.get(signature, ()), finding):
            yield Merged(finding, folder, twin)
            continue
        try:
            yield _merge_entry(finding, folder, known[signature], into)
        except UsageError as error:
            damaged(error)
